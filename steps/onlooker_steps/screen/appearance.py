"""Dark and light mode, colours, and where things are."""

from collections.abc import Callable

from behave.runner import Context

from onlooker.needs import Need
from onlooker.vocabulary import Vocabulary, parameter_type
from onlooker.world import world
from onlooker_drivers.core.scenario_context import ColourScheme
from onlooker_drivers.screen import colours
from onlooker_drivers.screen.locations import ScreenLocation
from onlooker_drivers.screen.references import Reference
from onlooker_steps.screen import appearance_matchers as matchers
from onlooker_steps.screen import element_kinds, locations  # noqa: F401  (they define {element} and {where})
from onlooker_steps.screen.assertions import assert_steady

given, when, then = Vocabulary("Looks", Need.SCREEN).decorators()

parameter_type("mode", "dark|light", str.lower, "dark or light")
parameter_type(
    "colour",
    rf"(?:(?:light|dark) )?(?:{'|'.join(colours.NAMES)}|gray)|light|dark|#[0-9a-f]{{6}}|#[0-9a-f]{{3}}",
    lambda words: words.lower().replace("gray", "grey"),
    f"{', '.join(colours.NAMES)}, perhaps after light or dark; light or dark alone; or a code such as #ff8800",
)
parameter_type(
    "side",
    "above|below|(?:to the )?(?:left|right) of",
    lambda words: f"to the {words.lower().removeprefix('to the ')}" if " " in words else words.lower(),
    "above, below, to the left of or to the right of",
)
parameter_type("in_view", "in view|out of view", lambda words: words.lower() == "in view", "in view or out of view")


def _look(context: Context, name: Reference, location: ScreenLocation, **options: bool) -> Callable[[], matchers.Seen]:
    # Pillow and Playwright are too slow to import for commands that only read the sentences.
    from onlooker_drivers.screen.appearance import appearance_of

    screen = world(context).screen
    return lambda: appearance_of(screen, name, location, **options)


@given("the system is in {mode} mode")
def system_mode(context: Context, mode: ColourScheme) -> None:
    """Sets the system's preference, before the product opens or while it runs. An app's own choice of theme still wins.

    Example: Given the system is in dark mode
    """
    current = world(context)
    current.scenario.system.colour_scheme = mode
    for driver in current.drivers:
        driver.follow_system()


@then("the screen is {mode}{where}")
def screen_is(context: Context, mode: str, location: ScreenLocation) -> None:
    """Most of the window or the part is dark, or light, by its pixels.

    Example: Then the screen is dark
    """
    from onlooker_drivers.screen.appearance import main_colour

    screen = world(context).screen
    assert_steady(
        screen.waiter, lambda: main_colour(screen, location), matchers.has_background(f"what is {location}", mode)
    )


@then("{element} is written in {colour}{where}")
def is_written_in(context: Context, name: Reference, colour: str, location: ScreenLocation) -> None:
    """All the letters of the thing, or of those words, have a colour that people would call so.

    Example: Then "Overdue" is written in red
    """
    check = matchers.is_written_in(f"{name} {location}", colour)
    assert_steady(world(context).screen.waiter, _look(context, name, location, colours=True), check)


@then("{element} has a/an {colour} background{where}")
def has_background(context: Context, name: Reference, colour: str, location: ScreenLocation) -> None:
    """Most of the thing, or of what is behind those words, has that colour, by its pixels.

    Example: Then "Publish" has a blue background
    """
    check = matchers.has_background(f"{name} {location}", colour)
    assert_steady(world(context).screen.waiter, _look(context, name, location, colours=True), check)


@then("{element} is {in_view}{where}")
def is_in_view(context: Context, name: Reference, wanted: bool, location: ScreenLocation) -> None:
    """The thing or the words show without scrolling, or only with it.

    Example: Then "Chapter 9" is in view
    """
    check = matchers.is_in_view(f"{name} {location}", wanted)
    assert_steady(world(context).screen.waiter, _look(context, name, location), check)


@then("{element} is {side} {element}{where}")
def is_placed(context: Context, name: Reference, side: str, other: Reference, location: ScreenLocation) -> None:
    """The one is drawn on that side of the other, as after sorting or dragging.

    Example: Then "Eggs" is above "Tea"
    """
    one, another = _look(context, name, location), _look(context, other, location)
    check = matchers.is_placed(str(name), side, f"{other} {location}")
    assert_steady(world(context).screen.waiter, lambda: (one(), another()), check)
