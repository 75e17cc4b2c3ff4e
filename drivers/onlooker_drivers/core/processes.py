"""Starts a team's command, keeps its output, and explains an early end."""

import os
import shlex
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import weakref
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from textwrap import indent
from typing import TypeVar

import psutil

from onlooker_drivers.core import process_tree
from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.core.node import NODE
from onlooker_drivers.core.process_states import explain_exit_code, explain_silence
from onlooker_drivers.core.redacting_pipe import RedactingPipe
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


def find_program(name: str, program: str, cwd: Path, env: Mapping[str, str]) -> str:
    """The file that a command's first word runs. `name` opens the sentence of the SetupError if there is none."""
    if not cwd.is_dir():
        raise SetupError(f"{name} cannot start in {cwd}: there is no such folder. Correct `cwd` in the settings.")
    is_path = os.sep in program or "/" in program
    found = shutil.which(cwd / program if is_path else program, path=env.get("PATH"))
    if not found:
        place = f"is no executable file in {cwd}" if is_path else "was not found on PATH"
        hint = " Variables go in `env`; there is no shell." if "=" in program else ""
        raise SetupError(f"{name} could not start: `{program}` {place}. Install it, or correct the command.{hint}")
    return str(found)


class _Log:
    """One stream of a command's output. Its file is redacted as it is written."""

    def __init__(self, path: Path) -> None:
        self._path = path
        path.touch()
        # It has no name, so it is gone however the run ends.
        self._original = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._original.close)
        self._lock = threading.Lock()
        self.pipe = RedactingPipe(self._append, self._append_original)

    def _append(self, data: bytes) -> None:
        with self._path.open("ab") as file:
            file.write(data)

    def _append_original(self, data: bytes) -> None:
        with self._lock:
            self._original.seek(0, os.SEEK_END)
            self._original.write(data)

    def tail(self, limit: int) -> str:
        self.pipe.catch_up()
        return (read_tail(self._path, limit) + redact(self.pipe.unfinished_line.decode(errors="replace")))[-limit:]

    def unredacted_lines(self) -> Iterator[str]:
        self.pipe.catch_up()
        position = 0
        while True:
            with self._lock:
                self._original.seek(position)
                lines = self._original.readlines(1 << 20)
                position = self._original.tell()
            yield from (line.decode(errors="replace") for line in lines or [self.pipe.unfinished_line])
            if not lines:
                return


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
        self._mark = process_tree.new_mark()
        environment = dict(env)
        process_tree.add_mark(environment, self._mark)
        self.command = [fill(word, owners=environment[process_tree.VARIABLE].replace(" ", ",")) for word in command]
        log.parent.mkdir(parents=True, exist_ok=True)
        program = find_program(name, self.command[0], cwd, environment)
        self._logs = [_Log(path) for path in (log, error_log) if path]
        try:
            self._child = psutil.Popen(
                [program, *self.command[1:]],
                cwd=cwd,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=self._logs[0].pipe.descriptor,
                stderr=self._logs[-1].pipe.descriptor,
                pass_fds=pass_fds,
                # Ctrl-C then reaches the runner alone, which stops things in order.
                start_new_session=True,
            )
        except OSError as error:
            self._close_logs()
            raise SetupError(f"{name} could not start: {shlex.join(self.command)}: {error.strerror}.") from None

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
        """The end of what it has printed, redacted."""
        return "".join(log.tail(limit) for log in self._logs)

    def log_texts(self) -> list[str]:
        """The redacted end of each of its logs."""
        return [log.tail(64_000) for log in self._logs]

    def unredacted_lines(self, *, errors_only: bool = False) -> Iterator[str]:
        """What it has printed, for a verdict, which must not depend on what is secret. Errors come first."""
        for log in self._logs[-1:] if errors_only else reversed(self._logs):
            yield from log.unredacted_lines()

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
        self._close_logs()

    def _close_logs(self) -> None:
        for log in self._logs:
            log.pipe.catch_up(close=True)

    def __exit__(self, *_: object) -> None:
        self.stop()


def read_tail(log: Path, limit: int = 64_000) -> str:
    with log.open("rb") as file:
        file.seek(max(0, log.stat().st_size - limit))
        return file.read().decode(errors="replace")
