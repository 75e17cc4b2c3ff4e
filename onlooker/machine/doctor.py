"""`onlooker doctor`: checks, and changes nothing."""

import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from onlooker.report.allure_install import ALLURE_VERSION, allure_is_installed
from onlooker.settings import Settings, find_settings, load_settings
from onlooker_drivers.browser.launch import find_browser
from onlooker_drivers.core.diagnosis import Diagnosis
from onlooker_drivers.core.errors import SetupError

_RUN_SETUP = "It is missing. Run `onlooker setup`."


def examine(*, live: bool) -> Iterator[Diagnosis]:
    settings, root = None, Path.cwd()
    try:
        if live or find_settings(root):
            settings, root = load_settings(root)
            yield Diagnosis("Settings", True, str(find_settings(root)))
    except SetupError as error:
        yield Diagnosis("Settings", False, str(error))
    yield browser_finding(settings.browser if settings else None)
    if wants_xvfb(settings):
        xvfb = shutil.which("Xvfb")
        yield Diagnosis("Xvfb", bool(xvfb), xvfb or _RUN_SETUP)
    yield Diagnosis("Allure", allure_is_installed(), ALLURE_VERSION if allure_is_installed() else _RUN_SETUP)
    if live and settings:
        yield from _live_findings(settings, root)


def wants_xvfb(settings: Settings | None) -> bool:
    return sys.platform == "linux" and (settings is None or settings.desktop is not None)


def browser_finding(choice: str | None) -> Diagnosis:
    try:
        path = find_browser(choice)
    except SetupError as error:
        return Diagnosis("Browser", False, str(error))
    if sys.platform == "win32":
        # There, --version opens a window and prints nothing.
        return Diagnosis("Browser", True, path)
    done = subprocess.run([path, "--version"], capture_output=True, text=True, errors="replace", check=False)
    if done.returncode:
        return Diagnosis(
            "Browser", False, f"{path} does not start:\n{done.stderr.strip()[-500:]}\nRun `onlooker setup`."
        )
    return Diagnosis("Browser", True, f"{path} ({done.stdout.strip()})")


def _live_findings(settings: Settings, root: Path) -> Iterator[Diagnosis]:
    from onlooker.runner.scratch import open_run
    from onlooker_drivers.slack.live.doctor import examine as examine_live

    if settings.slack is None:
        yield Diagnosis("Live Slack", False, "The settings have no [slack] section. Add one, with [slack.live].")
        return
    with open_run(settings, root, live=True) as run:
        yield from examine_live(settings.slack, run)
