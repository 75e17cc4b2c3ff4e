"""What a person does with an extension."""

from behave.runner import Context

from onlooker.needs import Need
from onlooker.vocabulary import Vocabulary
from onlooker.world import world
from onlooker_drivers.screen.locations import ScreenLocation

given, when, then = Vocabulary("Using an extension", Need.EXTENSION).decorators()


@given("the page {string} is open")
def page_is_open(context: Context, name: str) -> None:
    """Opens a file from the pages folder, or a web address, in a browser that has just installed the extension.

    Example: Given the page "article.html" is open
    """
    world(context).extension.actions.open_page(name)


@given("the extension is installed")
def is_installed(context: Context) -> None:
    """Installs the extension and opens no page. Any other step would install it too."""
    world(context).extension.install()


@when("I click the extension's toolbar button")
def click_toolbar_button(context: Context) -> None:
    """Clicks the real button while the page under test is in front. Its popup opens, and it may use that tab."""
    world(context).extension.actions.click_toolbar_button()


@given("the chat is in the extension", Need.BOT)
def chat_is_here(context: Context) -> None:
    """Opens its side panel, or else its popup, and makes the sentences about the bot and the reply mean that chat."""
    world(context).chat.use(ScreenLocation())


@when("I close the popup")
def close_popup(context: Context) -> None:
    """Closes the popup, as a click elsewhere would."""
    world(context).extension.actions.close_popup()


@when("I open the extension's options page")
def open_options(context: Context) -> None:
    """Opens it in a new tab. Steps then reach it by ending with: in the options page."""
    world(context).extension.actions.open_options()


@when("I open the extension's side panel")
def open_side_panel(context: Context) -> None:
    """Opens the real side panel beside the page, for an extension whose toolbar button does not."""
    world(context).extension.actions.open_side_panel()


@when("I press the extension's shortcut {string}")
def press_shortcut(context: Context, keys: str) -> None:
    """Presses the keys so that the browser receives them. It fails if the browser has not given them to the extension.

    Example: When I press the extension's shortcut "Alt+Shift+K"
    """
    world(context).extension.actions.press_shortcut(keys)


@when("the browser stops the extension's worker")
def stop_worker(context: Context) -> None:
    """As it does after half a minute of idleness. The worker loses all that it has not stored."""
    world(context).extension.stop_worker()


@when("I call the extension's test hook {string}")
def call_hook(context: Context, name: str) -> None:
    """For a test build: calls that global function in the worker with the id of the page's tab, and waits for it.

    Example: When I call the extension's test hook "handleTestTrigger"
    """
    world(context).extension.call_hook(name)
