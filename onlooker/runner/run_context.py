"""Opens a run: its variables and its private folder."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from onlooker.runner.scratch_folder import scratch_folder
from onlooker.settings import Settings, load_variables
from onlooker_drivers.core.scenario_context import RunContext


@contextmanager
def open_run(settings: Settings, root: Path, **flags: Any) -> Iterator[RunContext]:
    """Gives the context of a new run. On exit, it ends every process that was started meanwhile."""
    variables = load_variables(root)
    variables.pop("TMPDIR", None)
    with scratch_folder() as scratch:
        # Playwright and Chromium leave traces and profiles in the temporary folder, above all when they are killed.
        os.environ["TMPDIR"] = str(scratch)
        yield RunContext(
            root, scratch, variables, settings.browser, settings.step_timeout, names=settings.names, **flags
        )
