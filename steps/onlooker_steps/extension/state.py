"""An extension's badge, storage, tabs and files."""

import json

from behave.runner import Context
from hamcrest import assert_that

from onlooker.needs import Need
from onlooker.vocabulary import QUOTED, Vocabulary, parameter_type, unquote
from onlooker.world import world
from onlooker_drivers.core.errors import SetupError
from onlooker_steps.extension import matchers
from onlooker_steps.screen.assertions import assert_absent, assert_at_rest, assert_soon, require_text

given, when, then = Vocabulary("An extension's state", Need.EXTENSION).decorators()


def _value(written: str) -> object:
    if written[0] in "\"'“„”‘":
        return unquote(written)
    try:
        return json.loads(written)
    except ValueError as error:
        raise SetupError(f"{written} is not valid JSON: {error}.") from None


parameter_type(
    "stored_value",
    rf"{QUOTED}|-?\d+(?:\.\d+)?|true|false|null|\[.*\]|\{{.*\}}",
    str,
    "text in quotes, a number, true, false, or a JSON list or object",
)
parameter_type(
    "storage_area",
    "(?: in (?:local|sync|session) storage)?",
    lambda words: words.lower().split()[1] if words else "local",
    "optional: in sync storage, in session storage; otherwise local storage",
)


@given("the extension has stored {stored_value} as {string}{storage_area}")
def has_stored(context: Context, written: str, key: str, area: str) -> None:
    """Puts a value in the extension's storage, as if from an earlier day.

    Example: Given the extension has stored "critical" as "lowestSeverity"
    """
    world(context).extension.store(area, key, _value(written))


@then("the extension remembers {stored_value} as {string}{storage_area}")
def remembers(context: Context, written: str, key: str, area: str) -> None:
    """Its storage holds exactly that value under that key.

    Example: Then the extension remembers 1 as "articlesChecked"
    """
    extension = world(context).extension
    assert_soon(extension.begin_check(), extension.storage, matchers.holds(area, key, _value(written)))


@then("the extension remembers nothing as {string}{for_seconds}")
def remembers_nothing(context: Context, key: str, seconds: float) -> None:
    """Once the extension is at rest, that key is in none of its local, sync and session storage.

    Example: Then the extension remembers nothing as "articlesChecked"
    """
    extension = world(context).extension
    assert_absent(extension.begin_check(), extension.storage, matchers.lacks(key), seconds)


@then("the badge shows {string}")
def badge_shows(context: Context, text: str) -> None:
    """The toolbar button bears exactly that text for the page under test.

    Example: Then the badge shows "3"
    """
    extension = world(context).extension
    assert_soon(extension.begin_check(), extension.badge, matchers.badge_shows(require_text(text)))


@then("the badge is empty")
def badge_is_empty(context: Context) -> None:
    """Once the extension is at rest, the toolbar button bears no text for the page under test."""
    extension = world(context).extension
    assert_at_rest(extension.begin_check(), extension.badge, matchers.badge_shows(""))


@then("the production build has no trace of {string}")
def no_trace(context: Context, name: str) -> None:
    """No script, page or JSON file of the build that ships holds that text, such as a test hook's name.

    Example: Then the production build has no trace of "handleTestTrigger"
    """
    assert_that(world(context).extension.mentions_in_production(name), matchers.are_absent(name))
