"""Picks out the thing that a person means by a name, or says why none can be picked."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from heapq import nlargest

from onlooker_drivers.core.text import shorten
from onlooker_drivers.screen.sight import CONTROLS, DIALOGS, FIELDS, Sight, Thing, occurrences, plain
from onlooker_drivers.screen.surfaces import Part

_LISTED = 6
_COMPARED = 2000
_ROWS = {"row", "listitem", "treeitem", "option"}
_CAPTIONED = FIELDS | {"checkbox", "radio", "switch"}
_NO_REGIONS = CONTROLS - {"listbox"} | _ROWS | {"text", "heading", "img", "section"}


@dataclass(frozen=True)
class Kind:
    noun: str
    includes: Callable[[Thing], bool]


def with_role(noun: str, *roles: str) -> Kind:
    return Kind(noun, lambda thing: thing.role in roles)


ANYTHING = Kind("thing", lambda _: True)
CONTROL = with_role("control", *CONTROLS)
FIELD = with_role("field", *FIELDS)
LIST = with_role("list", "combobox", "listbox", "radiogroup", "region", "group", "button")
TICK_BOX = Kind("tick box", lambda thing: thing.ticked is not None)


def find(sight: Sight, name: str, kind: Kind) -> Thing | str:
    """The one thing of that name, or the reason why there is none."""
    if sight.trouble:
        return sight.trouble
    candidates = [thing for thing in sight.things if kind.includes(thing)]
    found = _best_named([thing for thing in candidates if thing.reachable], name) or _best_named(candidates, name)
    if kind in (ANYTHING, CONTROL):
        # Beside a field that says "Search", it is the button that is meant.
        found = [thing for thing in found if thing.role not in FIELDS] or found
        # So is the one that shows the word, beside an icon of that name in the same part.
        if len({_part_around(thing) for thing in found}) == 1:
            found = [thing for thing in found if _key(thing.text) == _key(name)] or found
    if not found:
        what = "nothing" if kind is ANYTHING else f"no {kind.noun}"
        usable = [thing for thing in candidates if thing.role in CONTROLS or thing.role == "text"]
        return f'{what} is called "{name}". {nearest(name, usable or sight.things)}'
    # Several links to one address are one choice.
    if len(found) == 1 or (len({thing.address for thing in found}) == 1 and found[0].address not in (None, "", "#")):
        return found[0]
    return _ambiguous(f'"{name}"', found, 'Say which, with an ending such as: in the "Name" dialog, region or row.')


def narrow(sight: Sight, part: Part | None) -> Sight:
    """What is inside that part. Where there is no such part, or several, the sight's trouble says so."""
    if part is None or sight.trouble:
        return sight
    found = parts(sight, part)
    if len(found) == 1:
        return sight.inside(found[0])
    if found:
        return replace(sight, trouble=_ambiguous(str(part), found, "Use a name that only one of them has."))
    others = nearest(part.name or "", parts(sight, Part(part.kind)) or sight.things)
    return replace(sight, trouble=f"{part} is not on screen. {others}")


def parts(sight: Sight, part: Part) -> list[Thing]:
    if part.kind == "sidebar":
        asides = [thing for thing in sight.things if thing.role == "complementary" or _key(thing.label) == "sidebar"]
        bars = [t for t in asides if t.role not in _NO_REGIONS] or [t for t in sight.things if t.role == "navigation"]
        return [bar for bar in bars if not set(bars).intersection(bar.around)]
    roles = {"dialog": DIALOGS, "row": _ROWS}.get(part.kind)
    found = [thing for thing in sight.things if (thing.role in roles if roles else thing.role not in _NO_REGIONS)]
    if part.name is None:
        return found
    key = _key(part.name)
    if part.kind == "row":
        whole = [row for row in found if key in map(_key, [*row.names, *row.lines])]
        return _innermost(whole or [row for row in found if occurrences(part.name, plain(row.text))])
    named = [thing for thing in found if key in map(_key, [*thing.names, thing.test_id or ""])]
    if named:
        return _innermost(named)
    # With no label, a part goes by the heading or the first line that it shows.
    headed = [thing for thing in found if key in map(_key, thing.lines[:1])]
    headings = [thing for thing in sight.things if thing.role == "heading" and _key(thing.text) == key]
    owners = [thing for thing in found if any(thing in heading.around for heading in headings)]
    if regions := _innermost([t for t in headed + owners if len(t.lines) > 1] or headed):
        return regions
    cards = [thing for thing in sight.things if thing.role == "section" and part.kind == "region"]
    return [card for card in cards if any(card in heading.around for heading in headings)]


def nearest(wanted: str, things: Iterable[Thing]) -> str:
    labels = {str(thing): thing.label for thing in things if thing.label}
    return nearest_of(wanted, labels)


def nearest_of(wanted: str, choices: dict[str, str]) -> str:
    """`choices` maps what to print to what to compare."""
    if not choices:
        return "Nothing else is there."
    matcher = SequenceMatcher(b=wanted.casefold()[:200])

    def likeness(shown: str) -> float:
        matcher.set_seq1(choices[shown].casefold()[:200])
        return matcher.ratio() + (wanted.casefold() in choices[shown].casefold())

    return "The nearest on screen:" + _listed(nlargest(_LISTED, list(choices)[:_COMPARED], key=likeness))


def _key(name: str) -> str:
    """People leave out case, icons and closing marks: "Name:", "＋ New" and "Save as…"."""
    return re.sub(r"^\W+|[^\w+#)%]+$", "", plain(name)).casefold() or plain(name)


def _best_named(things: list[Thing], name: str) -> list[Thing]:
    controls = [thing for thing in things if thing.role in CONTROLS]
    others = [thing for thing in things if thing.role not in CONTROLS]
    exact, key = plain(name), _key(name)

    def wholes(thing: Thing) -> list[str]:
        # A field is not called by what it holds, unless it has no other name.
        return [*thing.names, *([] if thing.role in FIELDS and thing.names else [thing.text, thing.written])]

    def is_nicknamed(thing: Thing) -> bool:
        return key in map(_key, thing.nicknames)

    ways: list[tuple[list[Thing], Callable[[Thing], bool]]] = [
        (controls, lambda thing: exact in map(plain, wholes(thing))),
        (controls, lambda thing: key in map(_key, wholes(thing))),
        (controls, lambda thing: thing.role not in FIELDS and key in map(_key, thing.lines)),
        (controls, lambda thing: thing.role not in _CAPTIONED and is_nicknamed(thing)),
        (others, lambda thing: exact in map(plain, wholes(thing))),
        (others, lambda thing: key in map(_key, wholes(thing))),
        (things, is_nicknamed),
        (things, lambda thing: thing.test_id == name),
    ]
    for group, is_named in ways:
        if found := list(filter(is_named, group)):
            return _innermost(found)
    return []


def _part_around(thing: Thing) -> Thing | None:
    return next((around for around in thing.around if around.role in DIALOGS | _ROWS), None)


def _innermost(things: Sequence[Thing]) -> list[Thing]:
    outer = {around for thing in things for around in thing.around}
    return [thing for thing in dict.fromkeys(things) if thing not in outer]


def _ambiguous(what: str, found: list[Thing], fix: str) -> str:
    def located(thing: Thing) -> str:
        context = next((around for around in thing.around if around.label not in ("", thing.label)), None)
        return f"{thing}, in {context}" if context else f"{thing}: {shorten(plain(thing.text), 60)}".rstrip(": ")

    return f"{what} could mean {len(found)} things:{_listed(map(located, found[:_LISTED]))}\n{fix}"


def _listed(lines: Iterable[str]) -> str:
    return "".join(f"\n  - {line}" for line in lines)
