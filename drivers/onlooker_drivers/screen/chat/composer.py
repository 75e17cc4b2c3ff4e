"""Finds a chat's field and its buttons, with no selector, and uses them."""

import re
from collections.abc import Callable

from onlooker_drivers.core.errors import ProductFault
from onlooker_drivers.core.text import fold
from onlooker_drivers.core.waiting import eventually
from onlooker_drivers.screen import search
from onlooker_drivers.screen.chat.exchange import STOP
from onlooker_drivers.screen.driver import Screen
from onlooker_drivers.screen.locations import ScreenLocation
from onlooker_drivers.screen.references import ElementKind, Name, Reference
from onlooker_drivers.screen.snapshot import PageSnapshot, ScreenElement

FIELD, SEND_BUTTON, STOP_BUTTON = "chat field", "send button", "stop button"
"""Under these keys, [names] in the settings can say which is meant."""

_FOR_CHAT = re.compile(r"(?i)\b(?:message|ask|chat|question|prompt|type|reply|say|talk|send|write|help)")
_FOR_OTHER_THINGS = re.compile(
    r"(?i)\b(?:search|filter|find|system|instructions|key|token|url|endpoint|host|name|title|e-?mail|feedback)\b"
)
_SENDS = re.compile(r"(?i)\W*(?:send|submit|ask)(?:[ _-](?:message|prompt|question|button|it|ai))?\W*(?:\(.*\))?")
_NEARBY_BUTTONS = 6
_TIME_TO_REACT = 2


class Composer:
    def __init__(self, screen: Screen, location: ScreenLocation, pause: Callable[[float], object]) -> None:
        self._screen = screen
        self._location = location
        self._pause = pause

    def type(self, text: str) -> None:
        snapshot = self._screen.snapshot_until(self._location, lambda seen: (field := _field(seen)) and field.enabled)
        if not (field := _field(snapshot)):
            reason = snapshot.problem or f'it has no field for text. Name one "{FIELD}" under [names] in the settings.'
            raise ProductFault(f"Could not ask the bot {self._location}: {reason}")
        self._screen.type(text, _reference(snapshot, field, "the chat's field"), self._location)

    def send(self, text: str, has_reacted: Callable[[], object]) -> None:
        """Clicks the send button, or presses Enter. If Enter does nothing, clicks the button after the field."""
        snapshot = self._screen.snapshot(self._location)
        if snapshot.given_name(SEND_BUTTON):
            self._screen.click(SEND_BUTTON, self._location)
            return
        if named := [each for each in _buttons_near(snapshot) if any(map(_SENDS.fullmatch, _names(each)))]:
            self._screen.click(_reference(snapshot, named[0], "the send button"), self._location)
            return
        self._screen.press("Enter", self._location)

        def is_sent() -> object:
            if has_reacted() or self._screen.monitor.is_loading():
                return True
            field = _field(self._screen.snapshot(self._location))
            return not (field and field.enabled and fold(text) == fold(field.value or ""))

        if not eventually(is_sent, timeout=_TIME_TO_REACT, pause=self._pause):
            self.type(text)
            snapshot = self._screen.snapshot(self._location)
            if not (buttons := [each for each in _buttons_near(snapshot) if each.enabled]):
                raise ProductFault(f"Could not ask the bot {self._location}: Enter did nothing, and it has no button.")
            self._screen.click(_reference(snapshot, buttons[0], "the button by the chat's field"), self._location)

    def press_stop(self) -> None:
        def find(snapshot: PageSnapshot) -> list[ScreenElement]:
            buttons = [each for each in snapshot.elements if each.role == "button" and each.enabled]
            return [each for each in buttons if any(map(STOP.search, _names(each)))]

        snapshot = self._screen.snapshot_until(self._location, lambda seen: seen.given_name(STOP_BUTTON) or find(seen))
        if snapshot.given_name(STOP_BUTTON):
            self._screen.click(STOP_BUTTON, self._location)
        elif found := find(snapshot):
            self._screen.click(_reference(snapshot, found[-1], "the stop button"), self._location)
        else:
            raise ProductFault(
                f"There is no stop button {self._location}. If it has no label, name it "
                f'"{STOP_BUTTON}" under [names] in the settings.'
            )


def _names(element: ScreenElement) -> list[str]:
    names = [*element.names, element.text, element.content_name, *element.fallback_names, element.test_id or ""]
    return [name.strip().replace("_", " ") for name in names]


def _field(snapshot: PageSnapshot) -> ScreenElement | None:
    """The likeliest field, and of equals the last."""
    if snapshot.given_name(FIELD):
        named = search.find(snapshot, FIELD, search.FIELD)
        return None if isinstance(named, str) else named

    def likelihood(field: ScreenElement) -> tuple[bool, ...]:
        label = " ".join([*field.names, *field.fallback_names])
        for_chat, for_others = bool(_FOR_CHAT.search(label)), bool(_FOR_OTHER_THINGS.search(label))
        return field.reachable, not for_others, for_chat, field.enabled, field.input != "text"

    fields = [
        each
        for each in ([] if snapshot.problem else snapshot.elements)
        if each.role in ("textbox", "combobox") and each.input in (None, "text", "textarea")
        if each.role == "textbox" or each.input == "textarea"
    ]
    return max(reversed(fields), key=likelihood, default=None)


def _buttons_near(snapshot: PageSnapshot) -> list[ScreenElement]:
    """The first few after the chat's field, then the one before it."""
    if not (field := _field(snapshot)):
        return []
    place = snapshot.elements.index(field)
    before, after = (
        [each for each in elements if each.role == "button"]
        for elements in (snapshot.elements[:place], snapshot.elements[place:])
    )
    return [*after[:_NEARBY_BUTTONS], *before[-1:]]


def _reference(snapshot: PageSnapshot, element: ScreenElement, wording: str) -> Name:
    """Finds the element again in a later snapshot."""

    def is_alike(other: ScreenElement) -> bool:
        return (other.role, other.input, other.names) == (element.role, element.input, element.names) and (
            element.role != "button" or other.label == element.label
        )

    alike = [each for each in snapshot.elements if is_alike(each) and each.reachable == element.reachable]
    # From the end, as new messages bring buttons of their own above it.
    return Reference(wording, kind=ElementKind(element.role, is_alike), index=alike.index(element) - len(alike))
