"""A browser's tabs, for web apps and extensions."""

from typing import TYPE_CHECKING

from behave.runner import Context

from onlooker.needs import Need
from onlooker.vocabulary import Vocabulary
from onlooker.world import world
from onlooker_steps.matchers.check import Check, listing
from onlooker_steps.screen.assertions import assert_soon, require_text

if TYPE_CHECKING:
    from onlooker_drivers.extension.driver import ExtensionDriver
    from onlooker_drivers.web.driver import WebDriver

given, when, then = Vocabulary("Tabs, for web apps and extensions", Need.SCREEN).decorators()


def _in_a_browser(context: Context) -> "WebDriver | ExtensionDriver":
    """The web app if the scenario has opened it. An extension needs no step to open it."""
    current = world(context)
    is_web = current.is_in_use("web") or not dict(current.settings)["extension"]
    return current.web if is_web else current.extension


def _include_address(part: str) -> Check[tuple[str, ...]]:
    def fault(tabs: tuple[str, ...]) -> str | None:
        return None if any(part in address for address in tabs) else f"the other tabs are:{listing(tabs)}"

    return Check(f'another tab whose address has "{part}"', fault)


@when("I reload the page")
def reload_page(context: Context) -> None:
    """Loads the page under test again, in the same tab."""
    _in_a_browser(context).reload_page()


@then("another tab is open at {string}")
def another_tab(context: Context, part: str) -> None:
    """A tab besides the page under test has that text in its address.

    Example: Then another tab is open at "options.html"
    """
    driver = _in_a_browser(context)
    assert_soon(driver.begin_check(), driver.other_tabs, _include_address(require_text(part)))
