"""Starting a desktop app, and its windows."""

from behave.runner import Context
from hamcrest import assert_that

from onlooker.needs import Need
from onlooker.vocabulary import Vocabulary
from onlooker.world import world
from onlooker_steps.desktop import matchers
from onlooker_steps.screen.assertions import assert_absent, assert_soon

given, when, then = Vocabulary("Desktop app", Need.DESKTOP).decorators()


@given("the desktop app is open")
def app_is_open(context: Context) -> None:
    """Starts a fresh copy of the app in a home of its own, and waits for its main window."""
    world(context).desktop.open()


@given("the chat is in the desktop app", Need.BOT)
def chat_is_here(context: Context) -> None:
    """Starts the app, and makes the scenario's sentences about the bot and the reply mean its chat."""
    world(context).desktop.open()


@when("I restart the desktop app")
def restart(context: Context) -> None:
    """Quits the app and starts it again with the same folders, to show what it remembers."""
    world(context).desktop.restart()


@when("I start a second copy of the desktop app")
def start_second_copy(context: Context) -> None:
    """Starts the app again while it runs. If the new copy shows a window, later steps act on that copy."""
    world(context).desktop.copies.start_another()


@when("I open the link {string}")
def open_link(context: Context, link: str) -> None:
    """Hands the app a link as the system does when one is clicked elsewhere. If the app is not running, this starts it.

    Example: When I open the link "notes://today"
    """
    world(context).desktop.copies.open_link(link)


@then("only one copy of the desktop app is running")
def one_copy_runs(context: Context) -> None:
    """Any other copy that was started has quit."""
    desktop = world(context).desktop
    assert_soon(desktop.waiter, lambda: len(desktop.copies.running()), matchers.is_one_copy())


@then("the desktop app has relaunched itself")
def app_has_relaunched(context: Context) -> None:
    """The app has ended and started anew by itself, and shows its main window again."""
    assert_that(world(context).desktop.has_relaunched(), matchers.has_relaunched())


@when("I close the {string} window")
def close_window(context: Context, title: str) -> None:
    """Asks the app to close the window with that title, which it may refuse. In a title, `*` stands for any text.

    Example: When I close the "About Notes" window
    """
    world(context).desktop.close_window(title)


@when("I resize the window to {int} by {int}", Need.MAIN_PROCESS)
def resize_main_window(context: Context, width: int, height: int) -> None:
    """Gives the main window that width and height, in pixels. It fails if the app does not allow that size.

    Example: When I resize the window to 400 by 600
    """
    world(context).desktop.resize_window(None, width, height)


@when("I resize the {string} window to {int} by {int}", Need.MAIN_PROCESS)
def resize_window(context: Context, title: str, width: int, height: int) -> None:
    """Resizes the window with that title.

    Example: When I resize the "Draft" window to 500 by 300
    """
    world(context).desktop.resize_window(title, width, height)


@then("the {string} window is open")
def window_is_open(context: Context, title: str) -> None:
    """The app shows a window with that title.

    Example: Then the "About Notes" window is open
    """
    desktop = world(context).desktop
    assert_soon(desktop.waiter, desktop.windows, matchers.include_window(title))


@then("the {string} window is closed{for_seconds}")
def window_is_closed(context: Context, title: str, seconds: float) -> None:
    """The app shows no window with that title, and opens none until it is at rest.

    Example: Then the "About Notes" window is closed
    """
    desktop = world(context).desktop
    desktop.open().may_exit_without_windows = True
    assert_absent(desktop.waiter, desktop.windows, matchers.lack_window(title), seconds)


@then("the desktop app has quit")
def app_has_quit(context: Context) -> None:
    """The app has ended by itself, and not by a crash. Without this step, an app that quits fails the scenario."""
    assert_that(world(context).desktop.exit_code(), matchers.is_clean_exit())
