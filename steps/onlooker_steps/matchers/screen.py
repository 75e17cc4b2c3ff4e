"""Judges what a screen showed."""

from collections.abc import Callable

from onlooker_drivers.core.text import counted, shorten
from onlooker_drivers.screen import finding
from onlooker_drivers.screen.finding import Kind
from onlooker_drivers.screen.sight import Sight, Thing, occurrences, plain
from onlooker_drivers.screen.surfaces import Part, Place
from onlooker_steps.matchers.check import Check

_MARGIN = 40


def _on_screen(expected: str, place: Place, find_fault: Callable[[Sight], str | None]) -> Check[Sight]:
    """No check passes on a screen that could not be judged."""
    return Check(f"{expected} {place}", lambda sight: sight.trouble or find_fault(sight))


def _absent(text: str, sight: Sight) -> str:
    for thing in sight.things:
        if thing.value and thing.input != "password" and occurrences(text, plain(thing.value)):
            return f'it is only in {thing}, where it was typed. To check that, say: the "{thing.label}" field holds'
    lines = {f'"{shorten(line, 120)}"': line for line in sight.whole.lines}
    return f"it is not there. {finding.nearest_of(text, lines)}"


def shows(text: str, place: Place) -> Check[Sight]:
    return _on_screen(f'"{text}"', place, lambda sight: None if sight.count(text) else _absent(text, sight))


def does_not_show(text: str, place: Place) -> Check[Sight]:
    def find_fault(sight: Sight) -> str | None:
        for found in occurrences(text, sight.wordings[0], any_case=True):
            return f'it is there: "{found.string[max(0, found.start() - _MARGIN) : found.end() + _MARGIN]}"'
        return None

    return _on_screen(f'no "{text}"', place, find_fault)


def shows_times(text: str, times: int, place: Place) -> Check[Sight]:
    def find_fault(sight: Sight) -> str | None:
        if (count := sight.count(text)) == times:
            return None
        return f"it is there {counted(count, 'time')}" if count else _absent(text, sight)

    return _on_screen(f'"{text}" {counted(times, "time")}', place, find_fault)


def shows_count(count: int, kind: Kind, place: Place) -> Check[Sight]:
    def find_fault(sight: Sight) -> str | None:
        found = list(filter(kind.includes, sight.things))
        listed = "".join(f"\n  - {thing}" for thing in found[:10])
        return None if len(found) == count else f"it has {counted(len(found), kind.noun)}{listed}"

    return _on_screen(counted(count, kind.noun), place, find_fault)


def _about(name: str, kind: Kind, expected: str, place: Place, judge: Callable[[Thing], str | None]) -> Check[Sight]:
    def find_fault(sight: Sight) -> str | None:
        found = finding.find(sight, name, kind)
        return found if isinstance(found, str) else judge(found)

    return _on_screen(f'"{name}" {expected}', place, find_fault)


def has_enabled(name: str, enabled: bool, place: Place) -> Check[Sight]:
    wanted, other = ("enabled", "disabled") if enabled else ("disabled", "enabled")
    return _about(
        name, finding.CONTROL, wanted, place, lambda it: None if it.enabled == enabled else f"{it} is {other}"
    )


def has_ticked(name: str, ticked: bool, place: Place) -> Check[Sight]:
    wanted, other = ("ticked", "not ticked") if ticked else ("not ticked", "ticked")
    return _about(name, finding.TICK_BOX, wanted, place, lambda it: None if it.ticked == ticked else f"{it} is {other}")


def has_value(name: str, value: str, place: Place) -> Check[Sight]:
    def judge(field: Thing) -> str | None:
        held = plain(field.text if field.value is None else field.value)
        if held == plain(value):
            return None
        if not held:
            return f"{field} is empty"
        return f"{field} holds " + ("another password" if field.input == "password" else f'"{shorten(held)}"')

    return _about(name, finding.FIELD, f'holding "{value}"' if value else "empty", place, judge)


def has_dialog_open(name: str, place: Place) -> Check[Sight]:
    dialog = Part("dialog", name)

    def find_fault(sight: Sight) -> str | None:
        if finding.parts(sight, dialog):
            return None
        others = ", ".join(map(str, finding.parts(sight, Part("dialog"))))
        return f"what is open is {others}" if others else "no dialog is open"

    return _on_screen(f"{dialog} open", place, find_fault)


def has_dialog_closed(name: str, place: Place) -> Check[Sight]:
    dialog = Part("dialog", name)

    def find_fault(sight: Sight) -> str | None:
        if finding.parts(sight, dialog):
            return "it is open"
        # A name that was cut short would fit no dialog, and so always pass.
        near = [each for each in finding.parts(sight, Part("dialog")) if occurrences(name, each.label, any_case=True)]
        return f"{near[0]} is open" if near else None

    return _on_screen(f"{dialog} closed", place, find_fault)


def include_one_saying(text: str, noun: str) -> Check[tuple[str, ...]]:
    """Judges the words of the boxes that the browser or the system showed."""

    def find_fault(said: tuple[str, ...]) -> str | None:
        if any(occurrences(text, plain(words)) for words in said):
            return None
        return "they said: " + ", ".join(f'"{shorten(words)}"' for words in said[-5:]) if said else "none was shown"

    return Check(f'{noun} that says "{text}"', find_fault)
