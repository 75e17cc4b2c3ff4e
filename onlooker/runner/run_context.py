"""Makes a run's private folder, and cleans up its files and processes afterwards."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from onlooker.settings import Settings, load_variables
from onlooker_drivers.core import process_tree
from onlooker_drivers.core.scenario_context import RunContext


@contextmanager
def open_run(settings: Settings, root: Path, **flags: bool) -> Iterator[RunContext]:
    """Gives the context of a new run. On exit, it ends every process that was started meanwhile."""
    variables = load_variables(root)
    variables.pop("TMPDIR", None)
    mark = process_tree.new_mark()
    process_tree.add_mark(os.environ, mark)
    # A short name, because sockets are made below it.
    with tempfile.TemporaryDirectory(prefix="onl", ignore_cleanup_errors=True) as scratch:
        # Playwright and Chromium leave traces and profiles in the temporary folder, above all when they are killed.
        os.environ["TMPDIR"] = scratch
        try:
            yield RunContext(root, Path(scratch).resolve(), variables, settings.browser, settings.step_timeout, **flags)
        finally:
            process_tree.end_all(mark, grace=0.5)
