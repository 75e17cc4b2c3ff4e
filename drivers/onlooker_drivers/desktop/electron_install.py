"""Installs the Electron that an app's package.json asks for."""

import os
import shlex
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.core.node import NODE, NPM
from onlooker_drivers.core.processes import Process
from onlooker_drivers.core.waiting import eventually

_SLOWEST_INSTALL = 600


def install_electron(folder: Path, say: Callable[[str], None]) -> None:
    """Raises SetupError if it cannot, as where its download is out of reach."""
    if not (folder / "package.json").is_file():
        raise SetupError(f"{folder} has no package.json to say which Electron to install.")
    if not _download_script(folder):
        # An unreachable registry would otherwise be tried for minutes.
        _run("npm", [*NPM, "install", "--no-save", "--no-audit", "--no-fund", "--fetch-retries=0"], folder, say)
    if not (script := _download_script(folder)):
        raise SetupError(f"The package.json in {folder} does not depend on `electron`.")
    _run("Electron's download", [str(NODE), str(script)], folder, say)


def _download_script(folder: Path) -> Path | None:
    scripts = (each / "node_modules" / "electron" / "install.js" for each in [folder, *folder.parents])
    return next(filter(Path.is_file, scripts), None)


def _run(name: str, command: list[str], folder: Path, say: Callable[[str], None]) -> None:
    say(f"Running: {shlex.join(command)}")
    env = {**os.environ, "PATH": os.pathsep.join([os.environ.get("PATH", ""), str(NODE.parent)])}
    with TemporaryDirectory() as logs, Process(name, command, cwd=folder, env=env, log=Path(logs, "log")) as process:
        eventually(lambda: process.exit_code is not None, timeout=_SLOWEST_INSTALL)
        if process.exit_code != 0:
            lines = [line for line in process.output().splitlines() if line.strip() and not line.startswith("    at ")]
            problem = "failed" if process.exit_code else f"took more than {_SLOWEST_INSTALL} s"
            raise SetupError("\n  | ".join([f"{name} {problem}:", *lines[-8:]]))
