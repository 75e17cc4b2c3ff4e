"""Tells from the app's files, before it starts, whether its runtime offers a main process."""

import mmap
import shutil
from contextlib import suppress
from functools import cache
from pathlib import Path

from onlooker_drivers.desktop.settings import DesktopSettings

# In Electron's binary this is followed by a version, a length, and then "0" or "1" for each fuse.
_FUSE_SENTINEL = b"dL7pKGdnNz796PbbjQWNKmHBZaB9tsX"
_NODE_CLI_INSPECT = 3


def why_no_main_process(settings: DesktopSettings) -> str | None:
    if not settings.inspect:
        return "[desktop] has inspect = false"
    folder, program = Path(settings.cwd or "."), settings.command[0]
    if Path(program).name.strip("{").startswith("python"):
        folders = [folder, *((folder / word).parent for word in settings.command[1:])]
        if not (shutil.which("electron") or any((each / "node_modules" / "electron").is_dir() for each in folders)):
            return "the app is a Python program with no Electron installed for it"
    elif _is_inspect_fuse_off(Path(shutil.which(program) or folder / program)):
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
