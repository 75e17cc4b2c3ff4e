"""Writes a finished run's files."""

import json
from collections.abc import Callable, Iterator
from typing import Any

from onlooker.report.allure_results import write_run
from onlooker.report.folder import ResultsFolder
from onlooker.report.job_summary import write_job_summary
from onlooker.report.junit import junit_xml
from onlooker.report.record import Report, exit_code


def write_report(folder: ResultsFolder, report: Report, samples_of: Callable[[int], list[Any]] = lambda _: []) -> None:
    """Writes every format but HTML. `samples_of` is called by scenario index, to keep few samples in memory."""
    folder.write("junit.xml", junit_xml(report))
    write_run(folder, report)
    # Last, as it marks the folder as whole.
    folder.write_parts("report.json", _json_parts(report, samples_of))
    write_job_summary(report)


def _json_parts(report: Report, samples_of: Callable[[int], list[Any]]) -> Iterator[str]:
    head = {**report, "exit_code": exit_code(report)}
    del head["scenarios"]
    yield json.dumps(head).removesuffix("}") + ', "scenarios": ['
    for index, entry in enumerate(report["scenarios"]):
        yield ("," if index else "") + "\n" + json.dumps({"samples": samples_of(index), **entry})
    yield "\n]}\n"
