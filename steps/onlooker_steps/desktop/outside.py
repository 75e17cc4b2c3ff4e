"""What a desktop app does outside its windows: links that it opens, notifications and the clipboard."""

from behave.runner import Context

from onlooker.needs import Need
from onlooker.vocabulary import Vocabulary
from onlooker.world import world
from onlooker_steps.desktop import matchers
from onlooker_steps.screen.assertions import assert_soon, require_text
from onlooker_steps.screen.matchers import include_one_saying

given, when, then = Vocabulary("Desktop app: outside its windows", Need.DESKTOP).decorators()


@then("the app opened {string} outside itself", needs=Need.MAIN_PROCESS)
def opened_outside(context: Context, what: str) -> None:
    """The app asked the system to open that whole address, or that file or folder. `*` stands for any text.

    Example: Then the app opened "https://example.org/help" outside itself
    """
    desktop = world(context).desktop
    assert_soon(desktop.waiter, desktop.opened_outside, matchers.include_opened(require_text(what)))


@then("a notification said {string}", needs=Need.MAIN_PROCESS)
def notification_said(context: Context, text: str) -> None:
    """The title or body of a notification, from the main process or a page, held those words.

    Example: Then a notification said "Saved"
    """
    desktop, check = world(context).desktop, include_one_saying(require_text(text), "a notification")
    assert_soon(desktop.waiter, desktop.notifications, check)


@then("the clipboard holds {string}", needs=Need.PRIVATE_DISPLAY)
def clipboard_holds(context: Context, text: str) -> None:
    """The clipboard's whole text is that. It is skipped where the app would share your own clipboard.

    Example: Then the clipboard holds "ABC-123"
    """
    desktop = world(context).desktop
    assert_soon(desktop.waiter, desktop.clipboard, matchers.is_clipboard_with(text))
