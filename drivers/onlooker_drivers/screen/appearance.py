"""Measures where things are on a screen, and reads their colours from its pixels."""

from dataclasses import replace

from PIL import ImageStat
from playwright.sync_api import Error, Page

from onlooker_drivers.browser import playwright_internals
from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.screen import search
from onlooker_drivers.screen.colours import Rgb
from onlooker_drivers.screen.driver import Screen
from onlooker_drivers.screen.locations import ScreenLocation
from onlooker_drivers.screen.observed_appearance import Appearance
from onlooker_drivers.screen.page_reader import handle_of
from onlooker_drivers.screen.references import Name
from onlooker_drivers.screen.screenshot import Box, cropped, window_pixels
from onlooker_drivers.screen.snapshot import ScreenElement
from onlooker_drivers.screen.words import box_of, script_on_element

_MEASURE = script_on_element("appearance.js")
_SCROLL_BACK = "() => window[Symbol.for('onlooker')].scrollBack?.()"
_SLOWEST_ANSWER = 10


def appearance_of(screen: Screen, name: Name, location: ScreenLocation, *, colours: bool = False) -> Appearance | str:
    """How the thing or the words look, or why they cannot be found. For `colours` it is scrolled to, and back."""
    found = search.find(screen.look_for(name).snapshot(location), name, search.ANYTHING, any_words=True)
    return found if isinstance(found, str) else _measured(found, colours)


def main_colour(screen: Screen, location: ScreenLocation) -> Appearance | str:
    """The background of the window or the part."""
    snapshot = screen.snapshot(location)
    if snapshot.problem or location.within:
        return snapshot.problem or _measured(snapshot.root, colours=True)
    try:
        return Appearance("it", (0, 0, 0, 0), True, _median(screen.page_at(location), None))
    except Error as error:
        return f"it could not be seen ({error.message.splitlines()[0]})"


def _measured(element: ScreenElement, colours: bool) -> Appearance | str:
    assert element.origin
    frame, words = element.origin[0], element.words and list(element.words)
    try:
        handle = handle_of(element)
        if colours and frame.parent_frame:
            handle.scroll_into_view_if_needed()
        is_text = element.role in ("text", "heading")
        found = handle.evaluate(_MEASURE, {"words": words, "isText": is_text, "withColours": colours})
        own, (left, top, right, bottom) = box_of(handle), found["box"]
        box = (own["x"] + left, own["y"] + top, own["x"] + right, own["y"] + bottom)
        seen = Appearance(f'"{words[0]}"' if words else str(element), box, found["inView"])
        if not colours:
            return seen
        try:
            if not seen.in_view:
                return f"{seen.label} cannot be brought into view"
            behind = _median(frame.page, box)
        finally:
            playwright_internals.evaluate(frame, _SCROLL_BACK, timeout=_SLOWEST_ANSWER)
    except Error as error:
        return f"it could not be measured ({error.message.splitlines()[0]})"
    letters = tuple(_blended(colour, behind) for colour in found["letters"] if colour[3])
    return replace(seen, background=behind, letters=letters)


def _median(page: Page, box: Box | None) -> Rgb:
    """Letters and icons take up less than half of a box, so they do not sway this."""
    pixels = window_pixels(page, _SLOWEST_ANSWER)
    if not (part := cropped(pixels, box) if box else pixels):
        raise SetupError("That is outside the window, so its colour cannot be read.")
    red, green, blue = ImageStat.Stat(part).median
    return red, green, blue


def _blended(colour: list[int], behind: Rgb) -> Rgb:
    red, green, blue = (
        round(under + (top - under) * colour[3] / 255) for top, under in zip(colour, behind, strict=False)
    )
    return red, green, blue
