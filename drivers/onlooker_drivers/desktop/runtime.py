"""Finds Electron, and tells from its files whether it offers a way into the main process."""

import mmap
import os
import shutil
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.desktop.settings import DesktopSettings

# In Electron's binary this is followed by a version, a length, and then "0" or "1" for each fuse.
_FUSE_SENTINEL = b"dL7pKGdnNz796PbbjQWNKmHXBZaB9tsX"
_NODE_CLI_INSPECT = 3
_PROGRAM = {"darwin": "Electron.app/Contents/MacOS/Electron", "win32": "electron.exe"}.get(sys.platform, "electron")


def find_electron(folder: Path) -> Path | None:
    """The program that npm's `electron` package would start for the app in that folder."""
    if override := os.environ.get("ELECTRON_OVERRIDE_DIST_PATH"):
        places = [Path(override).absolute()]
    else:
        places = [each / "node_modules" / "electron" / "dist" for each in [folder, *folder.parents]]
    return next((place / _PROGRAM for place in places if (place / _PROGRAM).is_file()), None)


def require_electron(folder: Path) -> Path:
    if found := find_electron(folder):
        return found
    if override := os.environ.get("ELECTRON_OVERRIDE_DIST_PATH"):
        raise SetupError(
            f"ELECTRON_OVERRIDE_DIST_PATH is {override}, which holds no `{_PROGRAM}`. Correct or unset it."
        )
    raise SetupError(f"{not_installed(folder)}.")


def not_installed(folder: Path) -> str:
    return (
        f"Electron is not installed in {folder}. Run `onlooker setup`, "
        "or set ELECTRON_OVERRIDE_DIST_PATH to a folder that holds it"
    )


def lacks_electron(settings: DesktopSettings) -> bool:
    """Whether the command needs the Electron of npm's package, and that is not there."""
    is_overridden = os.environ.get("ELECTRON_OVERRIDE_DIST_PATH")
    return settings.names_electron and not is_overridden and not find_electron(settings.cwd)


def why_no_main_process(settings: DesktopSettings) -> str | None:
    if not settings.inspect:
        return "[desktop] has inspect = false"
    folder, program = Path(settings.cwd or "."), settings.command[0]
    path = find_electron(folder) if program == "{electron}" else Path(shutil.which(program) or folder / program)
    if path and _is_inspect_fuse_off(path):
        return "the app's nodeCliInspect fuse is off"
    return None


@cache
def _is_inspect_fuse_off(program: Path) -> bool:
    framework = program.parent.parent / "Frameworks" / "Electron Framework.framework" / "Electron Framework"
    with (
        suppress(OSError, ValueError),
        (framework if framework.exists() else program).open("rb") as file,
        mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content,
    ):
        found = content.find(_FUSE_SENTINEL)
        fuse = found + len(_FUSE_SENTINEL) + 2 + _NODE_CLI_INSPECT
        return found >= 0 and content[fuse : fuse + 1] == b"0"
    return False
