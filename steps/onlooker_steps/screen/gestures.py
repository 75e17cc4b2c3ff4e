"""Files, dragging and scrolling. Each step imports its driver, as Playwright is too slow to import for `lint`."""

import re
from dataclasses import replace
from pathlib import Path

from behave.runner import Context

from onlooker.needs import Need
from onlooker.vocabulary import QUOTED, Vocabulary, parameter_type, unquote
from onlooker.world import world
from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.screen.locations import PageKind, ScreenLocation
from onlooker_drivers.screen.references import Reference
from onlooker_steps.screen import element_kinds, locations  # noqa: F401  (they define {element} and {where})

given, when, then = Vocabulary("Using a screen", Need.SCREEN).decorators()

_DIRECTIONS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}
parameter_type(
    "files",
    rf"{QUOTED}(?:(?:,|,? and) {QUOTED})*",
    lambda words: [unquote(name) for name in re.findall(QUOTED, words)],
    'one file of the project, or several: "a.txt" and "b.txt"',
)
parameter_type(
    "direction",
    "(?:to the )?(?:left|right)|up|down",
    lambda words: _DIRECTIONS[words.split()[-1].lower()],
    "left, right, up or down",
)
parameter_type(
    "how_far",
    "up|down|to the top|to the bottom",
    lambda words: (-1 if words.lower().endswith(("up", "top")) else 1, " " in words),
    "up, down, to the top or to the bottom",
)


def _paths(context: Context, names: list[str]) -> list[Path]:
    root = world(context).scenario.run.root
    for name in names:
        if not (root / name).is_file():
            raise SetupError(f'There is no file "{name}" in {root}. Give its path from the folder of the settings.')
    return [(root / name).resolve() for name in names]


@when("I attach {files} to {element}{where}")
def attach(context: Context, files: list[str], name: Reference, location: ScreenLocation) -> None:
    """Clicks the file field or button, and picks that file of the project in the page's file chooser.

    Example: When I attach "fixtures/list.txt" to "Attachment"
    """
    from onlooker_drivers.screen import gestures

    gestures.attach(world(context).screen, _paths(context, files), name, location)


@when("I drop the file(s) {files} on/onto {element}{where}")
def drop(context: Context, files: list[str], name: Reference, location: ScreenLocation) -> None:
    """Drags that file of the project in from outside the window, and lets go over the thing or the words.

    Example: When I drop the file "fixtures/list.txt" on "Drop files here"
    """
    from onlooker_drivers.screen import gestures

    gestures.drop_files(world(context).screen, _paths(context, files), name, location)


@when("I drag {element}{where} to/onto {element}{where}")
def drag(context: Context, name: Reference, start: ScreenLocation, target: Reference, end: ScreenLocation) -> None:
    """Holds the mouse button on the one, moves to the middle of the other, and lets go.

    Example: When I drag "Milk" to the "Done" region
    """
    from onlooker_drivers.screen import gestures

    named = {(each.page_kind, each.title) for each in (start, end) if each.page_kind is not PageKind.MAIN}
    if len(named) > 1:
        raise SetupError("Onlooker cannot drag from one window to another.")
    for page_kind, title in named:
        start, end = (replace(each, page_kind=page_kind, title=title) for each in (start, end))
    gestures.drag_to(world(context).screen, name, start, target, end)


@when("I drag {element} {int} pixel(s) {direction}{where}")
def drag_by(
    context: Context, name: Reference, pixels: int, direction: tuple[int, int], location: ScreenLocation
) -> None:
    """Drags by a distance, as for a slider or a divider.

    Example: When I drag "Volume" 200 pixels to the right
    """
    from onlooker_drivers.screen import gestures

    gestures.drag_by(world(context).screen, name, location, pixels * direction[0], pixels * direction[1])


@when("I scroll {how_far}{where}")
def scroll(context: Context, how_far: tuple[int, bool], location: ScreenLocation) -> None:
    """Turns the mouse wheel, by most of a screenful or all the way, over whatever scrolls most of that place.

    Example: When I scroll to the bottom
    """
    from onlooker_drivers.screen import gestures

    gestures.scroll(world(context).screen, location, how_far[0], all_the_way=how_far[1])


@when("I scroll to {element}{where}")
def scroll_to(context: Context, name: Reference, location: ScreenLocation) -> None:
    """Brings the thing or the words into view. It scrolls down to look for them, as in a list that loads as it goes.

    Example: When I scroll to "Chapter 9"
    """
    from onlooker_drivers.screen import gestures

    gestures.scroll_to(world(context).screen, name, location)
