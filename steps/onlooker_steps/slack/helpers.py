"""Helpers of the Slack steps: applying a matcher."""

from dataclasses import replace
from typing import Any, TypeVar

from behave.runner import Context
from hamcrest import assert_that

from onlooker.world import world
from onlooker_drivers.reply.findings import blamed
from onlooker_drivers.slack.capabilities import without_hint
from onlooker_steps.matchers.check import Check

T = TypeVar("T")


def expect(context: Context, observation: T, check: Check[T], without: str = "") -> None:
    """As `assert_that`, but the report also shows the version that broke. `without` is what the bot may lack."""
    if (fault := check.find_fault(observation)) is not None:
        world(context).slack.broken_frame = blamed(fault)
        hint = f"\n{without_hint(without)}" if without else ""
        assert_that(observation, Check(str(check), lambda _: f"{fault}{hint}"))


def expect_reply(context: Context, check: Check[Any], without: str = "") -> None:
    """Waits for the latest reply to finish, and judges it."""
    expect(context, world(context).slack.finished_reply(), check, without)


def expect_every_version(context: Context, check: Check[Any]) -> None:
    """As `expect_reply`, for a check that a gap in sampling leaves unproven."""
    expect_reply(context, check)
    slack = world(context).slack
    slack.require_every_version(slack.finished_reply())


def expect_timing(context: Context, check: Check[Any]) -> None:
    """As `expect_reply`, for a check of time. It is unproven if it holds only with the gaps in sampling left out."""
    expect_reply(context, check)
    slack = world(context).slack
    reply = slack.finished_reply()
    if reply.gaps and check.find_fault(replace(reply, gaps=())) is not None:
        slack.require_every_version(reply, timing=True)
