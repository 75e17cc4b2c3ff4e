"""Steps that check how the reply arrives."""

from behave.runner import Context

from onlooker.needs import Need
from onlooker.vocabulary import Vocabulary
from onlooker_steps.matchers.reply import streaming
from onlooker_steps.reply.helpers import expect_every_version, expect_timing

given, when, then = Vocabulary("How the reply streams", Need.BOT).decorators()


@then("code fences stay balanced")
def fences_stay_balanced(context: Context) -> None:
    """No version of the reply that a reader could see leaves a code block open. A reply with no code fails."""
    expect_every_version(context, streaming.keeps_fences_balanced())


@then("the first words appear within {float} second(s)", Need.CALM)
def first_words_appear(context: Context, seconds: float) -> None:
    """Counts from my question to the first words of the answer. A status or a placeholder is not the answer.

    Example: Then the first words appear within 10 seconds
    """
    expect_timing(context, streaming.starts_within(seconds))


@then("the reply never stalls for more than {float} second(s)", Need.CALM | Need.STREAMING)
def never_stalls(context: Context, seconds: float) -> None:
    """From its first words to its last, the answer keeps growing. One that comes in a single piece fails.

    Example: And the reply never stalls for more than 5 seconds
    """
    expect_timing(context, streaming.never_stalls_for(seconds))


@then("the reply never jumps by more than {int} characters", Need.CALM | Need.LOCAL_SLACK | Need.STREAMING)
def never_jumps(context: Context, characters: int) -> None:
    """No single update adds more than this to the answer.

    Example: Then the reply never jumps by more than 1,500 characters
    """
    expect_every_version(context, streaming.never_jumps_by(characters))


@then("the reply never loses text")
def never_loses_text(context: Context) -> None:
    """No update takes back words that a reader has seen, even for a moment. They may move to the next message."""
    expect_every_version(context, streaming.never_loses_text())


@then(
    "the reply is never more than {float} second(s) behind the model", Need.CALM | Need.SCRIPTED_MODEL | Need.STREAMING
)
def keeps_up(context: Context, seconds: float) -> None:
    """Counts from when the model sent some words to when they showed. A page that freezes on a long answer fails.

    Example: Then the reply is never more than 5 seconds behind the model
    """
    expect_timing(context, streaming.lags_at_most(seconds))
