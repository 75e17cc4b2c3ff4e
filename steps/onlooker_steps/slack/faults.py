"""Steps that inject faults into Slack or the bot. A scenario whose fault never fires does not pass."""

from behave.runner import Context

from onlooker.needs import Need
from onlooker.vocabulary import Vocabulary
from onlooker.world import world
from onlooker_drivers.slack.model.faults import (
    EDITS,
    ClosedMessage,
    DroppedSocket,
    FailedCall,
    RateLimit,
    Redelivery,
    SlowCall,
)
from onlooker_steps.reply.helpers import expect_reply
from onlooker_steps.slack.matchers.conversation import was_acknowledged

given, when, then = Vocabulary("Slack: faults", Need.SLACK).decorators()


@given("Slack rate-limits the bot for {int} second(s) in mid-reply", Need.LOCAL_SLACK | Need.STREAMING)
def rate_limit(context: Context, seconds: int) -> None:
    """From the bot's second write on, Slack refuses that kind of call for this long.

    Example: Given Slack rate-limits the bot for 2 seconds in mid-reply
    """
    world(context).slack.inject(RateLimit(after=1, retry_after=seconds))


@given("Slack takes {float} second(s) over one of the bot's updates", Need.LOCAL_SLACK | Need.STREAMING)
def slow_update(context: Context, seconds: float) -> None:
    """The bot's first update of a message takes effect late, so that later ones may overtake it.

    Example: Given Slack takes 2 seconds over one of the bot's updates
    """
    world(context).slack.inject(SlowCall(methods=EDITS, seconds=seconds))


@given("Slack fails the bot's first attempt to reply", Need.LOCAL_SLACK)
def fail_first_write(context: Context) -> None:
    """The bot's first write meets an internal error, and has no effect."""
    world(context).slack.inject(FailedCall())


@given("Slack fails one of the bot's updates", Need.LOCAL_SLACK | Need.STREAMING)
def fail_update(context: Context) -> None:
    """The bot's first update of a message meets an internal error, and has no effect."""
    world(context).slack.inject(FailedCall(methods=EDITS))


@given("Slack closes the bot's message in mid-reply", Need.LOCAL_SLACK | Need.STREAMING)
def close_message(context: Context) -> None:
    """A stream expires, as Slack's do after five minutes. A bot that edits is told once that it is too late to."""
    world(context).slack.inject(ClosedMessage())


@given("Slack delivers my question twice", Need.LOCAL_SLACK)
def deliver_twice(context: Context) -> None:
    """The next message reaches the bot a second time, as it does when an acknowledgement is lost."""
    world(context).slack.inject(Redelivery())


@given("Slack drops the bot's connection in mid-reply", Need.LOCAL_SLACK | Need.BOT_TO_ITSELF | Need.SOCKET_MODE)
def drop_socket(context: Context) -> None:
    """The bot's socket closes at its first write. With `events_url` there is none, so this is skipped."""
    world(context).slack.inject(DroppedSocket())


@then("the bot acknowledges my question in time", Need.LOCAL_SLACK | Need.CALM)
def acknowledges(context: Context) -> None:
    """The bot tells Slack within 3 seconds that it has the question. Otherwise Slack sends it again."""
    expect_reply(context, was_acknowledged())


@when("the bot is restarted", Need.STARTED_BOT | Need.BOT_TO_ITSELF)
def restart_bot(context: Context) -> None:
    """Asks the bot's process to stop, as a deployment would, and starts it again."""
    world(context).slack.restart_bot(kill=False)


@when("the bot is killed and started again", Need.STARTED_BOT | Need.BOT_TO_ITSELF)
def kill_bot(context: Context) -> None:
    """Ends the bot's process with no warning, as in a crash, and starts it again."""
    world(context).slack.restart_bot(kill=True)
