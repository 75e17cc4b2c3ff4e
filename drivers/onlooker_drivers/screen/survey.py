"""Looks at a page, through its frames: one round trip for each."""

import json
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from playwright.sync_api import ElementHandle, Error, Frame, Page, TimeoutError

from onlooker_drivers.browser import playwright_internals
from onlooker_drivers.screen.sight import CONTROLS, Sight, Thing

_SURVEY = "() => ({})(({})())".format(
    *(Path(__file__).with_name(name).read_text(encoding="utf-8") for name in ("survey.js", "naming.js"))
)
_PICK = """([index, typed]) => {
  const kept = window[Symbol.for("onlooker")];
  if (typed !== null) kept.typed.set(kept.elements[index], typed);
  return kept.elements[index];
}"""
_IS_ON_TOP = """(element) => {
  const { left, top, width, height } = (element.scrollIntoViewIfNeeded(), element.getBoundingClientRect());
  return element.contains(element.getRootNode().elementFromPoint(left + width / 2, top + height / 2));
}"""
_STATED = ("role", "test_id", "enabled", "ticked", "value", "input", "address")


def survey(page: Page, timeout: float) -> Sight:
    try:
        return _FrameSurvey(page.main_frame, timeout).sight()
    except TimeoutError:
        return Sight(trouble=f"the page is frozen: it gave no answer for {timeout:g} s")
    except Error as error:
        # Most often it is between two documents, and the next look will do.
        return Sight(trouble=f"the page could not be read ({error.message.splitlines()[0]})")


def element_of(thing: Thing, typed: str | None = None) -> ElementHandle:
    """The element behind a thing of the latest survey. `typed` is what is about to be typed into it."""
    assert thing.origin
    return _pick(*thing.origin, typed)


def is_on_top(thing: Thing) -> bool:
    """A dialog's drop-down lists and menus are often drawn outside it, and over it."""
    return bool(element_of(thing).evaluate(_IS_ON_TOP))


def _pick(frame: Frame, index: int, typed: str | None = None) -> ElementHandle:
    element = frame.evaluate_handle(_PICK, [index, typed]).as_element()
    if not element:
        raise Error("the page changed")
    return element


class _FrameSurvey:
    def __init__(self, frame: Frame, timeout: float) -> None:
        self._frame = frame
        self._found: dict[str, Any] = json.loads(playwright_internals.evaluate(frame, _SURVEY, timeout=timeout))
        self._shown: list[str] = self._found["pieces"]
        self._written = [self._found["sources"].get(str(index), piece) for index, piece in enumerate(self._shown)]
        self._inner: dict[int, _FrameSurvey] = {}
        self._busy: bool = self._found["busy"]
        for index, found in enumerate(self._found["things"]):
            if found["role"] == "frame" and found["shows"]:
                self._take_in(index, found["start"], timeout)

    def _take_in(self, index: int, piece: int, timeout: float) -> None:
        self._busy, was_busy = True, self._busy
        with suppress(Error):
            frame = _pick(self._frame, index).content_frame()
            # A lazy frame has no address, and no document to ask, until it is scrolled to.
            if frame and frame.url:
                inner = self._inner[index] = _FrameSurvey(frame, timeout)
                self._shown[piece], self._written[piece] = "".join(inner._shown), "".join(inner._written)
                was_busy |= inner._busy
            self._busy = was_busy

    def sight(self) -> Sight:
        whole = Thing("page", text="".join(self._shown), written="".join(self._written))
        sight = Sight(whole, tuple(self._things(None)), self._found["trouble"], self._busy)
        has_content = whole.text.strip() or self._found["pictures"] or any(t.role in CONTROLS for t in sight.things)
        return sight if has_content or sight.trouble else replace(sight, trouble="the page is blank")

    def _things(self, host: Thing | None) -> list[Thing]:
        made: dict[int | None, Thing | None] = {None: host}
        in_modal: dict[int | None, bool] = {None: self._found["modal"] is None}
        shown = []
        for index, found in enumerate(self._found["things"]):
            in_modal[index] = in_modal[found["parent"]] or index == self._found["modal"]
            span = slice(found["start"], found["end"])
            thing = made[index] = Thing(
                **{name: found[name] for name in _STATED},
                names=tuple(found["names"]),
                nicknames=tuple(found["nicknames"]),
                options=tuple(found["options"]),
                text="".join(self._shown[span]),
                written="".join(self._written[span]),
                reachable=in_modal[index] and not found.get("inert") and (host is None or host.reachable),
                notice=bool(found.get("notice")),
                parent=made[found["parent"]],
                origin=(self._frame, index),
            )
            if found["shows"]:
                shown.append(thing)
            if index in self._inner:
                shown += self._inner[index]._things(thing)
        return shown
