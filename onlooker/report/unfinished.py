"""unfinished.jsonl: a run's record so far. It is removed when report.json is written, so only a killed run has one.

Its first line is a report in which every scenario is broken. Each later line replaces one scenario's result.
"""

import json
from contextlib import suppress
from pathlib import Path

from onlooker.report.folder import ResultsFolder, naming_write_errors
from onlooker.report.record import Report, ScenarioResult

UNFINISHED = "unfinished.jsonl"
NO_RESULT = "The run was killed, or its disk was full, before this scenario ended."


class UnfinishedRecord:
    def __init__(self, folder: ResultsFolder, report: Report) -> None:
        self._folder = folder
        self._file = folder.write(UNFINISHED, json.dumps(report) + "\n")

    def update(self, index: int, entry: ScenarioResult) -> None:
        with naming_write_errors(self._folder.path), self._file.open("a", encoding="utf-8") as file:
            file.write(json.dumps([index, entry]) + "\n")

    def remove(self) -> None:
        self._file.unlink(missing_ok=True)


def read_unfinished(file: Path) -> Report:
    first, *updates = file.read_bytes().splitlines()
    report: Report = json.loads(first)
    for line in updates:
        # The last line may be cut short.
        with suppress(ValueError):
            index, entry = json.loads(line)
            report["scenarios"][index] = entry
            report["duration_ms"] = entry["started_ms"] + entry["duration_ms"] - report["started_ms"]
    return report
