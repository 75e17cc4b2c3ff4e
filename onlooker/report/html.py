"""report.html: Allure's report as one file that opens offline and contacts nobody."""

import json
import os
import re
import subprocess
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from onlooker.report.allure_install import HOME, install_allure
from onlooker.report.allure_results import ENVIRONMENT, RUN_RESULT
from onlooker.report.folder import ResultsFolder, stored_file
from onlooker.report.history import History
from onlooker.report.past_runs import PastRun, as_lines, by_scenario, runs_before
from onlooker.report.record import Report, identity
from onlooker.report.replay_page import link_from_report, write_replay_page
from onlooker.report.scenario_page import fit_for_readers, fold_traceback, leave_out_attachments
from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.core.node import NODE

# A browser reads the whole file before it shows anything.
PASSING_BUDGET = 25_000_000
FAILING_BUDGET = 150_000_000

_ANALYTICS = re.compile(rb'<script async src="https://www\.googletagmanager\.com/[^"]*"></script>')
# Allure's app can start before its data is read. Unless the object is there by then, it asks the network for ever.
_HEAD = f"""<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src data: blob: 'unsafe-inline' 'unsafe-eval'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<script>window.allureReportData = {{}}</script>
<style>{Path(__file__).with_name("allure_page.css").read_text(encoding="utf-8")}</style>""".encode()
_OPTIONS = {
    "singleFile": True,
    "reportName": "Onlooker",
    "groupBy": ["parentSuite", "suite", "subSuite"],
    "defaultSortBy": "status,asc",
    "sections": ["charts"],
}
# Allure's other graphs need labels that scenarios don't have, and would be empty.
_CHARTS = [
    {"type": "currentStatus", "title": "This run"},
    {"type": "durations", "title": "How long the scenarios took", "groupBy": "none"},
]
_CHARTS_OF_HISTORY = [{"type": "statusDynamics", "title": "Recent runs"}]
_CATEGORIES = [
    {"name": "Product faults", "matchers": {"statuses": ["failed"]}},
    {"name": "Set-up faults", "matchers": {"statuses": ["broken"]}},
    {"name": "Flaky: passed on a retry", "matchers": {"statuses": ["passed"], "flaky": True}},
    {"name": "Skipped", "matchers": {"statuses": ["skipped"]}},
]


class HtmlReport(AbstractContextManager["HtmlReport"]):
    """Starts Allure's process at once, so that it has loaded when the results are ready.

    The verdict stands without this report, so a failure here is printed and not raised.
    """

    def __init__(self, scratch: Path, say: Callable[[str], None]) -> None:
        self._scratch, self._say = scratch, say
        self._node: subprocess.Popen[str] | None = None
        try:
            install_allure(say)
        except SetupError as error:
            say(f"{error}\nThere will be no report.html; `onlooker report` can make it later.")
            return
        self._node = subprocess.Popen(
            [NODE, HOME / "generate.js"],
            cwd=scratch,
            env={**os.environ, "NODE_COMPILE_CACHE": str(HOME / "compiled"), "NODE_OPTIONS": ""},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            start_new_session=True,
        )

    def write(self, folder: ResultsFolder, report: Report, history: History) -> Path | None:
        if replay := write_replay_page(folder, report):
            self._say(f"Replay: {replay}")
        if self._node is None:
            return None
        output = self._scratch / "allure-report"
        config: dict[str, Any] = {"name": "Onlooker", "output": str(output), "categories": {"rules": _CATEGORIES}}
        config["hideLabels"] = ["parentSuite", "suite", "subSuite", "feature", "framework", "language"]
        past = runs_before(history.runs(), report)
        (self._scratch / "history.jsonl").write_text(as_lines(past), encoding="utf-8")
        config |= {"historyPath": str(self._scratch / "history.jsonl"), "appendHistory": False}
        options = _OPTIONS | {"charts": _CHARTS + _CHARTS_OF_HISTORY * bool(past)}
        files = [str(file) for file in _files_to_show(folder.path, report, past, self._scratch)]
        printed, _ = self._node.communicate(json.dumps({"config": config, "options": options, "files": files}))
        page = next(output.rglob("index.html"), None)
        if self._node.returncode or page is None:
            self._say(f"Allure could not write report.html:\n{printed[-1500:]}")
            return None
        # Allure has no switch that turns its analytics off.
        html = _ANALYTICS.sub(b"", page.read_bytes()).replace(b"<head>", b"<head>" + _HEAD, 1)
        if folder.path / "report.html" in folder.own_files():
            (folder.path / "report.html").unlink()
        return folder.write("report.html", html + link_from_report(replay, report) if replay else html)

    def __exit__(self, *_: object) -> None:
        if self._node and self._node.returncode is None:
            self._node.kill()
            self._node.communicate()


def _files_to_show(folder: Path, report: Report, past: list[PastRun], scratch: Path) -> Iterator[Path]:
    """Past the size limit, a result is shown without its attachments and says where they are."""
    yield from filter(Path.exists, [folder / ENVIRONMENT, folder / RUN_RESULT])
    left = {True: PASSING_BUDGET, False: FAILING_BUDGET}
    past_results = by_scenario(past)
    for entry in report["scenarios"]:
        for attempt in entry["attempts"]:
            file = stored_file(folder, attempt["allure"])
            attached = [stored_file(folder, attachment["path"]) for attachment in attempt["attachments"]]
            result = json.loads(file.read_bytes())
            passed = attempt["status"] == "passed"
            size = sum(each.stat().st_size for each in [file, *attached])
            if size <= left[passed]:
                left[passed] -= size
                yield from attached
            else:
                leave_out_attachments(result)
            fit_for_readers(result, entry, attempt, past_results[identity(entry)])
            yield from fold_traceback(result, scratch)
            (scratch / file.name).write_text(json.dumps(result))
            yield scratch / file.name
