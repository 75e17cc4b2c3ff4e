"""Decides by screenshots what visibility.js has left in doubt: whether text shows through what lies over it."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import reduce
from pathlib import Path
from typing import Any, TypeVar

from PIL import Image, ImageChops
from playwright.sync_api import Error, Frame, JSHandle

from onlooker_drivers.browser import playwright_internals
from onlooker_drivers.screen.screenshot import cropped, window_pixels
from onlooker_drivers.screen.words import WORDS_JS, box_of

T = TypeVar("T")

_START = f"(wanted) => ({Path(__file__).with_suffix('.js').read_text(encoding='utf-8')})({WORDS_JS}, wanted)"
_FORGET = "() => void delete window[Symbol.for('onlooker')].verdicts"
_CORNER = """(frame) => {
  const style = getComputedStyle(frame);
  return [frame.clientLeft + parseFloat(style.paddingLeft), frame.clientTop + parseFloat(style.paddingTop)];
}"""
_SLOWEST_ANSWER = 10
_LEAST_CHANGE = 13
"""Of 255. A cover that lets less through is 95% opaque, which is where styles draw the line too."""
_LEAST_SHARE_OF_TEXT = 0.1
_LEAST_PIXELS = 4


def read_by_pixels(read: Callable[[], T], frames_in_doubt: Callable[[T], Iterable[Frame]], wanted: str = "") -> T:
    """Reads, and reads again for as long as pixels show that something which counted as seen is hidden.

    Only text that bears on the `wanted` words is looked at, or all if there are none. With no doubt, nothing is.
    """
    seen = read()
    probed: set[Frame] = set()
    try:
        while frames := set(frames_in_doubt(seen)):
            probed |= frames
            if not sum(_count_hidden(frame, wanted) for frame in frames):
                break
            seen = read()
    finally:
        # A canvas or a video may show something else by the next reading.
        for frame in probed:
            with suppress(Error):
                playwright_internals.evaluate(frame, _FORGET, timeout=_SLOWEST_ANSWER)
    return seen


def _count_hidden(frame: Frame, wanted: str) -> int:
    probe, count = frame.evaluate_handle(_START, wanted.lower()), 0
    try:
        while subjects := probe.evaluate("(probe) => probe.next()"):
            left, top = _corner_of(frame)
            caused = _change_caused(probe, frame)
            hidden = [_is_hidden(caused, subject, left, top) for subject in subjects]
            probe.evaluate("(probe, hidden) => probe.decide(hidden)", hidden)
            count += sum(hidden)
    finally:
        with suppress(Error):
            probe.evaluate("(probe) => probe.end()")
    return count


def _change_caused(probe: JSHandle, frame: Frame) -> Image.Image:
    """How much each pixel follows the paint. What differs between shots of one colour, as in a video, is noise."""

    def shot(colour: str) -> Image.Image:
        probe.evaluate("(probe, colour) => probe.paint(colour)", colour)
        return window_pixels(frame.page, _SLOWEST_ANSWER)

    def distance(a: Image.Image, b: Image.Image) -> Image.Image:
        return reduce(ImageChops.lighter, ImageChops.difference(a, b).split())

    black, white, black_again, white_again = map(shot, ["black", "white"] * 2)
    change = ImageChops.darker(distance(black, white), distance(black_again, white_again))
    noise = ImageChops.lighter(distance(black, black_again), distance(white, white_again))
    return ImageChops.subtract(change, ImageChops.add(noise, noise))


def _is_hidden(change: Image.Image, subject: dict[str, Any], x: float, y: float) -> bool:
    boxes = [(left + x, top + y, right + x, bottom + y) for left, top, right, bottom in subject["boxes"]]
    parts = [part for box in boxes if (part := cropped(change, box))]
    share = _LEAST_SHARE_OF_TEXT if subject["isText"] else 0
    return bool(parts) and all(
        sum(part.histogram()[_LEAST_CHANGE:]) < max(share * part.width * part.height, _LEAST_PIXELS) for part in parts
    )


def _corner_of(frame: Frame) -> tuple[float, float]:
    if not frame.parent_frame:
        return 0, 0
    element = frame.frame_element()
    element.scroll_into_view_if_needed()
    box, (left, top) = box_of(element), element.evaluate(_CORNER)
    return box["x"] + left, box["y"] + top
