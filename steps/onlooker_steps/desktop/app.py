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


@when("I restart the desktop app")
def restart(context: Context) -> None:
    """Quits the app and starts it again with the same folders, to show what it remembers."""
    world(context).desktop.restart()


@when("I close the {string} window")
def close_window(context: Context, title: str) -> None:
    """Closes the window with that title. In a title, `*` stands for any text.

    Example: When I close the "About Notes" window
    """
    world(context).desktop.close_window(title)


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
    assert_absent(desktop.waiter, desktop.windows, matchers.lack_window(title), seconds)


@then("the desktop app has quit")
def app_has_quit(context: Context) -> None:
    """The app has ended by itself, and not by a crash."""
    assert_that(world(context).desktop.exit_code(), matchers.is_clean_exit())
