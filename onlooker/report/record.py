"""The shape of report.json. Every other form of the results is made from this one."""

import re
from collections import Counter
from typing import Any, Literal, NotRequired, TypedDict

from onlooker_drivers.core.redaction import map_strings, redact, redact_address
from onlooker_drivers.core.text import fold, shorten

FORMAT_VERSION = 1
Status = Literal["passed", "failed", "broken", "skipped"]
STATUSES: tuple[Status, ...] = ("passed", "failed", "broken", "skipped")
FAULTS: tuple[Status, ...] = ("failed", "broken")

_LONGEST_VALUE = 40
_ROW_NUMBER = re.compile(r" -- @\d+\.\d+ ?(.*)$")
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_COLOUR = re.compile(r"\x1b\[[0-9;]*m|\r(?=\n)")


class StepResult(TypedDict):
    text: str
    line: int
    status: Status
    duration_ms: int


class Attachment(TypedDict):
    name: str
    path: str


class Attempt(TypedDict):
    status: Status
    message: str
    started_ms: int
    duration_ms: int
    steps: list[StepResult]
    attachments: list[Attachment]
    allure: str
    """The path of its result file for Allure."""
    replays: NotRequired[list[str]]
    """The path of each reply's recording, for replay.html."""
    late_ms: NotRequired[int]
    """For a failure that came after the verdict: how long after."""
    watched_ms: NotRequired[int]
    """For a pass: how long after its end the run still watched the product."""


class ScenarioResult(Attempt):
    """One scenario's final result, which is that of its last attempt."""

    id: str
    name: str
    location: str
    target: str
    feature: str
    rule: str | None
    tags: list[str]
    description: list[str]
    example: NotRequired[dict[str, str]]
    """For a row of an outline: its values, by column."""
    repetition: int
    flaky: bool
    attempts: list[Attempt]
    samples: NotRequired[list[dict[str, Any]]]


class Shard(TypedDict):
    index: int
    total: int
    selection: str
    """A digest of all the scenarios that were split, which is equal among the shards of one run."""


class Report(TypedDict):
    version: int
    started_ms: int
    duration_ms: int
    shard: Shard | None
    rerun: bool
    """Whether it ran only the scenarios that had failed before."""
    environment: dict[str, str]
    errors: list[str]
    """What went wrong outside any scenario."""
    scenarios: list[ScenarioResult]


def tally(report: Report) -> Counter[Status]:
    return Counter(entry["status"] for entry in report["scenarios"])


def run_errors(report: Report) -> list[str]:
    if not report["errors"] and all(entry["status"] == "skipped" for entry in report["scenarios"]):
        return ["No scenario ran, so there is no verdict."]
    return report["errors"]


def exit_code(report: Report) -> int:
    counts = tally(report)
    if counts["failed"]:
        return 1
    return 2 if counts["broken"] or run_errors(report) else 0


def late_ms(entry: ScenarioResult) -> int:
    """The longest that a failure of this scenario took to show after its verdict."""
    return max(attempt.get("late_ms", 0) for attempt in entry["attempts"])


def file_and_line(entry: ScenarioResult) -> tuple[str, int]:
    file, _, line = entry["location"].rpartition(":")
    return file, int(line)


def title(entry: ScenarioResult) -> str:
    """The name that people read. A row of an outline has its values in place of behave's number for it."""
    name = entry["name"]
    if example := entry.get("example"):
        values = ", ".join(f"{column}: {shorten(fold(value), _LONGEST_VALUE)}" for column, value in example.items())
        name = f"{_ROW_NUMBER.sub(lambda found: found[1] and f', {found[1]}', name)} ({values})"
    return name + _repetition(entry)


def identity(entry: ScenarioResult) -> str:
    """What a result is known by from run to run."""
    return entry["id"] + _repetition(entry)


def _repetition(entry: ScenarioResult) -> str:
    return f" (run {entry['repetition']})" if entry["repetition"] else ""


def retry_story(entry: ScenarioResult) -> str:
    """For a flaky scenario: a line that says so, then what went wrong at first."""
    first = entry["attempts"][0]
    ending = "failed" if first["status"] == "failed" else f"was {first['status']}"
    return f"It passed only on attempt {len(entry['attempts'])}. The first {ending}:\n{first['message']}"


def headline(report: Report) -> str:
    """Such as "3 passed, 1 failed"."""
    counts = tally(report)
    parts = [f"{counts[status]} {status}" for status in STATUSES if counts[status] or status in ("passed", "failed")]
    flaky = sum(entry["flaky"] for entry in report["scenarios"])
    return ", ".join(parts) + (f" ({flaky} flaky)" if flaky else "")


def escape_control_characters(text: str) -> str:
    """Escapes the characters that could control a terminal or are invalid in XML."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def printable(text: str) -> str:
    """The text as it may be printed or stored: no colour codes, secrets or control characters."""
    return printable_text(redact(text))


def printable_text(redacted: str) -> str:
    """`printable` for text that is redacted already."""
    return escape_control_characters(_COLOUR.sub("", redacted))


def printable_tree(value: Any) -> Any:
    """Applies `printable` to every string in JSON data."""
    return map_strings(value, printable)


def printable_address(text: str) -> str:
    """`printable` for a path, an id or a command, which a weak secret such as `test` must leave whole."""
    return escape_control_characters(redact_address(text))
