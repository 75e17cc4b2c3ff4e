"""Finds a packaged Electron app in a folder, as Electron Forge, Packager and electron-builder leave one."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path

# Such as linux-unpacked, out/Notes-linux-x64, release/build/win-unpacked and dist/mac-arm64/Notes.app.
_DEEPEST = 4
_NOT_THE_APP = ("chrome-sandbox", "chrome_crashpad_handler", "crashpad_handler", "uninstall", "squirrel", "apprun")


def find_packaged_app(root: Path) -> Path | None:
    """The program of the nearest packaged app that is made for this system."""
    folders = [root]
    images: list[Path] = []
    for _ in range(_DEEPEST + 1):
        if programs := [program for folder in folders for program in _programs_of(folder)]:
            # Beside the program there may be a script that starts it.
            return max(programs, key=lambda program: program.stat().st_size)
        images += [image for folder in folders for image in sorted(folder.glob("*.AppImage"))]
        folders = [each for folder in folders for each in sorted(folder.glob("[!.]*/")) if each.name != "node_modules"]
    return images[0] if images and sys.platform == "linux" else None


def _programs_of(folder: Path) -> Iterator[Path]:
    is_macos = sys.platform == "darwin"
    resources = "Contents/Resources" if is_macos else "resources"
    if not (any(folder.glob(f"{resources}/app.asar")) or any(folder.glob(f"{resources}/app/package.json"))):
        return
    for file in sorted(folder.glob({"darwin": "Contents/MacOS/*", "win32": "*.exe"}.get(sys.platform, "*"))):
        is_library = ".so" in file.suffixes or (file.suffix in (".dll", ".exe") and sys.platform != "win32")
        if (
            file.is_file()
            and os.access(file, os.X_OK)
            and not (is_library or file.name.lower().startswith(_NOT_THE_APP))
        ):
            yield file
