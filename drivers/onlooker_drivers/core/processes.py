"""Starts a team's command, keeps its output, and explains an early end."""

import os
import shlex
import shutil
import socket
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from textwrap import indent
from typing import TypeVar

import psutil

from onlooker_drivers.core import process_tree
from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.core.node import NODE
from onlooker_drivers.core.process_states import explain_exit_code, explain_silence
from onlooker_drivers.core.redaction import redact
from onlooker_drivers.core.waiting import eventually

T = TypeVar("T")


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def fill(template: str, **values: object) -> str:
    """Replaces `{python}`, `{node}` and the given names. Other braces, as in JSON or a script, stay."""
    for name, value in {"python": sys.executable, "node": NODE, **values}.items():
        template = template.replace(f"{{{name}}}", str(value))
    return template


def child_environment(overrides: Mapping[str, str], **values: object) -> dict[str, str]:
    """Our own environment, under a section's `env` with its placeholders filled."""
    # Python holds its output back when it has no terminal, so one that hangs would seem to have printed nothing.
    filled = {name: fill(value, **values) for name, value in overrides.items()}
    return {"PYTHONUNBUFFERED": "1", **os.environ, **filled}


class Process(AbstractContextManager["Process"]):
    """A running command. Stopping it stops all that it started."""

    def __init__(
        self,
        name: str,
        command: Sequence[str],
        *,
        cwd: Path,
        env: Mapping[str, str],
        log: Path,
        error_log: Path | None = None,
        pass_fds: Sequence[int] = (),
    ) -> None:
        """`name` opens a sentence: "The app". Errors go to `log` too, unless they get their own file."""
        self.name = name
        self._logs = [log, error_log] if error_log else [log]
        self._mark = process_tree.new_mark()
        environment = dict(env)
        process_tree.add_mark(environment, self._mark)
        self.command = [fill(word, owners=environment[process_tree.VARIABLE].replace(" ", ",")) for word in command]
        if not cwd.is_dir():
            raise SetupError(f"{name} cannot start in {cwd}: there is no such folder. Correct `cwd` in the settings.")
        log.parent.mkdir(parents=True, exist_ok=True)
        try:
            with log.open("ab") as output, self._logs[-1].open("ab") as errors:
                self._child = psutil.Popen(
                    [self._program(cwd, environment), *self.command[1:]],
                    cwd=cwd,
                    env=environment,
                    stdin=subprocess.DEVNULL,
                    stdout=output,
                    stderr=errors,
                    pass_fds=pass_fds,
                    # Ctrl-C then reaches the runner alone, which stops things in order.
                    start_new_session=True,
                )
        except OSError as error:
            raise SetupError(f"{name} could not start: {shlex.join(self.command)}: {error.strerror}.") from None

    def _program(self, cwd: Path, env: Mapping[str, str]) -> str:
        program = self.command[0]
        is_path = os.sep in program or "/" in program
        found = shutil.which(cwd / program if is_path else program, path=env.get("PATH"))
        if not found:
            place = f"is no executable file in {cwd}" if is_path else "was not found on PATH"
            hint = " Variables go in `env`; there is no shell." if "=" in program else ""
            raise SetupError(
                f"{self.name} could not start: `{program}` {place}. Install it, or correct the command.{hint}"
            )
        return str(found)

    @property
    def pid(self) -> int:
        return self._child.pid

    @property
    def exit_code(self) -> int | None:
        """None while it runs."""
        code: int | None = self._child.poll()
        return code

    def family(self) -> set[psutil.Process]:
        """It and what it started, as far as they still run and carry its mark."""
        return process_tree.marked(self._mark)

    def output(self, limit: int = 64_000) -> str:
        """The end of what it has printed."""
        return "".join(read_tail(log, limit) for log in self._logs)

    def explain(self, what_happened: str, fix: str = "") -> str:
        """A message with the command and its last output. `what_happened` follows the name: "exited with code 1"."""
        last = "\n".join(self.output(4000).strip().splitlines()[-20:])
        printed = f"Its last output:\n{indent(last, '  | ', lambda _: True)}" if last else ""
        printed = printed or f"It printed nothing. {explain_silence(self.exit_code, self.family())}".strip()
        opening = f"{self.name} {what_happened}. {explain_exit_code(self.exit_code or 0)}".strip()
        return f"{opening}\nCommand: {shlex.join(self.command)}\n{printed}\n{fix}".strip()

    def wait_until(self, ready: Callable[[], T | None], *, doing: str, timeout: float, fix: str = "") -> T:
        """Returns what `ready` first gives, or raises SetupError. `doing` follows "before": "opening a window"."""
        result = eventually(ready, lambda seen: seen or self.exit_code is not None, timeout=timeout)
        if result:
            return result
        if self.exit_code is not None:
            raise SetupError(self.explain(f"exited with code {self.exit_code} before {doing}", fix))
        raise SetupError(self.explain(f"ran for {timeout:g} s without {doing}", fix))

    def stop(self, grace: float = 2) -> None:
        """With no grace, it is killed at once, as in a crash."""
        process_tree.end_all(self._mark, [self._child] if self.exit_code is None else [], grace=grace)
        self._child.poll()

    def __exit__(self, *_: object) -> None:
        self.stop()


def read_tail(log: Path, limit: int = 64_000) -> str:
    with log.open("rb") as file:
        start = file.seek(max(0, log.stat().st_size - limit))
        text = file.read().decode(errors="replace")
    # A credential cut in half would not be recognised, so a cut drops the rest of its word.
    return redact("".join(text.split(None, 1)[1:]) if start else text)
