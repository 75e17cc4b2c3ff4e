"""`onlooker setup`: installs only what is missing, and says so."""

import sys
from pathlib import Path

from onlooker.machine.doctor import diagnose_browser, needed_programs
from onlooker.machine.packages import Say, install_program, locate, run_installer
from onlooker.report.allure_install import ALLURE_VERSION, install_allure
from onlooker.settings import Settings, find_settings, load_settings
from onlooker.targets import TARGETS
from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.target.interface import Program

_BROWSER = Program(
    "browser",
    {
        "apt-get": ["chromium chromium-headless-shell fonts-noto-color-emoji", "chromium"],
        "dnf": ["chromium"],
        "zypper": ["chromium"],
        "pacman": ["chromium"],
        "brew": ["google-chrome"],
    },
)


def set_up(say: Say) -> None:
    settings = load_settings(Path.cwd())[0] if find_settings(Path.cwd()) else None
    _set_up_browser(settings, say)
    for program in needed_programs(settings):
        if not locate(program):
            say(f"Installing {program.name}, {program.purpose}")
            install_program(program, say)
        say(f"{program.name}: {locate(program)}")
    install_allure(say)
    say(f"Allure: {ALLURE_VERSION}")
    for target in TARGETS:
        if section := settings and settings.section(target):
            target.set_up(section, say)


def _set_up_browser(settings: Settings | None, say: Say) -> None:
    choice = settings.browser if settings else None
    diagnosis = diagnose_browser(choice)
    if not diagnosis.ok and choice in (None, "chromium"):
        say("Installing Chromium with Playwright")
        playwright = [sys.executable, "-m", "playwright"]
        if run_installer([*playwright, "install", "chromium"], say) is not None:
            say("Playwright could not download it. Installing Chromium with the system's package manager")
            install_program(_BROWSER, say)
        elif not diagnose_browser(choice).ok:
            say("Installing the system libraries that Chromium needs")
            run_installer([*playwright, "install-deps", "chromium"], say)
        diagnosis = diagnose_browser(choice)
    if not diagnosis.ok:
        raise SetupError(diagnosis.detail)
    say(f"Browser: {diagnosis.detail}")
