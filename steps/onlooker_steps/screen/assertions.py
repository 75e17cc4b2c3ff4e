"""Assertions that wait, for the steps of every screen target."""

from collections.abc import Callable
from typing import TypeVar

from hamcrest import assert_that

from onlooker.vocabulary import parameter_type
from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.screen.snapshot import plain_text
from onlooker_drivers.screen.waiter import Waiter
from onlooker_steps.matchers.check import Check

T = TypeVar("T")

parameter_type(
    "for_seconds",
    r"(?: for (?:\d+(?:\.\d+)?|\.\d+) seconds?)?",
    lambda ending: float(ending.split()[1]) if ending else 0,
    "optional: for 30 seconds, to watch for at least that long",
)


def assert_soon(waiter: Waiter, look: Callable[[], T], check: Check[T]) -> None:
    assert_that(waiter.until(look, check.matches), check)


def assert_at_rest(waiter: Waiter, look: Callable[[], T], check: Check[T]) -> None:
    assert_that(waiter.until_at_rest(look, check.matches), check)


def assert_steady(waiter: Waiter, look: Callable[[], T], check: Check[T]) -> None:
    """For a look that a transition may pass through, and that a timer may rightly end."""
    steady = waiter.until_at_rest(look, check.matches, with_timers=False, is_changing=lambda before, now: before != now)
    assert_that(steady, check)


def assert_absent(waiter: Waiter, look: Callable[[], T], check: Check[T], seconds: float = 0) -> None:
    """For what no page shows. It holds until the product is at rest, and again before the next action."""
    assert_that(waiter.until_at_rest(look, check.matches, absence=True, seconds=seconds), check)
    waiter.keep_in_force(str(check), lambda: check.find_fault(look()))


def require_text(text: str) -> str:
    if not plain_text(text):
        raise SetupError("There is nothing between the quotes, so there is nothing to look for.")
    return text
