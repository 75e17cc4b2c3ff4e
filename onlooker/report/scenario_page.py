"""Fits a stored Allure result to the people who read report.html. The results folder keeps it as it was recorded."""

import re
import shlex
from collections.abc import Iterator
from html import escape
from pathlib import Path

from onlooker.report.allure_results import AllureResult, with_steps
from onlooker.report.past_runs import PastResult
from onlooker.report.record import Attempt, ScenarioResult, retry_story

TRACEBACK = "Traceback, for developers"
# Allure takes scenarios with one such id, as the rows of an outline have, for retries of one test.
_ALLURE_ID = re.compile(r"(ALLURE_ID|AS_ID)=|tag=@?allure\.id[:=]")


def fit_for_readers(result: AllureResult, entry: ScenarioResult, attempt: Attempt, past: list[PastResult]) -> None:
    """Adds what a reader has to be told, and leaves the scenario's id as the only key to its history."""
    result["labels"] = [each for each in result["labels"] if not _ALLURE_ID.match("{name}={value}".format(**each))]
    for parameter in result.get("parameters", []):
        parameter["excluded"] = True
    lead = _retries(entry, past) if attempt["allure"] == entry["allure"] else []
    result["descriptionHtml"] = "".join([*lead, result.get("descriptionHtml", ""), *_how_to_open_traces(attempt)])


def fold_traceback(result: AllureResult, scratch: Path) -> list[Path]:
    """Makes an attachment of the traceback, which Allure would show unfolded. Returns its file, if there is one."""
    traces = [item.get("statusDetails", {}).pop("trace", "") for item in with_steps(result)]
    if not any(traces):
        return []
    file = scratch / f"{Path(result['uuid']).name}-traceback-attachment.txt"
    file.write_text("\n".join(filter(None, traces)), encoding="utf-8")
    result.setdefault("attachments", []).append({"name": TRACEBACK, "source": file.name, "type": "text/plain"})
    return [file]


def leave_out_attachments(result: AllureResult) -> None:
    for item in with_steps(result):
        item.pop("attachments", None)
    result["descriptionHtml"] = "<p>To keep this report small, its attachments are only in the results folder.</p>"


def _retries(entry: ScenarioResult, past: list[PastResult]) -> Iterator[str]:
    if entry["flaky"]:
        headline, _, message = escape(retry_story(entry)).partition("\n")
        yield f'<p><b>{headline}</b></p><pre style="white-space:pre-wrap">{message}</pre>'
    if flaky := sum(bool(result.get("flaky")) for result in past):
        runs = f"{flaky} of its last {len(past)} runs" if len(past) > 1 else "its last run"
        yield f"<p><b>It passed only on a retry in {runs}.</b> The History tab has the reasons.</p>"


def _how_to_open_traces(attempt: Attempt) -> Iterator[str]:
    for attachment in attempt["attachments"]:
        if attachment["name"] == "Playwright trace":
            command = escape(shlex.join(["playwright", "show-trace", "--port", "0", attachment["path"]]))
            yield (
                "<p>The <b>Playwright trace</b> replays each action. Download it under Attachments and drop it on "
                f'trace.playwright.dev, or run this in the results folder: <code style="overflow-wrap:anywhere">'
                f"{command}</code></p>"
            )
