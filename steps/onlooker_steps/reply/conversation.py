"""Steps about follow-ups, and about replies that are cut short."""

from behave.runner import Context

from onlooker.needs import Need
from onlooker.vocabulary import Vocabulary
from onlooker.world import world
from onlooker_steps.matchers.reply import interruption
from onlooker_steps.reply.helpers import expect

given, when, then = Vocabulary("Following up and stopping", Need.BOT).decorators()


@when("I follow up with {string}", Need.FOLLOW_UPS)
def follow_up(context: Context, text: str) -> None:
    """Waits for the reply, then asks in the same chat. In Slack, that is its thread, with no mention.

    Example: And I follow up with "What is my cat called?"
    """
    world(context).bot.follow_up(text)


@then("the earlier reply is unchanged")
def earlier_reply_is_unchanged(context: Context) -> None:
    """Answering my latest message neither overwrote nor deleted the answer before it."""
    expect(context, world(context).bot.earlier_reply(), interruption.is_unchanged())


@when("I press the stop button", Need.SCRIPTED_MODEL | Need.LOCAL_SLACK | Need.STOP_BUTTON)
def press_stop(context: Context) -> None:
    """Presses the button that shows while the bot is in the middle of a reply."""
    world(context).bot.press_stop()


@then("the unfinished reply goes no further", Need.SCRIPTED_MODEL)
def goes_no_further(context: Context) -> None:
    """The reply that I interrupted or stopped shows nothing more of its answer, and the bot hangs up on the model."""
    reply = world(context).bot.unfinished_reply()
    expect(context, reply, interruption.goes_no_further(), "interruptions")
    world(context).bot.require_every_version(reply)


@then("the unfinished reply says that it was cut short")
def says_it_was_cut_short(context: Context) -> None:
    """The reply that could not be completed says so, with a word such as "interrupted", "stopped" or "sorry"."""
    reply = world(context).bot.unfinished_reply()
    expect(context, reply, interruption.says_it_was_cut_short())
