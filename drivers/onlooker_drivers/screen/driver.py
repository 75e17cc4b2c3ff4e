"""Uses a screen as a person does. Each method waits by itself, up to the step timeout."""

import re
import time
from collections.abc import Callable
from typing import Any

from playwright.sync_api import ElementHandle, Error, Frame, Page

from onlooker_drivers.core.errors import ProductFault, SetupError
from onlooker_drivers.core.scenario_context import ScenarioContext
from onlooker_drivers.core.text import shorten
from onlooker_drivers.screen import notices, search
from onlooker_drivers.screen.locations import ScreenLocation, ScreenTarget
from onlooker_drivers.screen.page_reader import handle_of, is_on_top, why_frozen
from onlooker_drivers.screen.pixel_probe import read_by_pixels
from onlooker_drivers.screen.recording import Absence, Moment
from onlooker_drivers.screen.references import ElementKind, Name, Reference
from onlooker_drivers.screen.snapshot import PageSnapshot, ScreenElement, occurrences, plain_text
from onlooker_drivers.screen.words import point_at, script_on_element

_SLOWEST_ANSWER = 10
_SELECT = script_on_element("select.js")
_TYPED_BY_KEY = {None, "text", "textarea", "search", "email", "password", "url", "tel"}
_PICKED: dict[str | None, str] = {
    "date": "2026-12-31",
    "time": "23:59",
    "datetime-local": "2026-12-31T23:59",
    "month": "2026-12",
    "week": "2026-W52",
}
_OPTION = search.with_role("choice", "option", "radio", "menuitem", "menuitemradio", "menuitemcheckbox")

_CANNOT_BE_TYPED = ("cannot be filled", "Malformed value", "Cannot type text", "Element is not an <input>")

Accept = Callable[[PageSnapshot], object]
FindFault = Callable[[PageSnapshot], str | None]


class Screen:
    def __init__(self, driver: ScreenTarget, scenario: ScenarioContext) -> None:
        self._driver = driver
        self._timeout = scenario.run.step_timeout
        self._latest = PageSnapshot()
        self._wanted = ""
        self._given_names = set(map(plain_text, scenario.run.names))
        self.monitor = driver.monitor
        self.waiter = driver.waiter

    @property
    def page(self) -> Page:
        """The main window, or the page under test, for a team's own steps."""
        return self.page_at(ScreenLocation())

    def page_at(self, location: ScreenLocation) -> Page:
        return self._driver.page_at(location)

    def look_for(self, words: Name) -> "Screen":
        """Has pixels decide, in later snapshots, whether those words show where styles cannot tell."""
        self._wanted = plain_text(Reference.to(words).name or "")
        return self

    def snapshot(self, location: ScreenLocation) -> PageSnapshot:
        def frames_in_doubt(snapshot: PageSnapshot) -> list[Frame]:
            return [each.origin[0] for each in snapshot.elements if self._wanted and each.doubtful and each.origin]

        page, timeout = self.page_at(location), max(self._timeout, _SLOWEST_ANSWER)
        words = "" if self._wanted in self._given_names else self._wanted
        try:
            self._latest = read_by_pixels(lambda: self.monitor.windows.snapshot(page, timeout), frames_in_doubt, words)
        except Error as error:
            self._latest = PageSnapshot(problem=f"the page could not be read ({error.message.splitlines()[0]})")
        return search.narrow(self._latest, location.within)

    def snapshot_until(self, location: ScreenLocation, accept: Accept) -> PageSnapshot:
        """The first snapshot that is accepted, or the last one when the step's time is up."""
        return self.waiter.until(lambda: self.snapshot(location), accept)

    def snapshot_at_rest(self, location: ScreenLocation, accept: Accept, **options: Any) -> PageSnapshot:
        """`Waiter.until_at_rest` for a page, which is not at rest while its text changes or it is marked as busy."""
        return self.waiter.until_at_rest(lambda: self.snapshot(location), accept, **(_PAGE_AT_REST | options))

    def shown_until_a_timer(self, text: str, location: ScreenLocation) -> PageSnapshot | None:
        """The screen with words that the action brought and that left while a check waited for timers."""
        for page in self.monitor.windows.pages_in(self.page_at(location)) if self.waiter.before_timers else []:
            before, then = (
                _readable(moment, location) if moment else None
                for moment in (self.monitor.recording.before.get(page), self.waiter.before_timers.get(page))
            )
            if then and then.count(text) and not search.is_in_doubt(then, text) and not (before and before.count(text)):
                return None if self.snapshot(location).count(text) else then
        return None

    def watch_absence(
        self,
        expected: str,
        location: ScreenLocation,
        find_fault: FindFault,
        *,
        seconds: float = 0,
        may_pass: Accept = lambda _: False,
        **excuses: Any,
    ) -> PageSnapshot:
        """`Waiter.until_absent` for a page. What `may_pass` has to be gone only at rest. `excuses` go to `Absence`."""
        absence = Absence(
            self.monitor.recording,
            self.page_at(location),
            lambda moment: _readable(moment, location),
            lambda snapshot: (fault := find_fault(snapshot)) and (None if may_pass(snapshot) else fault),
            pages_in=self.monitor.windows.pages_in,
            **excuses,
        )
        return self.waiter.until_absent(
            expected,
            absence,
            lambda: self.snapshot(location),
            lambda snapshot: not find_fault(snapshot),
            seconds=seconds,
            may_pass=may_pass,
            **_PAGE_AT_REST,
        )

    def watch_text_absence(
        self, text: str, location: ScreenLocation, find_fault: FindFault, seconds: float = 0
    ) -> PageSnapshot:
        """`watch_absence` for words, which an alert box may say too, and which may pass as a note of progress."""
        expected, page = f'no "{text}" {location}', self.look_for(text).page_at(location)
        was_expected = any(
            kind == "text" and occurrences(text, plain_text(words), any_case=True)
            for kind, words in self.waiter.expected
        )
        before = self.monitor.recording.before.get(page)
        was_covered = bool(before and occurrences(text, plain_text(before.snapshot.covered_text), any_case=True))
        was_content = bool(
            before and notices.lines_with(text, before.snapshot) and not notices.notices_with(text, before.snapshot)
        )

        def may_pass(snapshot: PageSnapshot) -> bool:
            # The recording cannot read pixels. The latest snapshot has.
            if search.is_in_doubt(snapshot, text) and occurrences(
                text, plain_text(self._latest.covered_text), any_case=True
            ):
                return True
            # "Milk was deleted" may come just as the milk goes.
            told = notices.notices_with(text, snapshot) if was_content else []
            lines = [] if snapshot.given_name(text) else notices.lines_with(text, snapshot)
            return bool(lines) and all(line in told or notices.is_progress(text, line) for line in lines)

        def find_alert() -> str | None:
            said = [each for each in self.monitor.new_alerts if occurrences(text, plain_text(each), any_case=True)]
            return f'an alert said: "{shorten(said[0])}"' if said and not (was_expected or was_content) else None

        snapshot = self.watch_absence(
            expected,
            location,
            find_fault,
            seconds=seconds,
            may_pass=may_pass,
            # A menu or dialog that closes may uncover the words just before they go.
            was_expected=was_expected or was_covered,
            may_open_with=lambda snapshot: was_expected or not notices.notices_with(text, snapshot),
        )
        if fault := find_alert():
            raise ProductFault(f"Expected {expected}, but {fault}")
        self.waiter.keep_in_force(expected, find_alert)
        return snapshot

    def click(self, name: Name, location: ScreenLocation, kind: ElementKind = search.ANYTHING) -> None:
        def click(element: ScreenElement, handle: ElementHandle, ms: float) -> None:
            if element.input == "file" and not self.monitor.windows.answers_file_choosers:
                raise SetupError(
                    f'Onlooker cannot click {Reference.to(name)}: it opens a file chooser. Say: I attach "…" to it.'
                )
            handle.click(timeout=ms)

        self.act_on("click", name, kind, location, click)

    def double_click(self, name: Name, location: ScreenLocation) -> None:
        self.act_on("double-click", name, search.ANYTHING, location, lambda _, handle, ms: handle.dblclick(timeout=ms))

    def right_click(self, name: Name, location: ScreenLocation) -> None:
        def click(element: ScreenElement, handle: ElementHandle, ms: float) -> None:
            handle.click(button="right", position=point_at(element, handle), timeout=ms)

        self.act_on("right-click", name, search.ANYTHING, location, click, any_words=True)

    def hover(self, name: Name, location: ScreenLocation) -> None:
        def hover(element: ScreenElement, handle: ElementHandle, ms: float) -> None:
            handle.hover(position=point_at(element, handle), timeout=ms)

        self.act_on("hover over", name, search.ANYTHING, location, hover, any_words=True, if_disabled=True)

    def type(self, text: str, name: Name, location: ScreenLocation) -> None:
        """Replaces what the field holds."""

        def enter(field: ScreenElement, handle: ElementHandle, ms: float) -> None:
            # The last character comes as a real key, for fields that listen to keys and not to input.
            by_key = field.input in _TYPED_BY_KEY and text[-1:].isascii() and text[-1:].isprintable()
            handle.fill(text[:-1] if by_key else text, timeout=ms)
            if text.strip() and field.input in _PICKED and not handle.input_value():
                raise Error(f"Malformed value for a {field.input} field. Write it as in {_PICKED[field.input]}")
            if by_key:
                # What half of the text brought up is no outcome of the whole.
                self.waiter.before_action()
                (field.origin[0].page if field.origin else self.page_at(location)).keyboard.type(text[-1:])

        self.act_on("type into", name, search.FIELD, location, enter, typed=text)

    def choose(self, option: str, name: Name, location: ScreenLocation) -> None:
        is_native = False

        def choose_or_open(chooser: ScreenElement, handle: ElementHandle, ms: float) -> None:
            nonlocal is_native
            is_native = bool(chooser.input and chooser.input.startswith("select"))
            if is_native:
                labels = [plain_text(label) for label in chooser.options]
                if plain_text(option) not in labels:
                    raise Error(f'it has no choice "{option}", only: {", ".join(labels[:30])}')
                handle.select_option(index=labels.index(plain_text(option)), timeout=ms)
            elif chooser.role in ("combobox", "button"):
                handle.click(timeout=ms)

        chooser = self.act_on("choose from", name, search.LIST, location, choose_or_open)
        if is_native:
            return
        if chooser.role in ("combobox", "button"):
            # The list that opens is often drawn outside the dialog that holds its button.
            before = set(map(_identity, self._latest.elements))
            choice = ElementKind(
                "choice", lambda element: _OPTION.includes(element) or _identity(element) not in before
            )
            self.click(option, ScreenLocation(location.page_kind, location.title), choice)
        else:
            label = chooser.label
            self.click(option, location, ElementKind("choice", lambda t: _OPTION.includes(t) and _is_inside(t, label)))

    def set_ticked(self, name: Name, ticked: bool, location: ScreenLocation) -> None:
        verb = "tick" if ticked else "untick"

        def toggle(box: ScreenElement, handle: ElementHandle, ms: float) -> None:
            if box.ticked != ticked:
                handle.click(timeout=ms)

        def is_stuck(snapshot: PageSnapshot) -> bool:
            # A box may leave the screen once it is ticked, as a finished task does.
            box = search.find(snapshot, name, search.TICK_BOX)
            return isinstance(box, ScreenElement) and box.ticked != ticked

        page = self.page_at(location)
        self.act_on(verb, name, search.TICK_BOX, location, toggle)
        if not page.is_closed() and is_stuck(self.snapshot_until(location, lambda snapshot: not is_stuck(snapshot))):
            raise ProductFault(f"Could not {verb} {Reference.to(name)} {location}: clicking it did not change it.")

    def press(self, keys: str, location: ScreenLocation) -> None:
        if self.monitor.windows.press_global_shortcut(keys):
            return
        if problem := self.snapshot_until(location, lambda snapshot: not snapshot.problem).problem:
            raise ProductFault(f'Could not press "{keys}" {location}: {problem}')
        page = self.page_at(location)
        self.waiter.before_action()
        try:
            self.monitor.windows.press(page, keys)
        except Error as error:
            if "Unknown key" in error.message:
                raise SetupError(f'"{keys}" names no key. Write keys as "Enter", "Escape" or "Control+K".') from None
            if not _has_closed(page, error):
                raise

    def select_text(self, text: str, location: ScreenLocation) -> None:
        self.look_for(text)
        snapshot = self.snapshot_until(location, lambda snapshot: not snapshot.problem and snapshot.count(text))
        holders = [
            element
            for element in snapshot.elements
            if plain_text(text) in plain_text(element.source_text) and not snapshot.problem
        ]
        holder = min(holders, key=lambda element: len(element.source_text), default=None)
        if snapshot.problem or not snapshot.count(text):
            reason = snapshot.problem or f"it is not there. {search.nearest(text, snapshot.elements)}"
            raise ProductFault(f'Could not select "{text}" {location}: {reason}')
        handle = handle_of(holder) if holder else self.page_at(location).query_selector("body")
        if handle and (obstacle := self.monitor.windows.reach(handle)):
            raise ProductFault(f'Could not select "{text}" {location}: it is {obstacle}.')
        if not (handle and handle.evaluate(_SELECT, plain_text(text))):
            raise SetupError(f'Onlooker cannot select "{text}" {location}: it shows, but not as text of the page.')

    def act_on(
        self,
        verb: str,
        name: Name,
        kind: ElementKind,
        location: ScreenLocation,
        act: Callable[[ScreenElement, ElementHandle, float], object],
        typed: str | None = None,
        *,
        any_words: bool = False,
        if_disabled: bool = False,
    ) -> ScreenElement:
        """Finds the element and acts on it, and tries again if the page replaces it meanwhile."""
        deadline = time.monotonic() + self._timeout
        self.look_for(name)

        def attempt() -> ScreenElement | str:
            page = self.page_at(location)
            element = search.find(self.snapshot(location), name, kind, any_words=any_words)
            if isinstance(element, str):
                return element
            if not (element.enabled or if_disabled):
                return f"{element} is disabled."
            try:
                if not element.reachable and not is_on_top(element):
                    return f"{element} is behind a dialog."
                if obstacle := self.monitor.windows.reach(handle_of(element), focus=verb != "hover over"):
                    return f"{element} is {obstacle}."
                self.waiter.before_action()
                # An element that is found late still gets the time that one action takes on a busy machine.
                act(element, handle_of(element, typed), max(deadline - time.monotonic(), 5) * 1000)
            except Error as error:
                if any(words in error.message for words in _CANNOT_BE_TYPED):
                    raise SetupError(
                        f"Onlooker cannot {verb} {Reference.to(name)} {location}: {_failure_reason(error)}"
                    ) from None
                if not _has_closed(page, error):
                    return why_frozen(page) or _failure_reason(error)
            return element

        outcome = self.waiter.until(attempt, lambda outcome: isinstance(outcome, ScreenElement))
        if isinstance(outcome, str):
            raise ProductFault(f"Could not {verb} {Reference.to(name)} {location}: {outcome}")
        return outcome


def _is_changing(before: PageSnapshot, now: PageSnapshot) -> bool:
    """Figures alone may change for ever, as a clock's do."""
    return now.busy or re.sub(r"\d+", "", now.texts[0]) != re.sub(r"\d+", "", before.texts[0])


_PAGE_AT_REST: dict[str, Any] = {"is_readable": lambda snapshot: not snapshot.problem, "is_changing": _is_changing}


def _readable(moment: Moment, location: ScreenLocation) -> PageSnapshot | None:
    snapshot = search.narrow(moment.snapshot, location.within)
    return None if snapshot.problem else snapshot


def _identity(element: ScreenElement) -> tuple[str, ...]:
    """What identifies an element from one snapshot to the next."""
    return element.label, element.role, *(ancestor.role for ancestor in element.ancestors)


def _is_inside(element: ScreenElement, label: str) -> bool:
    return any(ancestor.label == label for ancestor in element.ancestors)


def _has_closed(page: Page, error: Error) -> bool:
    """Whether the action failed only because it closed its own window."""
    return page.is_closed() or "has been closed" in error.message


def _failure_reason(error: Error) -> str:
    """The last thing that Playwright's call log blames, or its message."""
    lines = [line.strip(" -") for line in error.message.splitlines()]
    for line in reversed(lines):
        if line.endswith("intercepts pointer events"):
            return f"it is covered by {line.removesuffix(' intercepts pointer events')}"
        if "element is " in line and "element is visible" not in line:
            return "it is " + line.partition("element is ")[2]
    return lines[0].partition(": ")[2] if lines[0].startswith("ElementHandle.") else lines[0]
