"""Opening a web app."""

from behave.runner import Context

from onlooker.needs import Need
from onlooker.vocabulary import Vocabulary
from onlooker.world import world
from onlooker_steps.screen.assertions import require_text

given, when, then = Vocabulary("Web app", Need.WEB).decorators()


@given("the web app is open")
def is_open(context: Context) -> None:
    """Opens its address in a browser profile that no other scenario has used."""
    world(context).web.open()


@given("the web app is open at {string}")
def is_open_at(context: Context, path: str) -> None:
    """Opens an address that is relative to the app's own, as a link there would.

    Example: Given the web app is open at "/about.html"
    """
    world(context).web.open(require_text(path))


@given("the chat is in the web app", Need.BOT)
def chat_is_here(context: Context) -> None:
    """Opens the app, and makes the scenario's sentences about the bot and the reply mean its chat."""
    world(context).web.begin_check()
