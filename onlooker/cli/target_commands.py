"""The subcommands that targets bring."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from typer import Typer

from onlooker.report.stdout import redact_standard_streams
from onlooker.targets import TARGETS
from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.core.scenario_context import RunContext
from onlooker_drivers.target.interface import S, Target


def add_target_commands(app: Typer) -> None:
    for target in TARGETS:
        if commands := target.commands(partial(_open_project, target)):
            app.add_typer(commands, name=target.name)


@contextmanager
def _open_project(target: Target[S, Any], exit_code_on_signal: int) -> Iterator[tuple[S, RunContext]]:
    """The target's settings and a run, which leaves nothing running after Ctrl-C or SIGTERM."""
    from onlooker.runner.children import STOP_SIGNALS
    from onlooker.runner.run_context import open_run
    from onlooker.settings import load_settings

    redact_standard_streams()
    settings, root = load_settings(Path.cwd())
    if (section := settings.section(target)) is None:
        raise SetupError(f"The settings in {root} have no [{target.name}] section. Add one.")

    def stop(*_: object) -> None:
        for number in STOP_SIGNALS:
            signal.signal(number, signal.SIG_IGN)
        sys.exit(exit_code_on_signal)

    for number in STOP_SIGNALS:
        signal.signal(number, stop)
    with open_run(settings, root) as run:
        yield section, run
