"""What the extension's checks share."""

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from behave.runner import Context
from hamcrest import assert_that

from onlooker.world import world
from onlooker_steps.matchers.check import Check

if TYPE_CHECKING:
    from onlooker_drivers.extension.driver import ExtensionDriver

T = TypeVar("T")


def extension(context: Context) -> "ExtensionDriver":
    return world(context).extension


def soon(context: Context, look: Callable[[], T], check: Check[T]) -> None:
    assert_that(extension(context).soon(look, check.matches), check)


def at_rest(context: Context, look: Callable[[], T], check: Check[T]) -> None:
    assert_that(extension(context).at_rest(look, check.matches), check)
