"""What a person does on a screen."""

from behave.runner import Context

from onlooker.needs import Need
from onlooker.vocabulary import Vocabulary
from onlooker.world import world
from onlooker_drivers.screen.locations import ScreenLocation
from onlooker_drivers.screen.references import Reference
from onlooker_steps.screen import element_kinds, locations  # noqa: F401  (they define {element} and {where})

given, when, then = Vocabulary("Using a screen", Need.SCREEN).decorators()


@when("I click {element}{where}")
def click(context: Context, name: Reference, location: ScreenLocation) -> None:
    """Clicks the button, link or other thing with that label or text, once it is there and enabled.

    Example: When I click "Settings" in the sidebar
    """
    world(context).screen.click(name, location)


@when("I double-click {element}{where}")
def double_click(context: Context, name: Reference, location: ScreenLocation) -> None:
    """Double-clicks the thing with that label or text.

    Example: When I double-click "Draft title"
    """
    world(context).screen.double_click(name, location)


@when("I right-click {element}{where}")
def right_click(context: Context, name: Reference, location: ScreenLocation) -> None:
    """Right-clicks the thing with that label, or any words that show. A menu that the page draws can then be used.

    Example: When I right-click "Draft title"
    """
    world(context).screen.right_click(name, location)


@when("I hover over {element}{where}")
def hover(context: Context, name: Reference, location: ScreenLocation) -> None:
    """Rests the pointer on the thing with that label, or on any words that show.

    Example: When I hover over "Storage"
    """
    world(context).screen.hover(name, location)


@when("I type {string} into {element}{where}")
def type_into(context: Context, text: str, name: Reference, location: ScreenLocation) -> None:
    """Replaces what the field with that label or placeholder holds.

    Example: When I type "Buy milk" into "Title"
    """
    world(context).screen.type(text, name, location)


@when("I choose {string} from {element}{where}")
def choose(context: Context, option: str, name: Reference, location: ScreenLocation) -> None:
    """Picks from a drop-down list, a list box or a group of radio buttons.

    Example: When I choose "Dark" from "Theme"
    """
    world(context).screen.choose(option, name, location)


@when("I tick {element}{where}")
def tick(context: Context, name: Reference, location: ScreenLocation) -> None:
    """Turns on a tick box, switch or radio button, unless it is on already.

    Example: When I tick "Remember me"
    """
    world(context).screen.set_ticked(name, True, location)


@when("I untick {element}{where}")
def untick(context: Context, name: Reference, location: ScreenLocation) -> None:
    """Turns off a tick box or switch, unless it is off already.

    Example: When I untick "Remember me"
    """
    world(context).screen.set_ticked(name, False, location)


@when("I press {string}{where}")
def press(context: Context, keys: str, location: ScreenLocation) -> None:
    """Presses a key, or keys together as in "Ctrl+K". "Mod" is Command on macOS and Control elsewhere.

    Example: When I press "Escape"
    """
    world(context).screen.press(keys, location)


@when("I select the text {string}{where}")
def select_text(context: Context, text: str, location: ScreenLocation) -> None:
    """Selects those words, as dragging the pointer over them does.

    Example: When I select the text "quick brown fox"
    """
    world(context).screen.select_text(text, location)


@given("I will cancel the next confirmation")
def cancel_next_confirmation(context: Context) -> None:
    """The page's next confirm or prompt box gets Cancel. Without this step every such box gets OK."""
    world(context).screen.monitor.cancel_next_alert = True
