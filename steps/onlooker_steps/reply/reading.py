"""Steps about a person who reads a reply on a screen while more of it arrives."""

from behave.runner import Context

from onlooker.needs import Need
from onlooker.vocabulary import Vocabulary
from onlooker.world import world
from onlooker_steps.matchers.reply import reader
from onlooker_steps.reply.helpers import expect_reply
from onlooker_steps.screen.assertions import require_text

given, when, then = Vocabulary("Reading while it arrives", Need.BOT | Need.SCREEN | Need.SCRIPTED_MODEL).decorators()


@when("I scroll up in the reply")
def scroll_up(context: Context) -> None:
    """Turns the mouse's wheel over the chat, while the bot is in the middle of a reply."""
    world(context).chat.reader.scroll_up()


@then("the view stays where I scrolled")
def view_stays(context: Context) -> None:
    """The rest of the reply arrives, and in no frame does the text that I was reading move on the screen."""
    expect_reply(context, reader.keeps_the_view())


@when("I select some words of the reply")
def select_words(context: Context) -> None:
    """Selects its first words, while the bot is in the middle of a reply."""
    world(context).chat.reader.select()


@then("my selection is kept")
def selection_is_kept(context: Context) -> None:
    """The rest of the reply arrives and ends, and the same words stay selected in every frame."""
    expect_reply(context, reader.keeps("selection"))


@when("I start typing {string} to the bot")
def start_typing(context: Context, text: str) -> None:
    """Types into the chat's field without sending, while the bot is in the middle of a reply.

    Example: When I start typing "And what about timeouts?" to the bot
    """
    world(context).chat.reader.start_typing(require_text(text))


@then("my draft is kept")
def draft_is_kept(context: Context) -> None:
    """The rest of the reply arrives and ends, and the chat's field holds what I typed in every frame."""
    expect_reply(context, reader.keeps("draft"))
