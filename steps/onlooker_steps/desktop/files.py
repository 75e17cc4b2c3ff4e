"""The files in a desktop app's own folders."""

from collections.abc import Callable

from behave.runner import Context

from onlooker.needs import Need
from onlooker.vocabulary import Vocabulary, parameter_type
from onlooker.world import world
from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.desktop.folders import AppFolder, SavedFile
from onlooker_steps.desktop import matchers
from onlooker_steps.screen.assertions import assert_absent, assert_soon, require_text

given, when, then = Vocabulary("Desktop app: files", Need.DESKTOP).decorators()

_NAMES = [folder.value for folder in AppFolder]
parameter_type(
    "folder", "|".join(_NAMES), lambda name: AppFolder[name.upper()], f"a folder of the app: {', '.join(_NAMES)}"
)


def _file_reader(context: Context, folder: AppFolder, name: str) -> Callable[[], SavedFile]:
    desktop = world(context).desktop
    desktop.open()
    return lambda: desktop.app_home.read(folder, name)


@given("the app's {folder} folder has a file {string} with")
def seed_with_doc_string(context: Context, folder: AppFolder, name: str) -> None:
    '''Writes the doc string to that file. Put it before the app opens, to have the app start with it.

    Example: Given the app's data folder has a file "notes.json" with:
      """
      {"notes": ["Water the plants"]}
      """
    '''
    if context.text is None:
        raise SetupError("This step needs a doc string below it, with what the file holds.")
    world(context).desktop.app_home.write(folder, name, str(context.text))


@given("the app's {folder} folder has a file {string} with {string}")
def seed(context: Context, folder: AppFolder, name: str, text: str) -> None:
    """Writes that text to the file.

    Example: Given the app's Documents folder has a file "list.txt" with "Call Ada"
    """
    world(context).desktop.app_home.write(folder, name, text)


@given("the app's {folder} folder has a copy of {string}")
def seed_with_copy(context: Context, folder: AppFolder, source: str) -> None:
    """Copies in a file of the project, or all that a folder of the project holds.

    Example: Given the app's data folder has a copy of "fixtures/returning-user"
    """
    world(context).desktop.app_home.copy_in(folder, source)


@then("the file {string} in the app's {folder} folder contains {string}")
def file_contains(context: Context, name: str, folder: AppFolder, text: str) -> None:
    """The file is there and holds that text.

    Example: Then the file "notes.json" in the app's data folder contains "Buy milk"
    """
    check = matchers.contains_text(name, require_text(text))
    assert_soon(world(context).desktop.waiter, _file_reader(context, folder, name), check)


@then("the file {string} in the app's {folder} folder does not contain {string}")
def file_does_not_contain(context: Context, name: str, folder: AppFolder, text: str) -> None:
    """The file is there, and is without that text.

    Example: Then the file "notes.json" in the app's data folder does not contain "Water the plants"
    """
    check = matchers.lacks_text(name, require_text(text))
    assert_absent(world(context).desktop.waiter, _file_reader(context, folder, name), check)


@then("the app's {folder} folder has no file {string}")
def no_file(context: Context, folder: AppFolder, name: str) -> None:
    """The file is not there, and is not written before the next action.

    Example: Then the app's Documents folder has no file "notes.txt"
    """
    check = matchers.is_missing(name, folder)
    assert_absent(world(context).desktop.waiter, _file_reader(context, folder, name), check)
