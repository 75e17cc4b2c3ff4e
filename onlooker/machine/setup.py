"""`onlooker setup`: installs only what is missing, and says so."""

import shutil
import sys
from pathlib import Path

from onlooker.machine.doctor import browser_finding, wants_xvfb
from onlooker.machine.packages import Say, attempt, install_package
from onlooker.report.allure_install import ALLURE_VERSION, install_allure
from onlooker.settings import Settings, find_settings, load_settings
from onlooker_drivers.core.errors import SetupError


def set_up(say: Say) -> None:
    settings = load_settings(Path.cwd())[0] if find_settings(Path.cwd()) else None
    _set_up_browser(settings, say)
    if wants_xvfb(settings):
        if not shutil.which("Xvfb"):
            say("Installing Xvfb, for desktop apps where there is no display")
            install_package("xvfb", say)
        say(f"Xvfb: {shutil.which('Xvfb')}")
    install_allure(say)
    say(f"Allure: {ALLURE_VERSION}")


def _set_up_browser(settings: Settings | None, say: Say) -> None:
    choice = settings.browser if settings else None
    finding = browser_finding(choice)
    if not finding.ok and choice in (None, "chromium"):
        say("Installing Chromium with Playwright")
        playwright = [sys.executable, "-m", "playwright"]
        if attempt([*playwright, "install", "chromium"], say) is not None:
            say("Playwright could not download it. Installing Chromium with the system's package manager")
            install_package("browser", say)
        elif not browser_finding(choice).ok:
            say("Installing the system libraries that Chromium needs")
            attempt([*playwright, "install-deps", "chromium"], say)
        finding = browser_finding(choice)
    if not finding.ok:
        raise SetupError(finding.detail)
    say(f"Browser: {finding.detail}")
