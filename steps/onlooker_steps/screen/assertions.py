"""Assertions that wait, for the steps of every screen target."""

from collections.abc import Callable
from typing import TypeVar

from hamcrest import assert_that

from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.screen.snapshot import plain_text
from onlooker_drivers.screen.waiter import Waiter
from onlooker_steps.matchers.check import Check

T = TypeVar("T")


def assert_soon(waiter: Waiter, look: Callable[[], T], check: Check[T]) -> None:
    assert_that(waiter.until(look, check.matches), check)


def assert_at_rest(waiter: Waiter, look: Callable[[], T], check: Check[T], *, absence: bool = False) -> None:
    assert_that(waiter.until_at_rest(look, check.matches, absence=absence), check)


def require_text(text: str) -> str:
    if not plain_text(text):
        raise SetupError("There is nothing between the quotes, so there is nothing to look for.")
    return text
