"""Every use of a private name of behave. tests/core/test_internals.py fails when one of them changes."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from inspect import currentframe

from behave.formatter._registry import make_formatters, select_formatter_class
from behave.model import Scenario, Step
from behave.runner import Context, Runner

__all__ = [
    "example_of",
    "failed_sub_step",
    "make_formatters",
    "run_remaining_cleanups",
    "runner_loading_hooks",
    "runner_of",
    "scenario_attributes",
    "select_formatter_class",
    "undo_autoretry",
]


def example_of(scenario: Scenario) -> dict[str, str]:
    """The values of an outline's row, by column. Empty for a plain scenario."""
    return dict(scenario._row.items()) if scenario._row else {}


def runner_of(context: Context) -> object:
    return context._runner


def runner_loading_hooks() -> object | None:
    """The runner that is executing environment.py at this moment, if any."""
    frames = (frame for frame, _ in traceback.walk_stack(currentframe()) if frame.f_code is Runner.load_hooks.__code__)
    return next((frame.f_locals["self"] for frame in frames), None)


def run_remaining_cleanups(context: Context) -> None:
    """Runs what `context.add_cleanup` registered outside any feature."""
    context._do_remaining_cleanups()


@contextmanager
def scenario_attributes(context: Context, scenario: Scenario, **attributes: object) -> Iterator[None]:
    """Sets attributes of the context, and the outline row that behave sets only when it runs a whole outline.

    Afterwards it restores the row, which `reset` clears, and drops the layers that an interrupted run left behind.
    """
    row, depth = scenario._row, len(context._stack)
    for name, value in {**attributes, "active_outline": row}.items():
        context._set_root_attribute(name, value)
    try:
        yield
    finally:
        scenario._row = row
        del context._stack[:-depth]


def failed_sub_step(error: BaseException) -> Step | None:
    """The step that did not pass, if this is the AssertionError that `context.execute_steps` raises for it."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    if isinstance(error, AssertionError) and frames and frames[-1].f_code is Context.execute_steps.__code__:
        return frames[-1].f_locals["step"]
    return None


def undo_autoretry(scenario: Scenario) -> None:
    """Unwraps `scenario.run`, if `patch_scenario_with_autoretry` wrapped it."""
    while getattr(scenario.run, "func", scenario).__module__ == "behave.contrib.scenario_autoretry":
        scenario.run = scenario.run.args[0]
