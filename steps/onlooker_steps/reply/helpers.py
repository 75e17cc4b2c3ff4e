"""Helpers of the steps about a reply: applying a matcher."""

from dataclasses import replace
from typing import Any, TypeVar

from behave.runner import Context
from hamcrest import assert_that

from onlooker.world import world
from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.reply.findings import blamed
from onlooker_steps.matchers.check import Check

T = TypeVar("T")


def expect(context: Context, observation: T, check: Check[T], without: str = "") -> None:
    """As `assert_that`, but the report also shows the version that broke. `without` is what the bot may lack."""
    if (fault := check.find_fault(observation)) is not None:
        world(context).bot.broken_frame = blamed(fault)
        hint = f"\n{world(context).bot.hint(without)}".rstrip() if without else ""
        assert_that(observation, Check(str(check), lambda _: f"{fault}{hint}"))


def expect_reply(context: Context, check: Check[Any], without: str = "") -> None:
    """Waits for the latest reply to finish, and judges it."""
    expect(context, world(context).bot.finished_reply(), check, without)


def expect_every_version(context: Context, check: Check[Any]) -> None:
    """As `expect_reply`, for a check that a gap in sampling leaves unproven."""
    expect_reply(context, check)
    bot = world(context).bot
    bot.require_every_version(bot.finished_reply())


def expect_timing(context: Context, check: Check[Any]) -> None:
    """As `expect_reply`, for a check of time. It is unproven if it holds only with the gaps in sampling left out."""
    expect_reply(context, check)
    bot = world(context).bot
    reply = bot.finished_reply()
    if reply.gaps and check.find_fault(replace(reply, gaps=())) is not None:
        bot.require_every_version(reply, timing=True)


def above_zero(seconds: float) -> float:
    if seconds <= 0:
        raise SetupError("The number of seconds has to be above 0.")
    return seconds
