"""Steps that ask the bot, wherever it is."""

from typing import TYPE_CHECKING

from behave.runner import Context

from onlooker.needs import Need
from onlooker.vocabulary import Vocabulary
from onlooker.world import world
from onlooker_drivers.screen.locations import ScreenLocation
from onlooker_drivers.scripted_model.long_answers import LONG_QUESTION, long_answer
from onlooker_steps.reply.helpers import above_zero
from onlooker_steps.screen import locations  # noqa: F401 (defines {where})
from onlooker_steps.step_data import doc_string

if TYPE_CHECKING:
    from onlooker_drivers.reply.bot import Bot

given, when, then = Vocabulary("Asking a bot", Need.BOT).decorators()


@given("a long streaming reply{where}", Need.MENTIONS)
def long_streaming_reply(context: Context, where: ScreenLocation) -> None:
    """Asks the bot for a long answer with code in it. If the bot uses the scripted model, that is what it says.

    Example: Given a long streaming reply
    """
    _bot(context, where).ask(LONG_QUESTION, default_answer=long_answer())


@when("I ask the bot {string}{where}", Need.MENTIONS)
def ask(context: Context, question: str, where: ScreenLocation) -> None:
    """On a screen, types into the chat's field and sends. In Slack, mentions the bot, which starts a new thread.

    Example: When I ask the bot "What is the capital of France?"
    """
    _bot(context, where).ask(question)


@when("I ask the bot{where}", Need.MENTIONS)
def ask_at_length(context: Context, where: ScreenLocation) -> None:
    """Asks the bot, with the text of the doc string below the step.

    Example: When I ask the bot:
    """
    _bot(context, where).ask(doc_string(context))


@given("the bot is in the middle of a long reply{where}", Need.SCRIPTED_MODEL | Need.MENTIONS | Need.STREAMING)
def ask_and_hold(context: Context, where: ScreenLocation) -> None:
    """Asks for a long answer, and waits until some of it shows. The model holds back the second half meanwhile.

    Example: Given the bot is in the middle of a long reply
    """
    _bot(context, where).ask_and_hold(LONG_QUESTION)


@given("the bot is waiting for the model's first words{where}", Need.SCRIPTED_MODEL | Need.SCREEN)
def ask_and_hold_all(context: Context, where: ScreenLocation) -> None:
    """On a screen, asks for a long answer, all of which the model holds back meanwhile.

    Example: Given the bot is waiting for the model's first words
    """
    world(context).chat.use(where)
    world(context).chat.ask_and_hold(LONG_QUESTION, before_any_word=True)


@given("the bot has {float} second(s) to reply")
def allow_time(context: Context, seconds: float) -> None:
    """Replaces the `reply_timeout` setting for this scenario.

    Example: Given the bot has 90 seconds to reply
    """
    world(context).bot.set_reply_timeout(above_zero(seconds))


def _bot(context: Context, where: ScreenLocation) -> "Bot":
    if where != ScreenLocation():
        world(context).chat.use(where)
    return world(context).bot
