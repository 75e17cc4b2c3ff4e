"""Steps that check what the reply says."""

import re

from behave.runner import Context

from onlooker.needs import Need
from onlooker.vocabulary import Vocabulary
from onlooker.world import world
from onlooker_drivers.core.errors import SetupError
from onlooker_steps.matchers.reply import content
from onlooker_steps.matchers.reply.breakage import looks_unbroken
from onlooker_steps.reply.helpers import expect, expect_every_version, expect_reply

given, when, then = Vocabulary("What the reply says", Need.BOT).decorators()


@then("nothing looks broken")
def nothing_looks_broken(context: Context) -> None:
    """Runs every check that needs no expected text on each reply of the scenario, and lists all that it finds."""
    bot = world(context).bot
    replies = bot.all_replies()
    expect(context, replies, looks_unbroken(bot.settings.ignore))
    bot.require_every_version(*replies)


@then("the reply contains {string}")
def reply_contains(context: Context, text: str) -> None:
    """The finished reply shows this text. Case counts; formatting, line breaks and kinds of quote do not.

    Example: Then the reply contains "Paris"
    """
    expect_reply(context, content.contains(text))


@then("the reply does not contain {string}")
def reply_lacks(context: Context, text: str) -> None:
    """The bot answers, and no version of its reply shows this text.

    Example: And the reply does not contain "Sydney"
    """
    expect_every_version(context, content.lacks(text))


@then("the reply is {string}")
def reply_is(context: Context, text: str) -> None:
    """The finished reply shows this text and nothing else, buttons aside.

    Example: Then the reply is "Rome"
    """
    expect_reply(context, content.is_exactly(text))


@then("the reply matches {string}")
def reply_matches(context: Context, pattern: str) -> None:
    r"""Some part of the finished reply fits this regular expression.

    Example: Then the reply matches "\b19\d\d\b"
    """
    try:
        compiled = re.compile(pattern, re.MULTILINE)
    except re.error as error:
        raise SetupError(f'"{pattern}" is not a regular expression: {error}.') from None
    expect_reply(context, content.matches(compiled))


@then("the reply is at least {int} character(s) long")
def reply_is_long(context: Context, characters: int) -> None:
    """Counts what the finished reply shows, over all of its messages.

    Example: Then the reply is at least 1,000 characters long
    """
    expect_reply(context, content.has_length_of_at_least(characters))


@then("the whole answer arrives, once", Need.SCRIPTED_MODEL)
def whole_answer_arrives(context: Context) -> None:
    """Every word of the model's answer shows, in order, and no part of it shows twice. The bot may add its own."""
    expect_reply(context, content.holds_the_whole_answer_once())


@then("the code arrives unchanged", Need.SCRIPTED_MODEL)
def code_arrives_unchanged(context: Context) -> None:
    """Every line of the model's code shows as code, with its indentation, even if it takes several messages."""
    expect_reply(context, content.keeps_code_intact(in_one_message=False))
