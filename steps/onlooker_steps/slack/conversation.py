"""Steps about threads, follow-ups, interruptions and silence."""

from behave.runner import Context

from onlooker.needs import Need
from onlooker.vocabulary import Vocabulary
from onlooker.world import world
from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.scripted_model.long_answers import LONG_QUESTION, prose, result_of, sum_for
from onlooker_drivers.slack.model.actions import AddPreview, EditMessage, PostAsOtherBot
from onlooker_steps.matchers.reply import interruption
from onlooker_steps.slack.helpers import expect, expect_reply
from onlooker_steps.slack.matchers import conversation

given, when, then = Vocabulary("Slack: conversation", Need.SLACK).decorators()

_MOST_PEOPLE = 20


@then("the reply is in the thread", Need.THREADS)
def reply_is_in_thread(context: Context) -> None:
    """Every message of the answer is in the thread of my question."""
    expect_reply(context, conversation.is_in_the_thread(), "threads")


@then("the reply is outside any thread")
def reply_is_at_top_level(context: Context) -> None:
    """Every message of the answer is at the top level of the channel or direct message in which I asked."""
    expect_reply(context, conversation.is_at_top_level())


@then("the bot stays silent")
def stays_silent(context: Context) -> None:
    """The bot writes nothing in answer to what happened last, for as long as the `quiet_time` setting says."""
    slack = world(context).slack
    reply = slack.reply_within_quiet_time()
    expect(context, reply, conversation.is_silent())
    slack.require_every_version(reply)


@when("I follow up with {string}", Need.FOLLOW_UPS)
def follow_up(context: Context, text: str) -> None:
    """Waits for the reply, then writes in its thread with no mention.

    Example: And I follow up with "What is my cat called?"
    """
    world(context).slack.follow_up(text)


@then("the earlier reply is unchanged")
def earlier_reply_is_unchanged(context: Context) -> None:
    """Answering my latest message neither overwrote nor deleted the answer before it."""
    expect(context, world(context).slack.earlier_reply(), interruption.is_unchanged())


@when("{int} people ask the bot a question at the same time", Need.LOCAL_SLACK | Need.MENTIONS)
def people_ask(context: Context, people: int) -> None:
    """Each of them mentions the bot with a sum of their own, so that every answer can be told from the others.

    Example: When 5 people ask the bot a question at the same time
    """
    if not 2 <= people <= _MOST_PEOPLE:
        raise SetupError(f"From 2 to {_MOST_PEOPLE} people can ask at the same time.")
    slack = world(context).slack
    if slack.plan.answer is not None:
        raise SetupError("These people bring their own questions and answers, so the scripted answer would go unused.")
    for number in range(1, people + 1):
        question = sum_for(number)
        slack.ask(question, person=f"Person {number}", default_answer=f"That makes {result_of(question)}. {prose(600)}")


@then("each of them is answered in their own thread", Need.LOCAL_SLACK | Need.THREADS)
def each_is_answered(context: Context) -> None:
    """Each person's answer shows in their thread, and at no moment in anybody else's."""
    slack = world(context).slack
    replies = [reply for reply in slack.all_replies() if reply.prompt.user != slack.workspace.me()]
    if not replies:
        raise SetupError("Nobody else has asked. Start with `When 2 people ask the bot a question at the same time`.")
    expect(context, replies, conversation.answers_each([result_of(reply.prompt.text) for reply in replies]))


@given("the bot is in the middle of a long reply", Need.SCRIPTED_MODEL | Need.MENTIONS | Need.STREAMING)
def ask_and_hold(context: Context) -> None:
    """Asks for a long answer, and waits until some of it shows. The model holds back the second half meanwhile."""
    world(context).slack.ask_and_hold(LONG_QUESTION)


@when("I interrupt with {string}", Need.SCRIPTED_MODEL | Need.FOLLOW_UPS | Need.INTERRUPTIONS)
def interrupt(context: Context, text: str) -> None:
    """Writes in the thread, with no mention, while the bot is in the middle of a reply.

    Example: When I interrupt with "Never mind. What is the capital of Norway?"
    """
    world(context).slack.interrupt(text)


@when("I press the stop button", Need.SCRIPTED_MODEL | Need.LOCAL_SLACK | Need.STOP_BUTTON)
def press_stop(context: Context) -> None:
    """Presses the button that Slack shows while the bot is in the middle of a reply."""
    world(context).slack.press_stop()


@then("the unfinished reply goes no further", Need.SCRIPTED_MODEL)
def goes_no_further(context: Context) -> None:
    """The reply that I interrupted or stopped shows nothing more of its answer, and the bot hangs up on the model."""
    reply = world(context).slack.unfinished_reply()
    was_stopped = any(each.kind == "stopped" for each in reply.actions)
    expect(context, reply, interruption.goes_no_further(), "stop-button" if was_stopped else "interruptions")
    world(context).slack.require_every_version(reply)


@then("the unfinished reply says that it was cut short")
def says_it_was_cut_short(context: Context) -> None:
    """The reply that could not be completed says so, with a word such as "interrupted", "stopped" or "sorry"."""
    reply = world(context).slack.unfinished_reply()
    expect(context, reply, interruption.says_it_was_cut_short(met_refusal=bool(reply.refusals)))


@when("I edit my question to {string}", Need.EDITS)
def edit_question(context: Context, text: str) -> None:
    """Waits for the reply, then edits the message that I asked with. A mention in it stays.

    Example: When I edit my question to "What is the capital of Chile, please?"
    """
    world(context).slack.act_on_question(EditMessage(text))


@when("Slack adds a preview to my question", Need.LOCAL_SLACK)
def add_preview(context: Context) -> None:
    """Waits for the reply, then tells the bot that my message changed, though its text did not."""
    world(context).slack.act_on_question(AddPreview())


@when("another bot writes {string} in the thread", Need.LOCAL_SLACK)
def other_bot_writes(context: Context, text: str) -> None:
    """Waits for the reply, then has a different app post in the same thread.

    Example: When another bot writes "Build 512 has passed. Anything else?" in the thread
    """
    world(context).slack.act_on_question(PostAsOtherBot(text))
