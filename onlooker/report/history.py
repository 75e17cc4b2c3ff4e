"""What a project remembers between runs, in its .onlooker folder."""

import json
from contextlib import suppress
from pathlib import Path
from typing import NotRequired, TypedDict

from filelock import FileLock

from onlooker.report.past_runs import PastRun, as_lines, parse_runs, with_run
from onlooker.report.record import FORMAT_VERSION, Report
from onlooker_drivers.core.redaction import public_id


class LastResult(TypedDict):
    status: str
    duration_ms: int
    late_ms: NotRequired[int]
    """Kept until the scenario passes."""


class History:
    """The last status and duration of each scenario, the last results folder, and the runs so far."""

    def __init__(self, root: Path) -> None:
        self._folder = root / ".onlooker"
        self._scenarios = self._folder / "scenarios.json"
        self._last_results = self._folder / "last-results"
        self._runs = self._folder / "history.jsonl"
        self.sentences = self._folder / "sentences.py"

    def locked(self) -> FileLock:
        self._folder.mkdir(exist_ok=True)
        (self._folder / ".gitignore").write_text("*\n")
        return FileLock(self._folder / "lock")

    def scenarios(self) -> dict[str, LastResult]:
        """How each scenario, by its id, ended the last time that it ran."""
        with suppress(OSError, ValueError, KeyError, TypeError):
            stored = dict(json.loads(self._scenarios.read_bytes())["scenarios"])
            # An id may have been stored before its secret was known.
            return {public_id(name): last for name, last in stored.items()}
        return {}

    def last_results(self) -> Path | None:
        return Path(self._last_results.read_text(encoding="utf-8")) if self._last_results.exists() else None

    def remember_start(self, results: Path) -> None:
        """A run that is killed is still the last one."""
        with suppress(OSError), self.locked():
            _replace(self._last_results, str(results))

    def runs(self) -> list[PastRun]:
        with suppress(OSError):
            return parse_runs(self._runs.read_bytes())
        return []

    def add_run(self, report: Report) -> None:
        with suppress(OSError), self.locked():
            _replace(self._runs, as_lines(with_run(self.runs(), report)))

    def remember(self, report: Report, results: Path) -> None:
        # A skip does not undo a failure, and of a scenario's repetitions a bad one is the one to remember.
        judged = [entry for entry in report["scenarios"] if entry["status"] != "skipped"]
        entries = sorted(judged, key=lambda entry: entry["status"] != "passed")
        ran = {e["id"]: {"status": e["status"], "duration_ms": e["duration_ms"]} for e in entries}
        before = {name: last.get("late_ms", 0) for name, last in self.scenarios().items()}
        for entry in entries:
            name = entry["id"]
            before[name] = max([before.get(name, 0), *(each.get("late_ms", 0) for each in entry.get("attempts", []))])
            if before[name] and entry["status"] != "passed":
                ran[name]["late_ms"] = before[name]
        # A project folder that cannot be written to still gets its verdict.
        with suppress(OSError), self.locked():
            _replace(self._scenarios, json.dumps({"version": FORMAT_VERSION, "scenarios": self.scenarios() | ran}))
            _replace(self._last_results, str(results))
        self.add_run(report)


def _replace(file: Path, text: str) -> None:
    """A kill or a full disk leaves the old file whole."""
    draft = file.with_suffix(".new")
    draft.write_text(text, encoding="utf-8")
    draft.replace(file)
