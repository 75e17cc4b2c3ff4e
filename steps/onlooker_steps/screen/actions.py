"""What a person does on a screen."""

from behave.runner import Context

from onlooker.vocabulary import Vocabulary
from onlooker.world import world
from onlooker_drivers.screen.locations import ScreenLocation
from onlooker_drivers.screen.search import ElementKind

given, when, then = Vocabulary("Using a screen").decorators()


@when("I click {string}{where}")
def click(context: Context, name: str, location: ScreenLocation) -> None:
    """Clicks the button, link or other thing with that label or text, once it is there and enabled.

    Example: When I click "Settings" in the sidebar
    """
    world(context).screen.click(name, location)


@when("I click the {string} {things}{where}")
def click_kind(context: Context, name: str, kind: ElementKind, location: ScreenLocation) -> None:
    """Clicks one kind of thing, where another kind has the same name.

    Example: When I click the "Help" link
    """
    world(context).screen.click(name, location, kind)


@when("I double-click {string}{where}")
def double_click(context: Context, name: str, location: ScreenLocation) -> None:
    """Double-clicks the thing with that label or text.

    Example: When I double-click "Draft title"
    """
    world(context).screen.double_click(name, location)


@when("I right-click {string}{where}")
def right_click(context: Context, name: str, location: ScreenLocation) -> None:
    """Right-clicks the thing with that label or text. A menu that the page draws can then be used.

    Example: When I right-click "Draft title"
    """
    world(context).screen.right_click(name, location)


@when("I hover over {string}{where}")
def hover(context: Context, name: str, location: ScreenLocation) -> None:
    """Rests the pointer on the thing with that label or text.

    Example: When I hover over "Storage"
    """
    world(context).screen.hover(name, location)


@when("I type {string} into {string}{where}")
def type_into(context: Context, text: str, name: str, location: ScreenLocation) -> None:
    """Replaces what the field with that label or placeholder holds.

    Example: When I type "Buy milk" into "Title"
    """
    world(context).screen.type(text, name, location)


@when("I choose {string} from {string}{where}")
def choose(context: Context, option: str, name: str, location: ScreenLocation) -> None:
    """Picks from a drop-down list, a list box or a group of radio buttons.

    Example: When I choose "Dark" from "Theme"
    """
    world(context).screen.choose(option, name, location)


@when("I tick {string}{where}")
def tick(context: Context, name: str, location: ScreenLocation) -> None:
    """Turns on a tick box, switch or radio button, unless it is on already.

    Example: When I tick "Remember me"
    """
    world(context).screen.set_ticked(name, True, location)


@when("I untick {string}{where}")
def untick(context: Context, name: str, location: ScreenLocation) -> None:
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
