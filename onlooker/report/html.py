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
from onlooker.report.folder import ALLURE_RESULTS, ResultsFolder
from onlooker.report.memory import Memory
from onlooker_drivers.errors import SetupError
from onlooker_drivers.node import NODE

# A browser reads the whole file before it shows anything.
PASSING_BUDGET = 25_000_000
TOTAL_BUDGET = 250_000_000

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

    The verdict stands without this report, so a failure here is told and not raised.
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

    def write(self, folder: ResultsFolder, memory: Memory | None) -> Path | None:
        if self._node is None:
            return None
        output = self._scratch / "allure-report"
        config: dict[str, Any] = {"name": "Onlooker", "output": str(output), "categories": {"rules": _CATEGORIES}}
        options = {"singleFile": True, "reportName": "Onlooker", "groupBy": ["parentSuite", "suite", "subSuite"]}
        with ExitStack() as stack:
            with suppress(OSError):
                if memory:
                    stack.enter_context(memory.locked())
                    config |= {"historyPath": str(memory.history), "historyLimit": 20}
            files = [str(file) for file in _within_budget(folder, self._scratch)]
            printed, _ = self._node.communicate(json.dumps({"config": config, "options": options, "files": files}))
        page = next(output.rglob("index.html"), None)
        if self._node.returncode or page is None:
            self._say(f"Allure could not write report.html:\n{printed[-1500:]}")
            return None
        # Allure has no switch that turns its analytics off.
        html = _ANALYTICS.sub(b"", page.read_bytes()).replace(b"<head>", b"<head>" + _NO_REQUESTS, 1)
        return folder.write("report.html", html)

    def __exit__(self, *_: object) -> None:
        if self._node and self._node.returncode is None:
            self._node.kill()
            self._node.communicate()


def _within_budget(folder: ResultsFolder, scratch: Path) -> Iterator[Path]:
    """The files to show. Failures get their attachments first; past the budget a result says where its own are."""
    files = {file.name: file for file in folder.own_files() if file.parent.name == ALLURE_RESULTS}
    results = {file: json.loads(file.read_bytes()) for name, file in files.items() if name.endswith("-result.json")}
    yield from (file for name, file in files.items() if name.endswith(".properties"))
    spent = {True: 0, False: 0}
    for file, result in results.items():
        owners = list(_with_steps(result))
        attached = [
            files[a["source"]] for owner in owners for a in owner.get("attachments", []) if a["source"] in files
        ]
        passed = result["status"] == "passed"
        size = sum(attachment.stat().st_size for attachment in attached)
        if spent[passed] + size <= (PASSING_BUDGET if passed else TOTAL_BUDGET - PASSING_BUDGET):
            spent[passed] += size
            yield from [file, *attached]
            continue
        for owner in owners:
            owner.pop("attachments", None)
        result["descriptionHtml"] += "<p>To keep this report small, its attachments are only in the results folder.</p>"
        (scratch / file.name).write_text(json.dumps(result))
        yield scratch / file.name


def _with_steps(item: dict[str, Any]) -> Iterator[dict[str, Any]]:
    yield item
    for step in item.get("steps", []):
        yield from _with_steps(step)
