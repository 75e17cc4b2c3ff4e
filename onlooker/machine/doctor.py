"""`onlooker doctor`: checks the machine and the settings, and changes nothing."""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from onlooker.machine.packages import locate
from onlooker.report.allure_install import ALLURE_VERSION, allure_is_installed
from onlooker.runner.run_context import open_run
from onlooker.settings import Settings, find_settings, load_settings
from onlooker.targets import TARGETS
from onlooker_drivers.browser.launch import find_browser
from onlooker_drivers.core.diagnosis import Diagnosis
from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.target.interface import Program

_RUN_SETUP = "It is missing. Run `onlooker setup`."


def examine(*, live: bool) -> Iterator[Diagnosis]:
    settings, root = None, Path.cwd()
    try:
        if live or find_settings(root):
            settings, root = load_settings(root)
            yield Diagnosis("Settings", True, str(find_settings(root)))
    except SetupError as error:
        yield Diagnosis("Settings", False, str(error))
    yield diagnose_browser(settings.browser if settings else None)
    for program in needed_programs(settings):
        path = locate(program)
        yield Diagnosis(
            program.name, bool(path), path or f"It is missing, and is needed {program.purpose}. Run `onlooker setup`."
        )
    yield Diagnosis("Allure", allure_is_installed(), ALLURE_VERSION if allure_is_installed() else _RUN_SETUP)
    if settings:
        for target in TARGETS:
            yield from target.diagnose(settings.section(target), live, partial(open_run, settings, root, live=live))


def needed_programs(settings: Settings | None) -> list[Program]:
    """Those of the project's targets, or of all targets outside a project."""
    targets = [target for target in TARGETS if settings is None or settings.section(target)]
    return [program for target in targets for program in target.programs()]


def diagnose_browser(choice: str | None) -> Diagnosis:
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
