"""Installs the pinned Allure, with the Node that comes with Onlooker."""

import shutil
import subprocess
from collections.abc import Callable
from hashlib import sha256
from pathlib import Path

from filelock import FileLock

from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.core.node import NPM
from onlooker_drivers.core.user_folders import CACHE

ALLURE_VERSION = "3.18.0"
_SOURCES = sorted((Path(__file__).parent / "allure").iterdir())
HOME = CACHE / f"allure-{ALLURE_VERSION}-{sha256(b''.join(map(Path.read_bytes, _SOURCES))).hexdigest()[:8]}"
_COMPLETE = HOME / "complete"


def allure_is_installed() -> bool:
    return _COMPLETE.exists()


def install_allure(say: Callable[[str], None]) -> None:
    if allure_is_installed():
        return
    HOME.mkdir(parents=True, exist_ok=True)
    with FileLock(HOME / "lock"):
        if allure_is_installed():
            return
        say(f"Installing Allure {ALLURE_VERSION} into {HOME}")
        for source in _SOURCES:
            shutil.copy(source, HOME)
        command = [*NPM, "ci", "--ignore-scripts", "--no-audit", "--no-fund", "--fetch-retries=1"]
        done = subprocess.run(command, cwd=HOME, capture_output=True, text=True, errors="replace", check=False)
        if done.returncode:
            raise SetupError(
                f"Allure could not be installed:\n{done.stderr[-1500:].strip()}\n"
                "Check the network and npm's settings, then run `onlooker setup`."
            )
        _COMPLETE.touch()
