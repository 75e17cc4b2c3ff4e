"""Runs the scripts that work on words inside an element."""

from pathlib import Path

from playwright.sync_api import ElementHandle, Error, FloatRect, Position

from onlooker_drivers.screen.snapshot import ScreenElement

WORDS_JS = f"({Path(__file__).with_suffix('.js').read_text(encoding='utf-8')})()"


def script_on_element(name: str) -> str:
    """For `ElementHandle.evaluate`: the function in that file, which takes words.js, the element and one argument."""
    function = Path(__file__).with_name(name).read_text(encoding="utf-8")
    return f"(element, argument) => ({function})({WORDS_JS}, element, argument)"


def point_at(element: ScreenElement, handle: ElementHandle) -> Position | None:
    """Where a person would point: at the words of a text, whose box may be much wider. None is the centre."""
    if not element.words and element.role not in ("text", "heading"):
        return None
    script = f"(element, words) => {WORDS_JS}.pointAt(element, words)"
    position: Position | None = handle.evaluate(script, element.words and list(element.words))
    return position


def reveal(element: ScreenElement, handle: ElementHandle) -> None:
    """Scrolls the element, or the words of it that are meant, into view."""
    if element.origin and element.origin[0].parent_frame:
        handle.scroll_into_view_if_needed()
    script = f"""(element, words) => {{
      const {{ reveal, rangeIn }} = {WORDS_JS};
      reveal((words && rangeIn(element, words)) || element);
    }}"""
    handle.evaluate(script, element.words and list(element.words))


def box_of(handle: ElementHandle) -> FloatRect:
    """In the coordinates of the window, whichever frame it is in."""
    if not (box := handle.bounding_box()):
        raise Error("the page changed")
    return box
