"""Steps about threads, follow-ups, interruptions and silence."""

from behave.runner import Context

from onlooker.needs import Need
from onlooker.vocabulary import Vocabulary
from onlooker.world import world
from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.scripted_model.long_answers import prose, result_of, sum_for
from onlooker_drivers.slack.model.actions import AddPreview, EditMessage, PostAsOtherBot
from onlooker_steps.matchers.reply import content
from onlooker_steps.reply.helpers import expect, expect_reply
from onlooker_steps.slack.matchers import cards, conversation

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


@when("I interrupt with {string}", Need.SCRIPTED_MODEL | Need.FOLLOW_UPS | Need.INTERRUPTIONS)
def interrupt(context: Context, text: str) -> None:
    """Writes in the thread, with no mention, while the bot is in the middle of a reply.

    Example: When I interrupt with "Never mind. What is the capital of Norway?"
    """
    world(context).slack.interrupt(text)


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


@then("the reply takes {int} message(s)")
def reply_takes(context: Context, count: int) -> None:
    """The answer is in exactly so many messages. Notes of progress and deleted messages do not count.

    Example: And the reply takes 1 message
    """
    expect_reply(context, content.has_messages(count))


@then("the reply takes at least {int} message(s)")
def reply_takes_at_least(context: Context, count: int) -> None:
    """The answer is spread over so many messages, or more.

    Example: And the reply takes at least 2 messages
    """
    expect_reply(context, content.has_messages(count, or_more=True))


@then("each code block lands whole in one message", Need.SCRIPTED_MODEL)
def code_lands_whole(context: Context) -> None:
    """None of the model's code blocks is cut where one message ends and the next begins."""
    expect_reply(context, content.keeps_code_intact(in_one_message=True))


@then("the reply mentions me")
def reply_mentions_me(context: Context) -> None:
    """The reply has a real mention, which notifies me, and not just my name or id as text."""
    expect_reply(context, cards.mentions_the_asker())
