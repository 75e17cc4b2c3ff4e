"""The desktop app as a target."""

import os
import sys
from collections.abc import Set
from pathlib import Path
from typing import TYPE_CHECKING

from onlooker_drivers.core.scenario_context import RunContext
from onlooker_drivers.target.interface import Program, Table, Target
from onlooker_drivers.target.product_folder import ProductFolder

if TYPE_CHECKING:
    from onlooker_drivers.desktop.driver import DesktopDriver
    from onlooker_drivers.desktop.settings import DesktopSettings

_XVFB = Program(
    "Xvfb",
    {
        "apt-get": ["xvfb"],
        "dnf": ["xorg-x11-server-Xvfb"],
        "zypper": ["xorg-x11-server-Xvfb"],
        "pacman": ["xorg-server-xvfb"],
    },
    "for desktop apps where there is no display",
)


class DesktopTarget(Target["DesktopSettings", "DesktopDriver"]):
    name = "desktop"
    title = "Desktop app"
    example_settings = 'command = "npx electron ."'
    opening_step = "Given the desktop app is open"
    needs = ("MAIN_PROCESS",)
    """Skipped where the app's runtime offers no way into its main process."""

    def settings_type(self) -> type["DesktopSettings"]:
        from onlooker_drivers.desktop.settings import DesktopSettings

        return DesktopSettings

    def driver_type(self) -> type["DesktopDriver"]:
        from onlooker_drivers.desktop.driver import DesktopDriver

        return DesktopDriver

    def skip_reason(self, settings: "DesktopSettings", needs: Set[str], run: RunContext) -> str | None:
        from onlooker_drivers.desktop.runtime import why_no_main_process

        reason = why_no_main_process(settings) if "MAIN_PROCESS" in needs else None
        return reason and f"it needs Electron's main process, and {reason}"

    def generated_paths(self, settings: "DesktopSettings") -> list[Path]:
        return settings.output_folders()

    def programs(self) -> list[Program]:
        return [_XVFB] if sys.platform == "linux" else []

    def recognise(self, folder: ProductFolder) -> Table | None:
        if "electron" not in folder.dependencies:
            return None
        table: Table = {"command": ["npx", "electron", "."]}
        main = Path(os.path.normpath(folder.package.get("main", "index.js")))
        is_built = not (folder.root / main).exists() or main.parts[0].startswith(("dist", "out", "build", "."))
        if is_built and "build" in folder.scripts:
            table |= {"build": ["npm", "run", "build"], "outputs": [main.as_posix()]}
        return table
