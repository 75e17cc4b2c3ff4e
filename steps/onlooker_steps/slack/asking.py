"""Steps that ask the bot, and that set how its reply is watched."""

import re

from behave.runner import Context

from onlooker.needs import Need
from onlooker.vocabulary import Vocabulary, parameter_type
from onlooker.world import world
from onlooker_drivers.core.errors import SetupError
from onlooker_steps.reply.helpers import above_zero

given, when, then = Vocabulary("Slack: asking", Need.SLACK).decorators()

_NUMBER = r"\d+(?:\.\d+)?"
parameter_type(
    "offsets",
    rf"{_NUMBER}(?:(?:, |,? and ){_NUMBER})*",
    lambda listed: tuple(map(float, re.findall(_NUMBER, listed))),
    "one or more numbers, as in 0.5, 1 and 2",
)


@given("the chat is in Slack", Need.BOT)
def chat_is_in_slack(context: Context) -> None:
    """Makes the scenario's sentences about the bot and the reply mean Slack, even if a screen is open."""
    world(context).bot  # noqa: B018 (starts the bot)


@when("I ask the bot {string} in a direct message", Need.DIRECT_MESSAGES)
def ask_directly(context: Context, question: str) -> None:
    """Writes to the bot in private.

    Example: When I ask the bot "What is the capital of Japan?" in a direct message
    """
    world(context).slack.ask(question, "dm")


@when("I ask the bot {string} in an assistant thread", Need.LOCAL_SLACK | Need.ASSISTANT_THREADS)
def ask_assistant(context: Context, question: str) -> None:
    """Opens a new chat with the app's assistant, lets it greet me, and asks there.

    Example: When I ask the bot "What is the capital of Kenya?" in an assistant thread
    """
    world(context).slack.ask(question, "assistant")


@when("I use the slash command {string}", Need.SLASH_COMMANDS.by_name())
def use_command(context: Context, line: str) -> None:
    """Sends a slash command, and any text after it, in the scenario's channel.

    Example: When I use the slash command "/agent What is the capital of Peru?"
    """
    command, _, text = line.strip().partition(" ")
    if not command.startswith("/"):
        raise SetupError(f'A slash command starts with a slash, as in "/{command}".')
    world(context).slack.run_command(command, text.strip())


@when("I write {string} in the channel without a mention")
def write_in_channel(context: Context, text: str) -> None:
    """Posts an ordinary message in the scenario's channel.

    Example: When I write "Lunch is here, everybody." in the channel without a mention
    """
    world(context).slack.ask(text, "message")


@given("the model would mention me", Need.SCRIPTED_MODEL)
def would_mention_me(context: Context) -> None:
    """Adds a line with my user id, in Slack's form for a mention, to the next answer."""
    slack = world(context).slack
    slack.plan.add(f"Over to you, <@{slack.workspace.me()}>.")


@given("screenshots are taken {offsets} second(s) after asking")
def take_screenshots(context: Context, offsets: tuple[float, ...]) -> None:
    """Adds pictures of the thread at these moments to the report. It comes before the question.

    Example: Given screenshots are taken 1 and 2.5 seconds after asking
    """
    world(context).slack.workspace.screenshot_offsets = offsets


@given("the reply is sampled every {float} second(s)")
def sample_every(context: Context, seconds: float) -> None:
    """Sets how often live Slack is read, and comes before the question. Locally every version is recorded anyway.

    Example: Given the reply is sampled every 0.5 seconds
    """
    world(context).slack.workspace.sample_interval = above_zero(seconds)
