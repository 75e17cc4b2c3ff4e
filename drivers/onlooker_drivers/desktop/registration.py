"""The desktop app as a target."""

import os
import sys
from collections.abc import Callable, Iterator, Set
from pathlib import Path
from typing import TYPE_CHECKING

from onlooker_drivers.core.diagnosis import Diagnosis
from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.core.scenario_context import RunContext, ScenarioContext
from onlooker_drivers.desktop.packaged_app import find_packaged_app
from onlooker_drivers.target.interface import OpenRun, Program, Table, Target
from onlooker_drivers.target.product_folder import ProductFolder

if TYPE_CHECKING:
    from onlooker_drivers.desktop.driver import DesktopDriver
    from onlooker_drivers.desktop.settings import DesktopSettings
    from onlooker_drivers.scripted_model.driver import ModelDriver
    from onlooker_drivers.services.driver import Services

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
# These bring all the others that Electron is linked to. Debian 13 and Ubuntu 24.04 renamed some with "t64".
_LIBRARIES = [
    Program(name, {"apt-get": apt, "dnf": [dnf], "zypper": [zypper], "pacman": [pacman]}, "for Electron", library)
    for name, library, apt, dnf, zypper, pacman in [
        ("GTK", "libgtk-3.so.0", ["libgtk-3-0t64", "libgtk-3-0"], "gtk3", "libgtk-3-0", "gtk3"),
        ("NSS", "libnss3.so", ["libnss3"], "nss", "mozilla-nss", "nss"),
        ("ALSA", "libasound.so.2", ["libasound2t64", "libasound2"], "alsa-lib", "libasound2", "alsa-lib"),
        ("GBM", "libgbm.so.1", ["libgbm1"], "mesa-libgbm", "libgbm1", "mesa"),
    ]
]


class DesktopTarget(Target["DesktopSettings", "DesktopDriver"]):
    name = "desktop"
    title = "Desktop app"
    example_settings = 'command = "npx electron ."'
    opening_step = "Given the desktop app is open"
    needs = ("MAIN_PROCESS", "PRIVATE_DISPLAY")
    """Skipped where the app's runtime offers no way into its main process, or where it is on the user's display."""

    def settings_type(self) -> type["DesktopSettings"]:
        from onlooker_drivers.desktop.settings import DesktopSettings

        return DesktopSettings

    def driver_type(self) -> type["DesktopDriver"]:
        from onlooker_drivers.desktop.driver import DesktopDriver

        return DesktopDriver

    def new_driver(
        self, settings: "DesktopSettings", scenario: ScenarioContext, services: "Services", model: "ModelDriver"
    ) -> "DesktopDriver":
        return self.driver_type()(settings, scenario, services.backend_faults, model.access(self.name))

    def skip_reason(self, settings: "DesktopSettings", needs: Set[str], run: RunContext) -> str | None:
        from onlooker_drivers.desktop.display import has_private_display, lacks_display
        from onlooker_drivers.desktop.runtime import lacks_electron, not_installed, why_no_main_process

        if settings.optional and lacks_electron(settings):
            return not_installed(settings.cwd)
        if "PRIVATE_DISPLAY" in needs and not (has_private_display(run) or lacks_display()):
            return "the app would share your own clipboard. It has its own only on Linux with Xvfb, without --headed"
        reason = why_no_main_process(settings) if "MAIN_PROCESS" in needs else None
        return reason and f"it needs Electron's main process, and {reason}"

    def generated_paths(self, settings: "DesktopSettings") -> list[Path]:
        return settings.output_folders()

    def programs(self) -> list[Program]:
        return [_XVFB, *_LIBRARIES] if sys.platform == "linux" else []

    def set_up(self, settings: "DesktopSettings", say: Callable[[str], None]) -> None:
        from onlooker_drivers.desktop.electron_install import install_electron
        from onlooker_drivers.desktop.runtime import lacks_electron, require_electron

        if lacks_electron(settings):
            try:
                install_electron(settings.cwd, say)
            except SetupError as error:
                problem = f"{error}\nTo use an Electron from elsewhere, set ELECTRON_OVERRIDE_DIST_PATH to its folder."
                if not settings.optional:
                    raise SetupError(f"Electron could not be installed. {problem}") from None
                say(f"Electron: could not be installed, so desktop scenarios will be skipped. {problem}")
                return
        if settings.names_electron:
            say(f"Electron: {require_electron(settings.cwd)}")

    def diagnose(self, settings: "DesktopSettings | None", live: bool, open_run: OpenRun) -> Iterator[Diagnosis]:
        from onlooker_drivers.desktop.runtime import lacks_electron, require_electron

        if settings and settings.names_electron:
            try:
                yield Diagnosis("Electron", True, str(require_electron(settings.cwd)))
            except SetupError as error:
                is_skipped = settings.optional and lacks_electron(settings)
                yield Diagnosis("Electron", is_skipped, f"{error}{' Desktop scenarios are skipped.' * is_skipped}")

    def recognise(self, folder: ProductFolder) -> Table | None:
        if "electron" not in folder.dependencies:
            program = find_packaged_app(folder.root)
            return {"command": [f"./{program.relative_to(folder.root).as_posix()}"]} if program else None
        table: Table = {"command": ["npx", "electron", "."]}
        main = Path(os.path.normpath(folder.package.get("main", "index.js")))
        is_built = not (folder.root / main).exists() or main.parts[0].startswith(("dist", "out", "build", "."))
        if is_built and "build" in folder.scripts:
            table |= {"build": ["npm", "run", "build"], "outputs": [main.as_posix()]}
        return table
