"""Reads a page's highlights, and its outline with and without the extension."""

import json
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from playwright.sync_api import Error, Frame, Page, TimeoutError

from onlooker_drivers.browser import playwright_internals
from onlooker_drivers.core.errors import ProductFault, SetupError
from onlooker_drivers.core.text import fold
from onlooker_drivers.extension.devtools import BROWSER_TIMEOUT
from onlooker_drivers.extension.observations import Highlights, Passage
from onlooker_drivers.screen.page_reader import VISIBILITY_JS
from onlooker_drivers.screen.pixel_probe import read_by_pixels

_HIGHLIGHTS = Path(__file__).with_name("highlights.js").read_text(encoding="utf-8")
_OUTLINE = Path(__file__).with_name("outline.js").read_text(encoding="utf-8")
_IS_VISIBLE = f"(element) => ({VISIBILITY_JS})().isVisible(element)"


def highlights(page: Page, marks: str) -> Highlights:
    return highlights_of(_in_each_frame(page, _HIGHLIGHTS, marks))


def highlights_reader(marks: str) -> str:
    """For a recording. A wrong selector is reported by the step that uses it."""
    return f"(visibility) => {{ try {{ return ({_HIGHLIGHTS})(visibility, {json.dumps(marks)}) }} catch {{}} }}"


def highlights_of(frames: list[Any]) -> Highlights:
    passages = (Passage(**{**each, "text": fold(each["text"])}) for frame in frames for each in frame["passages"])
    return Highlights(fold(" ".join(frame["text"] for frame in frames)), tuple(passages))


def outline(page: Page, marks: str) -> tuple[str, ...]:
    return tuple(line for frame in _in_each_frame(page, _OUTLINE, marks) for line in frame)


def outline_without_extension(page: Page, marks: str) -> tuple[str, ...]:
    """The outline in a private window, where no extension runs. In the tab, a content script may act at once."""
    assert page.context.browser
    size = playwright_internals.evaluate(
        page.main_frame, "({ width: innerWidth, height: innerHeight })", timeout=BROWSER_TIMEOUT
    )
    with closing(page.context.browser.new_context(viewport=size)) as private:
        private.add_cookies(page.context.cookies())  # type: ignore[arg-type]
        copy = private.new_page()
        copy.goto(page.url, timeout=BROWSER_TIMEOUT * 1000, wait_until="networkidle")
        return outline(copy, marks)


def loads_without_extension(page: Page) -> bool:
    assert page.context.browser
    with suppress(Error), closing(page.context.browser.new_context()) as private:
        private.new_page().goto(page.url, timeout=BROWSER_TIMEOUT * 1000)
        return True
    return False


def _in_each_frame(page: Page, function: str, marks: str) -> list[Any]:
    """The function's result in each visible frame. Empty while the page is navigating or is an error page."""
    if page.url.startswith("chrome-error:"):
        return []
    script = f"({function})(({VISIBILITY_JS})(), {json.dumps(marks)})"
    seen = []
    for frame in page.frames:
        try:
            if _is_shown(frame):
                seen.append(_read(frame, script))
        except TimeoutError:
            raise ProductFault(f"{frame.url} has been frozen for {BROWSER_TIMEOUT} s.") from None
        except Error as error:
            if "is not a valid selector" in error.message:
                raise SetupError(f'`marks` in [extension] is "{marks}", which is no CSS selector.') from None
            if frame is page.main_frame:
                return []
    return seen


def _read(frame: Frame, script: str) -> Any:
    return read_by_pixels(
        lambda: playwright_internals.evaluate(frame, script, timeout=BROWSER_TIMEOUT),
        lambda found: [frame] if isinstance(found, dict) and found["inDoubt"] else [],
    )


def _is_shown(frame: Frame) -> bool:
    if frame.parent_frame is None:
        return True
    with suppress(Error):
        return bool(frame.url) and _is_shown(frame.parent_frame) and frame.frame_element().evaluate(_IS_VISIBLE)
    return False
