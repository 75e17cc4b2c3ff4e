"""report.html: Allure's report as one file that opens offline and contacts nobody."""

import json
import os
import re
import subprocess
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, suppress
from pathlib import Path
from typing import Any

from onlooker.report.allure_install import HOME, install_allure
from onlooker.report.allure_results import ENVIRONMENT, RUN_RESULT, with_steps
from onlooker.report.folder import ResultsFolder, stored_file
from onlooker.report.history import History
from onlooker.report.record import Report
from onlooker.report.replay_page import link_from_report, write_replay_page
from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.core.node import NODE

# A browser reads the whole file before it shows anything.
PASSING_BUDGET = 25_000_000
FAILING_BUDGET = 150_000_000

_ANALYTICS = re.compile(rb'<script async src="https://www\.googletagmanager\.com/[^"]*"></script>')
_NO_REQUESTS = (
    b"<meta http-equiv=\"Content-Security-Policy\" content=\"default-src data: blob: 'unsafe-inline' 'unsafe-eval'\">"
)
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
        options = {"singleFile": True, "reportName": "Onlooker", "groupBy": ["parentSuite", "suite", "subSuite"]}
        again = folder.path / "report.html" in folder.own_files()
        with ExitStack() as stack:
            with suppress(OSError):
                stack.enter_context(history.locked())
                # A report that is made again must not count as a second run.
                config |= {"historyPath": str(history.allure_history), "historyLimit": 20, "appendHistory": not again}
            files = [str(file) for file in _within_budget(folder.path, report, self._scratch)]
            printed, _ = self._node.communicate(json.dumps({"config": config, "options": options, "files": files}))
        page = next(output.rglob("index.html"), None)
        if self._node.returncode or page is None:
            self._say(f"Allure could not write report.html:\n{printed[-1500:]}")
            return None
        # Allure has no switch that turns its analytics off.
        html = _ANALYTICS.sub(b"", page.read_bytes()).replace(b"<head>", b"<head>" + _NO_REQUESTS, 1)
        if again:
            (folder.path / "report.html").unlink()
        return folder.write("report.html", html + link_from_report(replay, report) if replay else html)

    def __exit__(self, *_: object) -> None:
        if self._node and self._node.returncode is None:
            self._node.kill()
            self._node.communicate()


def _within_budget(folder: Path, report: Report, scratch: Path) -> Iterator[Path]:
    """The files to show. Past the size limit, a result is shown without its attachments and says where they are."""
    yield from filter(Path.exists, [folder / ENVIRONMENT, folder / RUN_RESULT])
    left = {True: PASSING_BUDGET, False: FAILING_BUDGET}
    for attempt in (attempt for entry in report["scenarios"] for attempt in entry["attempts"]):
        file, *attached = (
            stored_file(folder, name) for name in [attempt["allure"], *(a["path"] for a in attempt["attachments"])]
        )
        passed = attempt["status"] == "passed"
        size = sum(attachment.stat().st_size for attachment in [file, *attached])
        if size <= left[passed]:
            left[passed] -= size
            yield from [file, *attached]
            continue
        result = json.loads(file.read_bytes())
        for item in with_steps(result):
            item.pop("attachments", None)
        result["descriptionHtml"] = "<p>To keep this report small, its attachments are only in the results folder.</p>"
        (scratch / file.name).write_text(json.dumps(result))
        yield scratch / file.name
