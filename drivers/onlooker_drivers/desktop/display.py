"""Starts a virtual display (Xvfb) for desktop apps."""

import os
import shutil
import sys
from contextlib import ExitStack, suppress
from io import BytesIO
from typing import TYPE_CHECKING

from PIL import ImageGrab

from onlooker_drivers.browser.launch import has_real_display
from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.core.processes import Process
from onlooker_drivers.core.scenario_context import RunContext, ScenarioContext

if TYPE_CHECKING:
    from onlooker_drivers.desktop.private_display import PrivateDisplay

_SLOWEST_ANSWER = 10
_SIZE = "1440x900x24"


def lacks_display() -> bool:
    """Whether a desktop app would have nowhere to draw: Linux, with neither a display nor Xvfb."""
    return sys.platform == "linux" and not has_real_display() and not shutil.which("Xvfb")


def picture_of(display: str | None) -> bytes | None:
    """A PNG of a virtual display. The person's own screen is never captured."""
    if display:
        with suppress(OSError):
            ImageGrab.grab(xdisplay=display).save(picture := BytesIO(), "PNG")
            return picture.getvalue()
    return None


def has_private_display(run: RunContext) -> bool:
    return sys.platform == "linux" and bool(shutil.which("Xvfb")) and not (run.headed and has_real_display())


def open_private_display(scenario: ScenarioContext) -> "PrivateDisplay | None":
    """The virtual display's keyboard, windows and clipboard, until the scenario ends. Open it before the app."""
    if not (name := virtual_display(scenario)):
        return None
    from onlooker_drivers.desktop.private_display import PrivateDisplay  # Xlib is installed on Linux only.

    return scenario.cleanups.enter_context(PrivateDisplay(name, max(scenario.run.step_timeout, _SLOWEST_ANSWER)))


def virtual_display(scenario: ScenarioContext) -> str | None:
    """The worker's own Xvfb, so that no two apps share focus or a clipboard. None means the user's own display."""
    if lacks_display():
        raise SetupError("The desktop app has no display to draw on. Run `onlooker setup`, or install Xvfb.")
    if not has_private_display(scenario.run):
        return None
    return scenario.worker.once(_VirtualDisplay, scenario.run).name(scenario.key)


def display_fault(scenario: ScenarioContext) -> str | None:
    """The message if the display that this scenario used has died."""
    return scenario.worker.once(_VirtualDisplay, scenario.run).fault(scenario.key)


class _VirtualDisplay(ExitStack):
    """Starts when it is first needed, and again for the next scenario if it dies."""

    def __init__(self, run: RunContext) -> None:
        super().__init__()
        self._run = run
        self._xvfb: Process | None = None
        self._name = self._used_by = ""

    def name(self, scenario_key: str) -> str:
        if not self._xvfb or (self._xvfb.exit_code is not None and self._used_by != scenario_key):
            self._start()
        self._used_by = scenario_key
        return self._name

    def fault(self, scenario_key: str) -> str | None:
        if not self._xvfb or self._used_by != scenario_key or self._xvfb.exit_code is None:
            return None
        died = f"exited with code {self._xvfb.exit_code} during the scenario, so the app could not be judged"
        return self._xvfb.explain(died, "It is Onlooker's own, and starts again for the next scenario.")

    def _start(self) -> None:
        self.close()
        self._xvfb = None
        # Xvfb picks a free number and prints it. Without -noreset it would start afresh each time that an app ends.
        command = ["Xvfb", "-displayfd", "1", "-screen", "0", _SIZE, "-nolisten", "tcp", "-noreset"]
        number = self._run.scratch / f"display-{os.getpid()}"
        number.unlink(missing_ok=True)
        errors = number.with_suffix(".log")
        xvfb = Process("The virtual display", command, cwd=self._run.root, env=os.environ, log=number, error_log=errors)
        self.enter_context(xvfb)
        xvfb.wait_until(lambda: number.read_bytes().endswith(b"\n"), doing="opening a display", timeout=60)
        self._xvfb, self._name = xvfb, f":{int(number.read_bytes())}"
