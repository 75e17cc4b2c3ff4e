"""Starts a virtual display (Xvfb) for desktop apps."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from onlooker_drivers.browser.launch import has_real_display
from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.core.processes import Process
from onlooker_drivers.core.scenario_context import RunContext, ScenarioContext

_SIZE = "1440x900x24"


def lacks_display() -> bool:
    """Whether a desktop app would have nowhere to draw: Linux, with neither a display nor Xvfb."""
    return sys.platform == "linux" and not has_real_display() and not shutil.which("Xvfb")


def virtual_display(scenario: ScenarioContext) -> str | None:
    """The worker's own Xvfb, so that no two apps share focus or a clipboard. None means the user's own display."""
    if lacks_display():
        raise SetupError("The desktop app has no display to draw on. Run `onlooker setup`, or install Xvfb.")
    if sys.platform != "linux" or not shutil.which("Xvfb") or (scenario.run.headed and has_real_display()):
        return None
    return scenario.worker.once(_xvfb, scenario.run)


@contextmanager
def _xvfb(run: RunContext) -> Iterator[str]:
    # Xvfb picks a free number and prints it. Without -noreset it would start afresh each time that an app ends.
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", _SIZE, "-nolisten", "tcp", "-noreset"]
    number = run.scratch / f"display-{os.getpid()}"
    errors = number.with_suffix(".log")
    with Process("The virtual display", command, cwd=run.root, env=os.environ, log=number, error_log=errors) as xvfb:
        xvfb.wait_until(lambda: number.read_bytes().endswith(b"\n"), doing="opening a display", timeout=60)
        yield f":{int(number.read_bytes())}"
