"""Allure's result files. Their status comes from the record, never from Allure's own reading of behave."""

import json
import re
import time
from collections.abc import Iterator
from hashlib import md5
from pathlib import Path
from typing import Any
from uuid import UUID, uuid4

from onlooker.report.folder import ALLURE_RESULTS, ResultsFolder
from onlooker.report.record import Attempt, Report, ScenarioResult, identity, run_errors, title

AllureResult = dict[str, Any]
RUN_RESULT = f"{ALLURE_RESULTS}/run-result.json"
ENVIRONMENT = f"{ALLURE_RESULTS}/environment.properties"


def write_attempt(folder: ResultsFolder, entry: ScenarioResult, attempt: Attempt, recorded: AllureResult) -> None:
    """`recorded` is what allure-behave made of the attempt: its steps, attachments, tags and links."""
    groups = [entry["target"], entry["feature"], *filter(None, [entry["rule"]])]
    labels = dict(zip(["parentSuite", "suite", "subSuite"], groups, strict=False))
    # Allure takes results of one identity for retries of one test, and shows only the last.
    result = {
        **recorded,
        **_identified(identity(entry)),
        "name": title(entry),
        "titlePath": groups,
        "status": attempt["status"],
        "start": attempt["started_ms"],
        "stop": attempt["started_ms"] + attempt["duration_ms"],
        "statusDetails": {**recorded.get("statusDetails", {}), "message": attempt["message"], "flaky": entry["flaky"]},
        "labels": [
            *(label for label in recorded["labels"] if label["name"] not in labels),
            *({"name": name, "value": value} for name, value in labels.items()),
        ],
    }
    folder.write(result_path(recorded), json.dumps(result))


def amend_attempt(folder: ResultsFolder, attempt: Attempt) -> None:
    file = folder.path / attempt["allure"]
    result = json.loads(file.read_bytes())
    result["status"] = attempt["status"]
    result["statusDetails"] |= {"message": attempt["message"], "flaky": False}
    file.write_text(json.dumps(result))


def write_run(folder: ResultsFolder, report: Report) -> None:
    """Writes the environment, and a broken result for any errors outside scenarios."""
    lines = [f"{_property(name)}={_property(value)}\n" for name, value in report["environment"].items()]
    folder.write(ENVIRONMENT, "".join(lines))
    if errors := run_errors(report):
        now = round(time.time() * 1000)
        result = {
            **_identified("The run"),
            "uuid": str(uuid4()),
            "name": "The run",
            "titlePath": ["Onlooker"],
            "labels": [{"name": "parentSuite", "value": "Onlooker"}],
            "status": "broken",
            "statusDetails": {"message": "\n".join(errors)},
            "start": now,
            "stop": now,
        }
        folder.write(RUN_RESULT, json.dumps(result))


def _property(text: str) -> str:
    return re.sub(r"[\\ =:#!]", r"\\\g<0>", " ".join(text.split()))


def _identified(name: str) -> AllureResult:
    return {"fullName": name, "historyId": digest(name), "testCaseId": digest(name)}


def attempt_id(attempt: Attempt) -> str:
    """The id by which Allure's report addresses an attempt. Merging leaves it as it is."""
    return digest(Path(attempt["allure"]).name.removesuffix("-result.json"))


def digest(text: str) -> str:
    """The hash from which Allure makes its ids."""
    return md5(text.encode(), usedforsecurity=False).hexdigest()


def result_path(recorded: AllureResult) -> str:
    return f"{ALLURE_RESULTS}/{UUID(recorded['uuid'])}-result.json"


def with_steps(item: AllureResult) -> Iterator[AllureResult]:
    """A result's steps at every depth, then the result itself."""
    for step in item.get("steps", []):
        yield from with_steps(step)
    yield item


def attachment_names(result: AllureResult) -> dict[str, str]:
    """Each attachment's title, by the name of its file."""
    return {each["source"]: each.get("name", "") for item in with_steps(result) for each in item.get("attachments", [])}
