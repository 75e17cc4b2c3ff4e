"""Uses a screen as a person does. Each method waits by itself, up to the step timeout."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from playwright.sync_api import ElementHandle, Error, Page

from onlooker_drivers.core.errors import ProductFault, SetupError
from onlooker_drivers.core.scenario_context import ScenarioContext
from onlooker_drivers.core.text import shorten
from onlooker_drivers.core.waiting import eventually
from onlooker_drivers.screen import finding
from onlooker_drivers.screen.finding import Kind
from onlooker_drivers.screen.keys import chord
from onlooker_drivers.screen.sight import Sight, Thing, plain
from onlooker_drivers.screen.surfaces import Place, Surfaces
from onlooker_drivers.screen.survey import element_of, is_on_top, survey

CHANCE_TO_APPEAR = 1.0
_AT_REST = 0.25
_MOST_EXTENSIONS = 12
_SLOWEST_ANSWER = 10
_SELECT = Path(__file__).with_name("select.js").read_text(encoding="utf-8")
_TYPED_BY_KEY = {None, "text", "textarea", "search", "email", "password", "url", "tel"}
_OPTION = finding.with_role("choice", "option", "radio", "menuitem", "menuitemradio", "menuitemcheckbox")

T = TypeVar("T")
Judge = Callable[[Sight], object]


class Screen:
    def __init__(self, surfaces: Surfaces, scenario: ScenarioContext) -> None:
        self._surfaces = surfaces
        self._timeout = scenario.run.step_timeout
        self._latest = Sight()
        self.recorder = surfaces.recorder

    @property
    def page(self) -> Page:
        """The main window, or the page under test, for a team's own steps."""
        return self.page_at(Place())

    def page_at(self, place: Place) -> Page:
        return self._surfaces.page_at(place)

    def look(self, place: Place) -> Sight:
        self._latest = survey(self.page_at(place), max(self._timeout, _SLOWEST_ANSWER))
        return finding.narrow(self._latest, place.within)

    def look_until(self, place: Place, is_right: Judge) -> Sight:
        """The first sight that is right, or the last one when time is up."""
        return self._patiently(lambda: self.look(place), is_right)

    def look_at_rest(self, place: Place, is_right: Judge, *, absence: bool = False) -> Sight:
        """For what may be right only because the product has yet to react.

        It waits for a right sight, then goes on looking until the screen is at rest, and longer for an `absence`.
        A sight that turns wrong meanwhile is the one returned.
        """
        began = time.monotonic()
        last = self.look_until(place, is_right)
        still_since = time.monotonic()

        def is_decided(sight: Sight) -> bool:
            nonlocal last, still_since
            now = time.monotonic()
            if sight.trouble or sight.busy or sight.wordings != last.wordings or self.recorder.is_loading():
                still_since = now
            last = sight
            at_rest = now - still_since >= _AT_REST and (not absence or now - began >= CHANCE_TO_APPEAR)
            return not sight.trouble and (at_rest or not is_right(sight))

        if not is_right(last):
            return last
        self._surfaces.settle()
        timeout = max(self._timeout, CHANCE_TO_APPEAR)
        return eventually(lambda: self.look(place), is_decided, timeout=timeout, pause=_unhurried)

    def look_for_absence(self, text: str, place: Place, is_right: Judge) -> Sight:
        """Words that were there are given time to go. A notice that brings them is a fault, though it will go too."""

        def is_right_with_no_notice(sight: Sight) -> object:
            if not sight.trouble and (notice := self.recorder.notices.new_one_saying(text, sight)):
                raise ProductFault(f'Expected no "{text}" {place}, but a notice said: "{shorten(notice)}"')
            return is_right(sight)

        sight = self.look_at_rest(place, is_right_with_no_notice, absence=True)
        if not is_right(sight) and self.recorder.notices.saying(text, sight):
            # "Milk was deleted" came just as the milk went.
            return self.look_at_rest(place, is_right_with_no_notice, absence=True)
        return sight

    def alerts_until(self, is_right: Callable[[tuple[str, ...]], object]) -> tuple[str, ...]:
        return eventually(
            lambda: tuple(self.recorder.alerts),
            is_right,
            timeout=self._timeout,
            pause=lambda seconds: self.page.wait_for_timeout(seconds * 1000),
        )

    def click(self, name: str, place: Place, kind: Kind = finding.ANYTHING) -> None:
        self._use("click", name, kind, place, lambda _, element, ms: element.click(timeout=ms))

    def double_click(self, name: str, place: Place) -> None:
        self._use("double-click", name, finding.ANYTHING, place, lambda _, element, ms: element.dblclick(timeout=ms))

    def right_click(self, name: str, place: Place) -> None:
        self._use(
            "right-click", name, finding.ANYTHING, place, lambda _, item, ms: item.click(button="right", timeout=ms)
        )

    def hover(self, name: str, place: Place) -> None:
        self._use("hover over", name, finding.ANYTHING, place, lambda _, element, ms: element.hover(timeout=ms))

    def type(self, text: str, name: str, place: Place) -> None:
        """Replaces what the field holds."""

        def enter(field: Thing, element: ElementHandle, ms: float) -> None:
            # The last character comes as a real key, for fields that listen to keys and not to input.
            by_key = field.input in _TYPED_BY_KEY and text[-1:].isascii() and text[-1:].isprintable()
            element.fill(text[:-1] if by_key else text, timeout=ms)
            if by_key:
                self.page_at(place).keyboard.type(text[-1:])

        self._use("type into", name, finding.FIELD, place, enter, typed=text)

    def choose(self, option: str, name: str, place: Place) -> None:
        is_native = False

        def choose_or_open(chooser: Thing, element: ElementHandle, ms: float) -> None:
            nonlocal is_native
            is_native = bool(chooser.input and chooser.input.startswith("select"))
            if is_native:
                labels = [plain(label) for label in chooser.options]
                if plain(option) not in labels:
                    raise Error(f'it has no choice "{option}", only: {", ".join(labels[:30])}')
                element.select_option(index=labels.index(plain(option)), timeout=ms)
            elif chooser.role in ("combobox", "button"):
                element.click(timeout=ms)

        chooser = self._use("choose from", name, finding.LIST, place, choose_or_open)
        if is_native:
            return
        if chooser.role in ("combobox", "button"):
            # The list that opens is often drawn outside the dialog that holds its button.
            before = set(map(_outline, self._latest.things))
            choice = Kind("choice", lambda thing: _OPTION.includes(thing) or _outline(thing) not in before)
            self.click(option, Place(place.surface, place.title), choice)
        else:
            label = chooser.label
            self.click(option, place, Kind("choice", lambda t: _OPTION.includes(t) and _is_inside(t, label)))

    def set_ticked(self, name: str, ticked: bool, place: Place) -> None:
        verb = "tick" if ticked else "untick"

        def toggle(box: Thing, element: ElementHandle, ms: float) -> None:
            if box.ticked != ticked:
                element.click(timeout=ms)

        def is_stuck(sight: Sight) -> bool:
            # A box may leave the screen once it is ticked, as a finished task does.
            box = finding.find(sight, name, finding.TICK_BOX)
            return isinstance(box, Thing) and box.ticked != ticked

        page = self.page_at(place)
        self._use(verb, name, finding.TICK_BOX, place, toggle)
        if not page.is_closed() and is_stuck(self.look_until(place, lambda sight: not is_stuck(sight))):
            raise ProductFault(f'Could not {verb} "{name}" {place}: clicking it did not change it.')

    def press(self, keys: str, place: Place) -> None:
        if trouble := self.look_until(place, lambda sight: not sight.trouble).trouble:
            raise ProductFault(f'Could not press "{keys}" {place}: {trouble}')
        page = self.page_at(place)
        self.recorder.notices.before_action(self._latest)
        try:
            page.keyboard.press(chord(keys))
        except Error as error:
            if "Unknown key" in error.message:
                raise SetupError(f'"{keys}" names no key. Write keys as "Enter", "Escape" or "Control+K".') from None
            if not _has_closed(page, error):
                raise

    def select_text(self, text: str, place: Place) -> None:
        sight = self.look_until(place, lambda sight: not sight.trouble and sight.count(text))
        holders = [thing for thing in sight.things if plain(text) in plain(thing.written) and not sight.trouble]
        holder = min(holders, key=lambda thing: len(thing.written), default=None)
        if sight.trouble or not sight.count(text):
            reason = sight.trouble or f"it is not there. {finding.nearest(text, sight.things)}"
            raise ProductFault(f'Could not select "{text}" {place}: {reason}')
        element = element_of(holder) if holder else self.page_at(place).query_selector("body")
        if not (element and element.evaluate(_SELECT, plain(text))):
            raise ProductFault(f'Could not select "{text}" {place}: it is not text that can be selected.')

    def _patiently(self, look: Callable[[], T], accept: Callable[[T], object]) -> T:
        """Waits for a step's time, and for as long again whenever the product waited for a backend meanwhile."""
        was_busy = False

        def pause(seconds: float) -> None:
            nonlocal was_busy
            was_busy |= self._surfaces.busy()
            time.sleep(seconds)

        seen = eventually(look, accept, timeout=self._timeout, pause=pause)
        for _ in range(_MOST_EXTENSIONS):
            if accept(seen) or not was_busy:
                break
            was_busy = False
            seen = eventually(look, accept, timeout=self._timeout, pause=pause)
        return seen

    def _use(
        self,
        verb: str,
        name: str,
        kind: Kind,
        place: Place,
        act: Callable[[Thing, ElementHandle, float], object],
        typed: str | None = None,
    ) -> Thing:
        """Finds the thing and acts on it. It looks again if the page replaces the thing meanwhile."""
        deadline = time.monotonic() + self._timeout

        def attempt() -> Thing | str:
            page = self.page_at(place)
            thing = finding.find(self.look(place), name, kind)
            if isinstance(thing, str):
                return thing
            if verb != "hover over" and not thing.enabled:
                return f"{thing} is disabled."
            try:
                if not thing.reachable and not is_on_top(thing):
                    return f"{thing} is behind a dialog."
                self.recorder.notices.before_action(self._latest)
                # A thing that is found late still gets the time that one action takes on a busy machine.
                act(thing, element_of(thing, typed), max(deadline - time.monotonic(), 5) * 1000)
            except Error as error:
                if not _has_closed(page, error):
                    return _obstacle(error)
            return thing

        outcome = self._patiently(attempt, lambda outcome: isinstance(outcome, Thing))
        if isinstance(outcome, str):
            raise ProductFault(f'Could not {verb} "{name}" {place}: {outcome}')
        return outcome


def _unhurried(seconds: float) -> None:
    time.sleep(max(seconds, _AT_REST / 2))


def _outline(thing: Thing) -> tuple[str, ...]:
    """Enough to know a thing again in the next look."""
    return thing.label, thing.role, *(around.role for around in thing.around)


def _is_inside(thing: Thing, label: str) -> bool:
    return any(around.label == label for around in thing.around)


def _has_closed(page: Page, error: Error) -> bool:
    """An action may close its own window before it can be confirmed."""
    return page.is_closed() or "has been closed" in error.message


def _obstacle(error: Error) -> str:
    """The last thing that Playwright's call log blames, or its message."""
    lines = [line.strip(" -") for line in error.message.splitlines()]
    for line in reversed(lines):
        if line.endswith("intercepts pointer events"):
            return f"it is covered by {line.removesuffix(' intercepts pointer events')}"
        if "element is " in line and "element is visible" not in line:
            return "it is " + line.partition("element is ")[2]
    return lines[0].partition(": ")[2] if lines[0].startswith("ElementHandle.") else lines[0]
