"""What a person sees on a screen."""

from behave.runner import Context
from hamcrest import assert_that

from onlooker.needs import Need
from onlooker.vocabulary import Vocabulary
from onlooker.world import world
from onlooker_drivers.screen import notices
from onlooker_drivers.screen.locations import ScreenLocation
from onlooker_drivers.screen.references import ElementKind, Reference
from onlooker_drivers.screen.snapshot import PageSnapshot
from onlooker_steps.matchers.check import Check
from onlooker_steps.screen import matchers
from onlooker_steps.screen.assertions import assert_soon, require_text

given, when, then = Vocabulary("Seeing a screen", Need.SCREEN).decorators()


def _soon(context: Context, location: ScreenLocation, check: Check[PageSnapshot]) -> None:
    assert_that(world(context).screen.snapshot_until(location, check.matches), check)


def _at_rest(context: Context, location: ScreenLocation, check: Check[PageSnapshot]) -> None:
    """For a control's state, which a timer may rightly end."""
    assert_that(world(context).screen.snapshot_at_rest(location, check.matches, with_timers=False), check)


def _absent(
    context: Context, location: ScreenLocation, check: Check[PageSnapshot], kind: str, seconds: float = 0
) -> None:
    """One of that `kind` may come and go if an earlier check has found it."""
    screen = world(context).screen
    was_expected = any(found == kind for found, _ in screen.waiter.expected)
    snapshot = screen.watch_absence(str(check), location, check.find_fault, seconds=seconds, was_expected=was_expected)
    assert_that(snapshot, check)


@then("I see {string}{where}")
def see(context: Context, text: str, location: ScreenLocation) -> None:
    """Those whole words show, in that case. Hidden text does not count, nor does what the scenario typed in a field.

    Example: Then I see "No notes yet"
    """
    screen, check = world(context).screen.look_for(text), matchers.shows(require_text(text), location)
    snapshot = screen.shown_until_a_timer(text, location) or screen.snapshot_until(location, check.matches)
    assert_that(snapshot, check)
    screen.waiter.expected += [("text", words) for words in [text, *notices.lines_with(text, snapshot)]]


@then("I do not see {string}{where}{for_seconds}")
def do_not_see(context: Context, text: str, location: ScreenLocation, seconds: float) -> None:
    """Those words, in any case, go or stay away, from the last action to the next. It fails on a blank page.

    Example: Then I do not see "No notes yet"
    """
    check = matchers.does_not_show(require_text(text), location)
    assert_that(world(context).screen.watch_text_absence(text, location, check.find_fault, seconds), check)


@then("I see {string} {int} time(s){where}")
def see_times(context: Context, text: str, times: int, location: ScreenLocation) -> None:
    """Those words show exactly so often, once the screen is at rest.

    Example: Then I see "Overdue" 2 times
    """
    screen, check = world(context).screen.look_for(text), matchers.shows_times(require_text(text), times, location)
    if times:
        last = screen.shown_until_a_timer(text, location) or screen.snapshot_at_rest(location, check.matches)
        assert_that(screen.shown_until_a_timer(text, location) or last, check)
        screen.waiter.expected.append(("text", text))
    else:
        assert_that(screen.watch_text_absence(text, location, check.find_fault), check)


@then("I see {int} {things}{where}")
def see_count(context: Context, count: int, kind: ElementKind, location: ScreenLocation) -> None:
    """Exactly so many show, once the screen is at rest.

    Example: Then I see 2 list items in the "Notes" region
    """
    check = matchers.shows_count(count, kind, location)
    if count:
        assert_that(world(context).screen.snapshot_at_rest(location, check.matches), check)
        world(context).screen.waiter.expected.append((kind.noun, ""))
    else:
        _absent(context, location, check, kind.noun)


@then("{element} is enabled{where}")
def is_enabled(context: Context, name: Reference, location: ScreenLocation) -> None:
    """The control shows and can be used.

    Example: Then "Add note" is enabled
    """
    _soon(context, location, matchers.has_enabled(name, True, location))


@then("{element} is disabled{where}")
def is_disabled(context: Context, name: Reference, location: ScreenLocation) -> None:
    """The control shows but cannot be used, once the screen is at rest.

    Example: Then "Add note" is disabled
    """
    _at_rest(context, location, matchers.has_enabled(name, False, location))


@then("{element} is ticked{where}")
def is_ticked(context: Context, name: Reference, location: ScreenLocation) -> None:
    """The tick box, switch or radio button is on.

    Example: Then "Remember me" is ticked
    """
    _soon(context, location, matchers.has_ticked(name, True, location))


@then("{element} is not ticked{where}")
def is_not_ticked(context: Context, name: Reference, location: ScreenLocation) -> None:
    """The tick box, switch or radio button shows and is off, once the screen is at rest.

    Example: Then "Remember me" is not ticked
    """
    _at_rest(context, location, matchers.has_ticked(name, False, location))


@then("the {string} field holds {string}{where}")
def field_holds(context: Context, name: str, value: str, location: ScreenLocation) -> None:
    """The field holds exactly that text, or the drop-down list shows that choice.

    Example: Then the "Theme" field holds "Dark"
    """
    _soon(context, location, matchers.has_value(name, value, location))


@then("the {string} field is empty{where}")
def field_is_empty(context: Context, name: str, location: ScreenLocation) -> None:
    """The field shows and holds nothing, once the screen is at rest.

    Example: Then the "Title" field is empty
    """
    _at_rest(context, location, matchers.has_value(name, "", location))


@then("the {string} dialog is open{where}")
def dialog_is_open(context: Context, name: str, location: ScreenLocation) -> None:
    """A dialog with that label or heading shows in the page.

    Example: Then the "Settings" dialog is open
    """
    _soon(context, location, matchers.has_dialog_open(name, location))
    world(context).screen.waiter.expected.append(("dialog", name))


@then("the {string} dialog is closed{where}{for_seconds}")
def dialog_is_closed(context: Context, name: str, location: ScreenLocation, seconds: float) -> None:
    """A dialog with that label or heading goes or stays away, and does not come before the next action.

    Example: Then the "Settings" dialog is closed
    """
    _absent(context, location, matchers.has_dialog_closed(name, location), "dialog", seconds)


@then("an alert said {string}")
def alert_said(context: Context, text: str) -> None:
    """One of the page's own alert, confirm or prompt boxes held those words.

    Example: Then an alert said "Delete everything?"
    """
    screen, check = world(context).screen, matchers.include_one_saying(require_text(text), "an alert")
    assert_soon(screen.waiter, lambda: tuple(screen.monitor.alerts), check)
    screen.waiter.expected += [("text", said) for said in screen.monitor.alerts if check.matches((said,))]
