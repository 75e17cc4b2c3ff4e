"""Native menus and native dialogs. A scenario with these is skipped where the app's runtime has no way in."""

from behave.runner import Context

from onlooker.needs import Need
from onlooker.vocabulary import Vocabulary, parameter_type
from onlooker.world import world
from onlooker_drivers.core.errors import ProductFault
from onlooker_drivers.desktop.folders import AppFolder
from onlooker_drivers.screen import search
from onlooker_drivers.screen.locations import ScreenLocation
from onlooker_steps.desktop import matchers
from onlooker_steps.screen.assertions import assert_absent, assert_soon, require_text
from onlooker_steps.screen.matchers import include_one_saying

given, when, then = Vocabulary("Desktop app: menu and native dialogs", Need.DESKTOP | Need.MAIN_PROCESS).decorators()

_MENU_ITEM = search.with_role("menu item", "menuitem", "menuitemradio", "menuitemcheckbox")

parameter_type("state", "enabled|disabled|ticked|not ticked", str.lower, "enabled, disabled, ticked or not ticked")


@when("I choose {string} from the application menu")
def choose_from_menu(context: Context, name: str) -> None:
    """Chooses an item by its path, or by its label alone if no other has it.

    Example: When I choose "File > Export" from the application menu
    """
    world(context).desktop.menus.choose("application", name)


@when("I choose {string} from the context menu")
def choose_from_context_menu(context: Context, name: str) -> None:
    """Chooses from the menu that the last action opened: a native one, or one that the page draws with a menu's roles.

    Example: When I choose "Rename" from the context menu
    """
    desktop, screen = world(context).desktop, world(context).screen

    labels = [label.strip() for label in name.split(">")]

    def is_drawn() -> bool:
        if not desktop.open().main_if_open:
            return False
        return not isinstance(search.find(screen.snapshot(ScreenLocation()), labels[0], _MENU_ITEM), str)

    if not desktop.menus.choose("context", name, unless=is_drawn):
        for label in labels:
            screen.click(label, ScreenLocation(), _MENU_ITEM)


@when("I choose {string} from the tray menu")
def choose_from_tray_menu(context: Context, name: str) -> None:
    """Chooses from the menu of the app's icon in the tray, also while it shows no window.

    Example: When I choose "Pause" from the tray menu
    """
    world(context).desktop.menus.choose("tray", name)


@then("{string} is {state} in the application menu")
def menu_item_is(context: Context, name: str, state: str) -> None:
    """The menu has that item, in that state.

    Example: Then "File > Export" is disabled in the application menu
    """
    desktop, check = world(context).desktop, matchers.has_item(name, state)
    if state in ("disabled", "not ticked"):
        assert_absent(desktop.waiter, desktop.menus.read, check)
    else:
        assert_soon(desktop.waiter, desktop.menus.read, check)


@given("I will pick {string} from the app's {folder} folder in the open dialog")
def will_open(context: Context, name: str, folder: AppFolder) -> None:
    """Answers the next open dialog, a file field's too, with a file or a folder. A dialog with no answer is cancelled.

    Example: Given I will pick "list.txt" from the app's Documents folder in the open dialog
    """
    desktop = world(context).desktop
    path = desktop.app_home.path(folder, name)
    if not path.exists():
        raise ProductFault(f'There is no "{name}" to pick in the app\'s {folder.value} folder.')
    desktop.arrange("answer", "open", str(path))


@given("I will save as {string} in the app's {folder} folder in the save dialog")
def will_save(context: Context, name: str, folder: AppFolder) -> None:
    """Answers the next save dialog, a download's too. A dialog with no answer is cancelled.

    Example: Given I will save as "notes.txt" in the app's Documents folder in the save dialog
    """
    desktop = world(context).desktop
    desktop.arrange("answer", "save", str(desktop.app_home.path(folder, name)))


@given("I will answer {string} in the message dialog")
def will_answer(context: Context, button: str) -> None:
    """Presses that button in the next native message dialog. A dialog with no answer is dismissed.

    Example: Given I will answer "Delete" in the message dialog
    """
    world(context).desktop.arrange("answer", "message", button)


@then("a message dialog said {string}")
def message_dialog_said(context: Context, text: str) -> None:
    """One of the app's native message or error dialogs held those words. An error box that no step expects fails.

    Example: Then a message dialog said "Delete all notes?"
    """
    desktop, check = world(context).desktop, include_one_saying(require_text(text), "a message dialog")
    desktop.expect_messages(lambda words: check.matches((words,)))
    assert_soon(desktop.waiter, desktop.messages, check)
