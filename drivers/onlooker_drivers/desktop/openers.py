"""Takes the place of the system's programs that open an address or a file, for an app that runs them itself."""

import os
import shlex
import sys
from pathlib import Path

_PROGRAMS = {"linux": ("xdg-open", "xdg-email"), "darwin": ("open",)}.get(sys.platform, ())


def with_openers_replaced(environment: dict[str, str], folder: Path) -> dict[str, str]:
    """The environment, with programs first on its PATH that only note their last argument in the folder."""
    if not _PROGRAMS:
        return environment
    programs = folder / "openers"
    programs.mkdir(parents=True, exist_ok=True)
    script = f"#!/bin/sh\nfor last; do :; done\nprintf '%s\\0' \"$last\" >> {shlex.quote(str(folder / 'opened'))}\n"
    for name in _PROGRAMS:
        (programs / name).write_text(script, encoding="utf-8")
        (programs / name).chmod(0o755)
    path = os.pathsep.join([str(programs), environment.get("PATH", os.defpath)])
    return environment | {"PATH": path, "BROWSER": str(programs / _PROGRAMS[0])}


def opened_by_programs(folder: Path) -> list[str]:
    file = folder / "opened"
    return file.read_text(encoding="utf-8", errors="replace").split("\0")[:-1] if file.exists() else []
