"""`onlooker doctor`: checks, and changes nothing."""

import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from onlooker.report.allure_install import ALLURE_VERSION, allure_is_installed
from onlooker.settings import Settings, find_settings, load_settings
from onlooker_drivers.browser import find_browser
from onlooker_drivers.errors import SetupError
from onlooker_drivers.findings import Finding

_RUN_SETUP = "It is missing. Run `onlooker setup`."


def examine(*, live: bool) -> Iterator[Finding]:
    settings, root = None, Path.cwd()
    try:
        if live or find_settings(root):
            settings, root = load_settings(root)
            yield Finding("Settings", True, str(find_settings(root)))
    except SetupError as error:
        yield Finding("Settings", False, str(error))
    yield browser_finding(settings.browser if settings else None)
    if wants_xvfb(settings):
        xvfb = shutil.which("Xvfb")
        yield Finding("Xvfb", bool(xvfb), xvfb or _RUN_SETUP)
    yield Finding("Allure", allure_is_installed(), ALLURE_VERSION if allure_is_installed() else _RUN_SETUP)
    if live and settings:
        yield from _live_findings(settings, root)


def wants_xvfb(settings: Settings | None) -> bool:
    return sys.platform == "linux" and (settings is None or settings.desktop is not None)


def browser_finding(choice: str | None) -> Finding:
    try:
        path = find_browser(choice)
    except SetupError as error:
        return Finding("Browser", False, str(error))
    if sys.platform == "win32":
        # There, --version opens a window and prints nothing.
        return Finding("Browser", True, path)
    done = subprocess.run([path, "--version"], capture_output=True, text=True, errors="replace", check=False)
    if done.returncode:
        return Finding("Browser", False, f"{path} does not start:\n{done.stderr.strip()[-500:]}\nRun `onlooker setup`.")
    return Finding("Browser", True, f"{path} ({done.stdout.strip()})")


def _live_findings(settings: Settings, root: Path) -> Iterator[Finding]:
    from onlooker.runner.scratch import open_run
    from onlooker_drivers.slack.live.doctor import examine as examine_live

    if settings.slack is None:
        yield Finding("Live Slack", False, "The settings have no [slack] section. Add one, with [slack.live].")
        return
    with open_run(settings, root, live=True) as run:
        yield from examine_live(settings.slack, run)
