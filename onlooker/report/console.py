"""What a run prints: a line for each result, progress on a terminal, and the closing summary."""

import shlex
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import AbstractContextManager
from os.path import relpath
from pathlib import Path
from textwrap import indent
from typing import TextIO, cast

from rich.console import Console, Group
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.text import Text

from onlooker.report.record import (
    FAULTS,
    Report,
    ScenarioResult,
    exit_code,
    file_and_line,
    headline,
    printable,
    printable_address,
    run_errors,
    title,
)
from onlooker.report.stdout import SafeStdout
from onlooker_drivers.core.redaction import MARKER
from onlooker_drivers.core.text import counted

_COLOURS = {"passed": "green", "failed": "red", "broken": "yellow", "skipped": "dim", "flaky": "magenta"}
_RUNNING_SHOWN = 8


class ConsoleReporter(AbstractContextManager["ConsoleReporter"]):
    def __init__(self, root: Path, rerun_flags: Sequence[str] = ()) -> None:
        self._root = root
        self._rerun_flags = rerun_flags
        self._console = Console(
            file=cast(TextIO, SafeStdout()), markup=False, highlight=False, emoji=False, soft_wrap=True
        )
        # Refreshed by the runner and not by a thread, because the runner forks.
        self._live = Live(
            console=self._console, auto_refresh=False, transient=True, redirect_stdout=False, redirect_stderr=False
        )

    def say(self, text: str, style: str = "") -> None:
        self._console.print(Text(printable_address(text), style))

    def progress(self, done: int, total: int, running: Sequence[tuple[str, float]]) -> None:
        if not self._console.is_interactive:
            return
        lines = [f"{done} of {total} done, {len(running)} running"]
        lines += [f"  {seconds:5.1f} s  {printable(name)}" for name, seconds in running[:_RUNNING_SHOWN]]
        text = Text("\n".join(["", *lines]), "dim", no_wrap=True, overflow="ellipsis")
        self._live.start()
        self._live.update(Group(ProgressBar(total, done, width=40), text), refresh=True)

    def result(self, entry: ScenarioResult, remark: str = "") -> None:
        status = "flaky" if entry["flaky"] else entry["status"]
        detail = f"  {self._location(entry)}  {entry['duration_ms'] / 1000:.1f} s{remark}"
        self._console.print(Text.assemble((f"{status:<8}", _COLOURS[status]), title(entry), (detail, "dim")))

    def summary(self, report: Report) -> None:
        self._live.stop()
        self._problems(report["scenarios"])
        for entry in report["scenarios"]:
            if entry["flaky"]:
                self.say(f"\nflaky   {title(entry)}: passed on attempt {len(entry['attempts'])}", _COLOURS["flaky"])
                self.say(indent(f"{self._location(entry)}\n{entry['attempts'][0]['message']}", "  "))
        self._repetitions(report["scenarios"])
        reasons = Counter(entry["message"] for entry in report["scenarios"] if entry["status"] == "skipped")
        if reasons:
            self.say("\n" + "\n".join(f"{count} skipped: {reason}" for reason, count in reasons.items()), "dim")
        for error in run_errors(report):
            self.say(f"\n{error}", _COLOURS["broken"])
        colour = "red" if exit_code(report) else "green"
        self.say(f"\n{headline(report)} in {report['duration_ms'] / 1000:.1f} s", f"bold {colour}")

    def _problems(self, entries: list[ScenarioResult]) -> None:
        """Prints each failure. Scenarios that were broken by one cause share one message."""
        by_cause: dict[tuple[str, str, str], list[ScenarioResult]] = defaultdict(list)
        for entry in entries:
            if entry["status"] in FAULTS:
                by_cause[entry["status"], entry["message"], entry["id"] * (entry["status"] == "failed")].append(entry)
        for (status, message, _), (first, *others) in by_cause.items():
            also = f" (and {counted(len(others), 'other')})" if others else ""
            self.say(f"\n{status:<8}{title(first)}{also}", f"bold {_COLOURS[status]}")
            step = next((step for step in first["steps"] if step["status"] == status), None)
            where = f"{self._location(first, step['line'])}: {step['text']}" if step else self._location(first)
            rerun = shlex.join(["onlooker", "run", *self._rerun_flags, self._selector(first, bool(others))])
            self.say(indent(f"{where}\n{message}\nRerun: {rerun}", "  "))

    def _repetitions(self, entries: list[ScenarioResult]) -> None:
        runs: dict[str, list[ScenarioResult]] = defaultdict(list)
        for entry in entries:
            if entry["repetition"] and entry["status"] != "skipped":
                runs[entry["id"]].append(entry)
        if runs:
            self.say("")
        for repeated in runs.values():
            passed = sum(entry["status"] == "passed" and not entry["flaky"] for entry in repeated)
            self.say(f"passed {passed} of {len(repeated)} times: {repeated[0]['name']}")

    def _selector(self, entry: ScenarioResult, with_others: bool) -> str:
        """What selects the scenario again. A path from which a secret was removed leads nowhere."""
        return "--failed" if with_others or MARKER in entry["location"] else self._location(entry)

    def _location(self, entry: ScenarioResult, line: int | None = None) -> str:
        file, own_line = file_and_line(entry)
        return f"{relpath(self._root / file)}:{line or own_line}"

    def __exit__(self, *_: object) -> None:
        self._live.stop()
