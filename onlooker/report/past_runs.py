"""The results of earlier runs, as lines of Allure's history format. They are made from the record, without Allure."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import Any

from onlooker.report.allure_results import attempt_id, digest
from onlooker.report.record import STATUSES, Report, ScenarioResult, identity, printable, retry_story
from onlooker_drivers.core.redaction import public_id
from onlooker_drivers.core.text import shorten

PastResult = dict[str, Any]
PastRun = dict[str, Any]

_RESULTS_OF_A_SCENARIO = 20
_MOST_RUNS = 200
_LONGEST_MESSAGE = 1000
_NO_PARAMETERS = digest("")


def parse_runs(lines: bytes) -> list[PastRun]:
    """Oldest first. A line that is cut off or damaged costs only that run."""
    runs = []
    for line in lines.splitlines():
        with suppress(ValueError, KeyError, TypeError, AttributeError):
            run = json.loads(line)
            results = [_checked(result) for result in run["testResults"].values()]
            runs.append(_run(str(run["uuid"]), int(run["timestamp"]), results))
    return sorted(runs, key=lambda run: run["timestamp"])


def _checked(result: PastResult) -> PastResult:
    if result["status"] not in STATUSES:
        raise ValueError(result["status"])
    return result | {"id": str(result["id"]), "fullName": str(result["fullName"]), "start": int(result["start"])}


def with_run(runs: list[PastRun], report: Report) -> list[PastRun]:
    """Adds the run. It replaces what is known of the same attempts, so that a merged run and its shards count once."""
    attempts = {attempt_id(attempt) for entry in report["scenarios"] for attempt in entry["attempts"]}
    others = [_only(run, [each for each in _results(run) if each["id"] not in attempts]) for run in runs]
    new = _run(digest("".join(sorted(attempts))), report["started_ms"], list(map(_result, report["scenarios"])))
    # Counted for each scenario, so that many runs of one do not push out the history of the rest.
    newer: Counter[str] = Counter()
    kept = []
    for run in sorted([*others, new], key=lambda run: -run["timestamp"]):
        if results := [each for each in _results(run) if newer[each["fullName"]] < _RESULTS_OF_A_SCENARIO]:
            newer.update(each["fullName"] for each in results)
            kept.append(_only(run, results))
    return kept[:_MOST_RUNS][::-1]


def runs_before(runs: list[PastRun], report: Report) -> list[PastRun]:
    """What had run before this run began: so neither itself, nor its shards, nor any later run."""
    examples = {identity(entry): entry.get("example") for entry in report["scenarios"]}
    # What was not known for a secret then may be one now.
    shown_name, shown_message = cache(public_id), cache(printable)

    def earlier(run: PastRun) -> Iterator[PastResult]:
        for result in _results(run):
            name = shown_name(result["fullName"])
            # An outline's row is known by its number, which other values may have had.
            example = examples.get(name)
            if result["start"] < report["started_ms"] and (not example or result.get("example", example) == example):
                shown = {key: result.get(key) for key in ("id", "status", "start", "duration", "flaky")}
                # Allure stores `message`, but its page shows `error`.
                error = {"message": shown_message(str(result["message"]))} if result.get("message") else None
                yield shown | {"fullName": name, "error": error}

    return [past for run in runs if (past := _only(run, list(earlier(run))))["testResults"]]


def by_scenario(runs: list[PastRun]) -> dict[str, list[PastResult]]:
    """The results of each scenario, by its identity."""
    found = defaultdict(list)
    for run in runs:
        for result in _results(run):
            found[result["fullName"]].append(result)
    return found


def as_lines(runs: list[PastRun]) -> str:
    return "".join(f"{json.dumps(run)}\n" for run in runs)


def _results(run: PastRun) -> list[PastResult]:
    return list(run["testResults"].values())


def _only(run: PastRun, results: list[PastResult]) -> PastRun:
    return _run(run["uuid"], run["timestamp"], results)


def _run(uuid: str, timestamp: int, results: list[PastResult]) -> PastRun:
    """Keys the results as Allure keys a test that has no parameters, which is how `scenario_page` gives it each one."""
    cases = {digest(digest(result["fullName"])): result for result in results}
    return {
        "uuid": uuid,
        "name": "Onlooker",
        "timestamp": timestamp,
        "knownTestCaseIds": list(cases),
        "testResults": {f"{case}.{_NO_PARAMETERS}": result for case, result in cases.items()},
    }


def _result(entry: ScenarioResult) -> PastResult:
    return {
        "id": attempt_id(entry),
        "fullName": identity(entry),
        "status": entry["status"],
        "message": shorten(retry_story(entry) if entry["flaky"] else entry["message"], _LONGEST_MESSAGE),
        "start": entry["started_ms"],
        "duration": entry["duration_ms"],
        **({"flaky": True} if entry["flaky"] else {}),
        **({"example": entry["example"]} if "example" in entry else {}),
    }
