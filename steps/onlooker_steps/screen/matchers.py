"""Judges what a screen showed."""

import shlex
from collections.abc import Callable

from onlooker_drivers.core.text import counted, shorten
from onlooker_drivers.screen import search
from onlooker_drivers.screen.locations import Container, ScreenLocation
from onlooker_drivers.screen.picture_difference import PictureDifference
from onlooker_drivers.screen.references import ElementKind, Name, Reference
from onlooker_drivers.screen.snapshot import PageSnapshot, ScreenElement, occurrences, plain_text
from onlooker_steps.matchers.check import Check

_MARGIN = 40


def _on_screen(
    expected: str, location: ScreenLocation, find_fault: Callable[[PageSnapshot], str | None]
) -> Check[PageSnapshot]:
    """No check passes on a screen that could not be judged."""
    return Check(f"{expected} {location}", lambda snapshot: snapshot.problem or find_fault(snapshot))


def _absent(text: str, snapshot: PageSnapshot) -> str:
    if missing := snapshot.no_match_for(text):
        return missing
    for element in snapshot.elements:
        if element.value and element.input != "password" and occurrences(text, plain_text(element.value)):
            return f'it is only in {element}, where it was typed. To check that, say: the "{element.label}" field holds'
    lines = {f'"{shorten(line, 120)}"': line for line in snapshot.root.lines}
    return f"it is not there. {search.nearest_of(text, lines)}"


def shows(text: str, location: ScreenLocation) -> Check[PageSnapshot]:
    return _on_screen(f'"{text}"', location, lambda snapshot: None if snapshot.count(text) else _absent(text, snapshot))


def does_not_show(text: str, location: ScreenLocation) -> Check[PageSnapshot]:
    def find_fault(snapshot: PageSnapshot) -> str | None:
        if snapshot.given_name(text) and snapshot.count(text):
            return f'what [names] calls "{text}" is there'
        for found in occurrences(text, snapshot.texts[0], any_case=True):
            return f'it is there: "{found.string[max(0, found.start() - _MARGIN) : found.end() + _MARGIN]}"'
        return None

    return _on_screen(f'no "{text}"', location, find_fault)


def shows_times(text: str, times: int, location: ScreenLocation) -> Check[PageSnapshot]:
    def find_fault(snapshot: PageSnapshot) -> str | None:
        if (count := snapshot.count(text)) == times:
            return None
        return f"it is there {counted(count, 'time')}" if count else _absent(text, snapshot)

    return _on_screen(f'"{text}" {counted(times, "time")}', location, find_fault)


def shows_count(count: int, kind: ElementKind, location: ScreenLocation) -> Check[PageSnapshot]:
    def find_fault(snapshot: PageSnapshot) -> str | None:
        found = list(filter(kind.includes, snapshot.elements))
        listed = "".join(f"\n  - {element}" for element in found[:10])
        return None if len(found) == count else f"it has {counted(len(found), kind.noun)}{listed}"

    return _on_screen(counted(count, kind.noun), location, find_fault)


def _about(
    name: Name, kind: ElementKind, expected: str, location: ScreenLocation, judge: Callable[[ScreenElement], str | None]
) -> Check[PageSnapshot]:
    def find_fault(snapshot: PageSnapshot) -> str | None:
        found = search.find(snapshot, name, kind)
        return found if isinstance(found, str) else judge(found)

    return _on_screen(f"{Reference.to(name)} {expected}", location, find_fault)


def has_enabled(name: Name, enabled: bool, location: ScreenLocation) -> Check[PageSnapshot]:
    wanted, other = ("enabled", "disabled") if enabled else ("disabled", "enabled")
    return _about(
        name, search.CONTROL, wanted, location, lambda it: None if it.enabled == enabled else f"{it} is {other}"
    )


def has_ticked(name: Name, ticked: bool, location: ScreenLocation) -> Check[PageSnapshot]:
    wanted, other = ("ticked", "not ticked") if ticked else ("not ticked", "ticked")
    return _about(
        name, search.TICK_BOX, wanted, location, lambda it: None if it.ticked == ticked else f"{it} is {other}"
    )


def has_value(name: str, value: str, location: ScreenLocation) -> Check[PageSnapshot]:
    def judge(field: ScreenElement) -> str | None:
        held = plain_text(field.text if field.value is None else field.value)
        if held == plain_text(value):
            return None
        if not held:
            return f"{field} is empty"
        return f"{field} holds " + ("another password" if field.input == "password" else f'"{shorten(held)}"')

    return _about(name, search.FIELD, f'holding "{value}"' if value else "empty", location, judge)


def has_dialog_open(name: str, location: ScreenLocation) -> Check[PageSnapshot]:
    dialog = Container("dialog", name)

    def find_fault(snapshot: PageSnapshot) -> str | None:
        if search.containers(snapshot, dialog):
            return None
        others = ", ".join(map(str, search.containers(snapshot, Container("dialog"))))
        return f"what is open is {others}" if others else "no dialog is open"

    return _on_screen(f"{dialog} open", location, find_fault)


def has_dialog_closed(name: str, location: ScreenLocation) -> Check[PageSnapshot]:
    dialog = Container("dialog", name)

    def find_fault(snapshot: PageSnapshot) -> str | None:
        if search.containers(snapshot, dialog):
            return "it is open"
        # A name that was cut short would fit no dialog, and so always pass.
        near = [
            each
            for each in search.containers(snapshot, Container("dialog"))
            if occurrences(name, each.label, any_case=True)
        ]
        return f"{near[0]} is open" if near else None

    return _on_screen(f"{dialog} closed", location, find_fault)


def include_one_saying(text: str, noun: str) -> Check[tuple[str, ...]]:
    """Judges the words of the boxes that the browser or the system showed."""

    def find_fault(said: tuple[str, ...]) -> str | None:
        if any(occurrences(text, plain_text(words)) for words in said):
            return None
        return "they said: " + ", ".join(f'"{shorten(words)}"' for words in said[-5:]) if said else "none was shown"

    return Check(f'{noun} that says "{text}"', find_fault)


def looks_like(name: str, percent: float, scenario_location: str) -> Check[PictureDifference]:
    command = shlex.join(["onlooker", "run", "--approve", scenario_location])
    approve = f"If the picture in the report is right, approve it for this scenario:\n{command}"

    def fault(seen: PictureDifference) -> str | None:
        if seen.approved_size is None:
            return f"no such picture has been approved.\n{approve}"
        if seen.size != seen.approved_size:
            sizes = "it is {} by {} pixels, and the picture is {} by {}".format(*seen.size, *seen.approved_size)
            return f"{sizes}.\n{approve}"
        if not seen.compared:
            return "the masks cover all of it, so nothing was checked"
        if not seen.area or seen.percent <= percent:
            return None
        area = "between ({}, {}) and ({}, {})".format(*seen.area)
        return f"it differs in {counted(seen.differing, 'pixel')} ({seen.percent:.2f}%), {area}.\n{approve}"

    return Check(f'a screen like the approved picture "{name}"' + (f", within {percent:g}%" if percent else ""), fault)
