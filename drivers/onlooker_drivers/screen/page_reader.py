"""Takes a snapshot of a page and its frames, with one round trip for each frame."""

import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from playwright.sync_api import ElementHandle, Error, Frame, Page, TimeoutError

from onlooker_drivers.browser import playwright_internals
from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.screen.snapshot import CONTROLS, PageSnapshot, ScreenElement

_VISIBILITY, _PAINT, _NAMING, _READ = (
    Path(__file__).with_name(f"{name}.js").read_text(encoding="utf-8")
    for name in ("visibility", "paint", "naming", "snapshot")
)
VISIBILITY_JS = f"() => ({_VISIBILITY})({_PAINT})"
_ELEMENT_AT_INDEX = """([index, typed]) => {
  const kept = window[Symbol.for("onlooker")];
  if (typed !== null) kept.typed.set(kept.elements[index], typed);
  return kept.elements[index];
}"""
_IS_ON_TOP = """(element) => {
  const { left, top, width, height } = (element.scrollIntoViewIfNeeded(), element.getBoundingClientRect());
  return element.contains(element.getRootNode().elementFromPoint(left + width / 2, top + height / 2));
}"""
_COPIED_FIELDS = ("role", "content_name", "test_id", "enabled", "ticked", "value", "input", "address")


def snapshot_script(selectors: Mapping[str, str]) -> str:
    """A JavaScript function that takes `visibility` and reads one frame. `selectors` is [names] from the settings."""
    return f"(visibility) => ({_READ})(visibility, ({_NAMING})(visibility, {json.dumps(dict(selectors))}))"


def take_snapshot(
    page: Page, timeout: float, selectors: Mapping[str, str] | None = None, find_guest: "_FindGuest" = lambda _: None
) -> PageSnapshot:
    """`find_guest` gives the page that the frame of a <webview> shows."""
    script = f"() => ({snapshot_script(selectors or {})})(({VISIBILITY_JS})())"

    def read(frame: Frame) -> _FrameSnapshot:
        return _FrameSnapshot(playwright_internals.evaluate(frame, script, timeout=timeout), frame, read, find_guest)

    try:
        return read(page.main_frame).snapshot()
    except TimeoutError:
        return PageSnapshot(problem=_frozen(timeout))
    except Error as error:
        # Most often it is between two documents, and the next snapshot will do.
        return PageSnapshot(problem=f"the page could not be read ({error.message.splitlines()[0]})")


def recorded_snapshot(reading: str) -> PageSnapshot:
    """One frame as snapshot.js read it earlier. Its elements cannot be acted on."""
    return _FrameSnapshot(reading).snapshot()


def why_frozen(page: Page, timeout: float = 2) -> str | None:
    """Says so if the page does not answer. For an action that has timed out, and would not name the cause."""
    try:
        playwright_internals.evaluate(page.main_frame, "0", timeout=timeout)
    except Error as error:
        return _frozen(timeout) if isinstance(error, TimeoutError) else None
    return None


def _frozen(timeout: float) -> str:
    return f"the page is frozen: it gave no answer for {timeout:g} s, as when a script in it never ends"


def handle_of(element: ScreenElement, typed: str | None = None) -> ElementHandle:
    """Playwright's handle for an element of the latest snapshot. `typed` is what is about to be typed into it."""
    assert element.origin
    return _handle_at(*element.origin, typed)


def is_on_top(element: ScreenElement) -> bool:
    """Whether nothing covers the element's centre, as with a dialog's drop-down list that is drawn outside it."""
    return bool(handle_of(element).evaluate(_IS_ON_TOP))


def _handle_at(frame: Frame, index: int, typed: str | None = None) -> ElementHandle:
    handle = frame.evaluate_handle(_ELEMENT_AT_INDEX, [index, typed]).as_element()
    if not handle:
        raise Error("the page changed")
    return handle


_ReadFrame = Callable[[Frame], "_FrameSnapshot"]
_FindGuest = Callable[[ElementHandle], Page | None]


class _FrameSnapshot:
    def __init__(
        self,
        reading: str,
        frame: Frame | None = None,
        read: "_ReadFrame | None" = None,
        find_guest: _FindGuest = lambda _: None,
    ) -> None:
        self._find_guest = find_guest
        self._frame = frame
        self._found: dict[str, Any] = json.loads(reading)
        self._shown: list[str] = self._found["pieces"]
        self._written = [self._found["sources"].get(str(index), piece) for index, piece in enumerate(self._shown)]
        self._inner: dict[int, _FrameSnapshot] = {}
        self._busy: bool = self._found["busy"]
        for index, found in enumerate(self._found["descriptions"]):
            if frame and read and found["role"] == "frame" and found["shows"]:
                self._add_child_frame(frame, index, found["start"], read)

    def _add_child_frame(self, parent: Frame, index: int, piece: int, read: _ReadFrame) -> None:
        self._busy, was_busy = True, self._busy
        with suppress(Error):
            handle = _handle_at(parent, index)
            if not self._found["descriptions"][index].get("in_webview"):
                frame = handle.content_frame()
            elif guest := self._find_guest(handle):
                frame = guest.main_frame
            else:
                return
            # A lazy frame has no address, and no document to ask, until it is scrolled to.
            if frame and frame.url:
                inner = self._inner[index] = read(frame)
                self._shown[piece], self._written[piece] = "".join(inner._shown), "".join(inner._written)
                was_busy |= inner._busy
            self._busy = was_busy

    def snapshot(self) -> PageSnapshot:
        selectors = self._found["selectors"]
        if bad := [f'"{name}" = {json.dumps(selectors[name])}' for name in self._found["badNames"]]:
            raise SetupError(f"Under [names] in the settings, this is no CSS selector: {', '.join(bad)}")
        root = ScreenElement("page", text="".join(self._shown), source_text="".join(self._written))
        snapshot = PageSnapshot(
            root, tuple(self._elements(None)), self._found["problem"], self._busy, self._found["covered"], selectors
        )
        has_content = root.text.strip() or self._found["pictures"] or any(t.role in CONTROLS for t in snapshot.elements)
        return snapshot if has_content or snapshot.problem else replace(snapshot, problem="the page is blank")

    def _elements(self, host: ScreenElement | None) -> list[ScreenElement]:
        made: dict[int | None, ScreenElement | None] = {None: host}
        in_modal: dict[int | None, bool] = {None: self._found["modal"] is None}
        shown = []
        text_between = cache(lambda start, end: "".join(self._shown[start:end]))
        for index, found in sorted(
            enumerate(self._found["descriptions"]), key=lambda each: each[1].get("rank", each[0])
        ):
            in_modal[index] = in_modal[found["parent"]] or index == self._found["modal"]
            span = slice(found["start"], found["end"])
            element = made[index] = ScreenElement(
                **{name: found[name] for name in _COPIED_FIELDS},
                names=tuple(found["names"]),
                fallback_names=tuple(found["fallback_names"]),
                given_names=tuple(found.get("given_names", ())),
                covered=bool(found.get("covered")),
                doubtful=bool(found.get("doubtful")),
                nearby_text=text_between(*found.get("nearby", (0, 0))),
                options=tuple(found["options"]),
                text="".join(self._shown[span]),
                source_text="".join(self._written[span]),
                reachable=in_modal[index] and not found.get("inert") and (host is None or host.reachable),
                notice=bool(found.get("notice")),
                parent=made[found["parent"]],
                origin=(self._frame, index) if self._frame else None,
            )
            if found["shows"]:
                shown.append(element)
            if index in self._inner:
                shown += self._inner[index]._elements(element)
        return shown


def title_of(page: Page) -> str:
    """Empty for a page that has closed or is frozen."""
    with suppress(Error):
        return str(playwright_internals.evaluate(page.main_frame, "document.title", timeout=10))
    return ""
