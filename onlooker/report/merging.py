"""Makes one run out of shards, or out of several runs."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from onlooker.report.allure_results import attachment_names, write_attempt
from onlooker.report.folder import ALLURE_RESULTS, ResultsFolder, stored_file
from onlooker.report.record import FAULTS, FORMAT_VERSION, Attempt, Report, ScenarioResult, file_and_line, late_ms
from onlooker.report.unfinished import NO_RESULT, UNFINISHED, read_unfinished
from onlooker_drivers.core.errors import SetupError

_FROM_BEST_TO_WORST = ("skipped", "passed", "broken", "failed")


@dataclass(frozen=True)
class StoredRun:
    path: Path
    report: Report
    is_finished: bool

    def read(self, name: str) -> bytes:
        return stored_file(self.path, name).read_bytes()


def find_runs(folders: list[Path]) -> list[StoredRun]:
    """Each folder holds a run, or runs one level down, as a CI system leaves downloaded artifacts."""
    files: set[Path] = set()
    for folder in map(Path.resolve, folders):
        inner = [folder] if _record_in(folder) or not folder.is_dir() else sorted(folder.iterdir())
        if not (found := list(filter(None, map(_record_in, inner)))):
            raise SetupError(f"{folder} holds no report.json. Name the results folder of a run.")
        for each in inner:
            if (each / ALLURE_RESULTS).is_dir() and not _record_in(each):
                raise SetupError(f"{each} holds part of a run, and no report.json. Run it again, or move it away.")
        files.update(found)
    return sorted(map(_load, sorted(files)), key=lambda run: run.report["started_ms"])


def _record_in(folder: Path) -> Path | None:
    return next(filter(Path.is_file, [folder / "report.json", folder / UNFINISHED]), None)


def _load(file: Path) -> StoredRun:
    try:
        report: Any = read_unfinished(file) if file.name == UNFINISHED else json.loads(file.read_bytes())
        if report["version"] > FORMAT_VERSION:
            raise SetupError(f"{file} was written by a later Onlooker. Upgrade to read it.")
        whole = Report(**{name: report[name] for name in Report.__annotations__})  # type: ignore[typeddict-item]
        return StoredRun(file.parent, whole, file.name != UNFINISHED)
    except (ValueError, KeyError, TypeError):
        raise SetupError(f"{file} is cut short, or is not one of Onlooker's reports.") from None


def missing_shards(runs: list[StoredRun]) -> list[str]:
    seen: dict[tuple[str, int], set[int]] = defaultdict(set)
    for run in runs:
        if (shard := run.report["shard"]) and not run.report["rerun"]:
            seen[shard["selection"], shard["total"]].add(shard["index"])
    hint = " The shards here did not all split the same scenarios in the same way." if len(seen) > 1 else ""
    return [
        f"Shard {index} of {total} is missing, so its scenarios have no result.{hint}"
        for (_, total), indexes in seen.items()
        for index in sorted(set(range(1, total + 1)) - indexes)
    ]


def _part(run: StoredRun) -> object:
    """What is equal among copies of one run, and among runs of one shard on one kind of system."""
    report = run.report
    if (shard := report["shard"]) and not report["rerun"]:
        return shard["selection"], shard["total"], shard["index"], report["environment"].get("System")
    return tuple(entry["allure"] for entry in report["scenarios"])


def _killed(runs: list[StoredRun]) -> list[str]:
    finished = {_part(run) for run in runs if run.is_finished}
    return [f"The run in {run.path.name} did not finish." for run in runs if _part(run) not in finished]


def merge(runs: list[StoredRun], folder: ResultsFolder) -> Report:
    """Copies the runs' evidence into the folder, and returns their joint report."""
    origin = {attempt["allure"]: run for run in runs for e in run.report["scenarios"] for attempt in e["attempts"]}
    entries = _joined_entries(runs)
    for entry in entries:
        for attempt in entry["attempts"]:
            _copy_attempt(origin[attempt["allure"]], entry, attempt, folder)
    environment: dict[str, dict[str, None]] = defaultdict(dict)
    for number, run in enumerate(runs, 1):
        for name, value in run.report["environment"].items():
            environment[name][value] = None
        for kind in ("screenshots", "logs"):
            for file in filter(Path.is_file, sorted((run.path / kind).rglob("*"))):
                name = file.relative_to(run.path / kind).as_posix()
                folder.write(f"{kind}/{number}/{name}", run.read(f"{kind}/{name}"))
    reports = [run.report for run in runs]
    return Report(
        version=FORMAT_VERSION,
        started_ms=reports[0]["started_ms"],
        duration_ms=max(each["started_ms"] + each["duration_ms"] for each in reports) - reports[0]["started_ms"],
        shard=None,
        rerun=False,
        environment={name: ", ".join(values) for name, values in environment.items()},
        errors=list(dict.fromkeys([*missing_shards(runs), *_killed(runs), *(e for r in reports for e in r["errors"])])),
        scenarios=entries,
    )


def _joined_entries(runs: list[StoredRun]) -> list[ScenarioResult]:
    """All the runs' results. Only a `--failed` run adds attempts to an earlier one, so no pass hides a failure."""
    by_id: dict[str, list[ScenarioResult]] = defaultdict(list)
    for run, entries in _distinct_results(runs):
        for entry in entries:
            earlier = by_id[entry["id"]]
            continues = run.report["rerun"] and len(earlier) == 1 and earlier[0]["status"] in FAULTS
            # A pass says nothing of a failure that came later than the rerun watched.
            too_short = continues and entry["status"] == "passed" and entry.get("watched_ms", 0) < late_ms(earlier[0])
            if continues and not too_short and entry["status"] != "skipped" and not entry["repetition"]:
                attempts = earlier.pop()["attempts"] + entry["attempts"]
                entry = {**entry, "attempts": attempts, "flaky": entry["status"] == "passed"}
            earlier.append(entry)
    for entries in by_id.values():
        for number, entry in enumerate(entries, 1):
            entry["repetition"] = number if len(entries) > 1 else 0
    return sorted((entry for entries in by_id.values() for entry in entries), key=file_and_line)


def _distinct_results(runs: list[StoredRun]) -> Iterator[tuple[StoredRun, list[ScenarioResult]]]:
    """Each result once. Of a shard that was given twice, each scenario's worse result counts."""
    parts: dict[object, list[StoredRun]] = defaultdict(list)
    for run in runs:
        parts[_part(run)].append(run)
    # A folder of merged results holds the same attempts as the runs that it was made from.
    earlier_attempts = {a["allure"] for run in runs for e in run.report["scenarios"] for a in e["attempts"][:-1]}
    longest: dict[str, ScenarioResult] = {}
    for entry in sorted((e for run in runs for e in run.report["scenarios"]), key=lambda e: -len(e["attempts"])):
        longest.setdefault(entry["allure"], entry)
    for same in parts.values():
        versions: dict[tuple[str, int], list[ScenarioResult]] = defaultdict(list)
        for entry in (entry for run in same for entry in run.report["scenarios"]):
            versions[entry["id"], entry["repetition"]].append(entry)
        worst = (max(each, key=_severity) for each in versions.values())
        yield same[0], [e for e in worst if longest[e["allure"]] is e and e["allure"] not in earlier_attempts]


def _severity(entry: ScenarioResult) -> tuple[bool, int, bool]:
    return entry["message"] != NO_RESULT, _FROM_BEST_TO_WORST.index(entry["status"]), entry["flaky"]


def _copy_attempt(run: StoredRun, entry: ScenarioResult, attempt: Attempt, folder: ResultsFolder) -> None:
    if not run.is_finished and attempt["message"] == NO_RESULT:
        recorded = {"uuid": Path(attempt["allure"]).name.removesuffix("-result.json"), "labels": []}
    else:
        recorded = json.loads(run.read(attempt["allure"]))
    attached = [f"{ALLURE_RESULTS}/{Path(name).name}" for name in attachment_names(recorded)]
    for path in [*attached, *(f"replays/{Path(name).name}" for name in attempt.get("replays", []))]:
        if not (folder.path / path).exists():
            folder.write(path, run.read(path))
    write_attempt(folder, entry, attempt, recorded)
