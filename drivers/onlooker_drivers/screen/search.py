"""Finds an element or a container in a snapshot by its name, or says why there is none."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from heapq import nlargest

from onlooker_drivers.core.text import counted, did_you_mean, shorten
from onlooker_drivers.screen.locations import Container
from onlooker_drivers.screen.references import ElementKind, Name, Reference
from onlooker_drivers.screen.snapshot import (
    CONTROLS,
    DIALOGS,
    FIELDS,
    PageSnapshot,
    ScreenElement,
    occurrences,
    plain_text,
)

_LISTED = 6
_COMPARED = 2000
_ROWS = {"row", "listitem", "treeitem", "option"}
_CAPTIONED = FIELDS | {"checkbox", "radio", "switch"}
_NO_REGIONS = CONTROLS - {"listbox"} | _ROWS | {"text", "heading", "img", "section"}


def with_role(noun: str, *roles: str) -> ElementKind:
    return ElementKind(noun, lambda element: element.role in roles)


ANYTHING = ElementKind("thing", lambda _: True)
CONTROL = with_role("control", *CONTROLS)
FIELD = with_role("field", *FIELDS)
LIST = with_role("list", "combobox", "listbox", "radiogroup", "region", "group", "button")
TICK_BOX = ElementKind("tick box", lambda element: element.ticked is not None)
REGION = ElementKind("region", lambda element: element.role not in _NO_REGIONS)
_SAY_WHICH = 'Say which, with "the first", "the last" or an ending such as: in the "Name" dialog, region or row.'


def find(snapshot: PageSnapshot, name: Name, kind: ElementKind, *, any_words: bool = False) -> ScreenElement | str:
    """The one element that is meant, or the reason why there is none.

    With `any_words`, a name that nothing has may be a part of some text, which is then the result.
    """
    if snapshot.problem:
        return snapshot.problem
    wanted = Reference.to(name)
    found = _all_meant(snapshot, wanted, kind)
    if any_words and not found and wanted.name and not (wanted.kind or snapshot.given_name(wanted.name)):
        found = _runs_of_words(snapshot, wanted.name)
    if not found:
        return _why_none(snapshot, wanted, wanted.kind or kind)
    if wanted.index is not None:
        return found[wanted.index] if wanted.index < len(found) else f"it has only {counted(len(found), 'such thing')}."
    # Several links to one address are one choice.
    if len(found) == 1 or (
        len({element.address for element in found}) == 1 and found[0].address not in (None, "", "#")
    ):
        return found[0]
    return _ambiguous(str(wanted), found, _SAY_WHICH)


def _all_meant(snapshot: PageSnapshot, wanted: Reference, kind: ElementKind) -> list[ScreenElement]:
    candidates = [each for each in snapshot.elements if kind.includes(each) and (wanted.kind or kind).includes(each)]
    if wanted.beside:
        candidates = [each for each in candidates if _is_beside(each, wanted.beside)]
    reachable = [element for element in candidates if element.reachable]
    if wanted.name is None:
        return reachable or candidates
    if given := snapshot.given_name(wanted.name):
        # A selector often names the box around a field.
        return [each for each in candidates if given in each.given_names] or [
            each for each in candidates if any(given in ancestor.given_names for ancestor in each.ancestors)
        ]
    if wanted.kind and wanted.kind.noun in ("region", "row") and kind is ANYTHING and not wanted.beside:
        return containers(snapshot, Container(wanted.kind.noun, wanted.name))
    found = _best_named(reachable, wanted.name) or _best_named(candidates, wanted.name)
    if kind in (ANYTHING, CONTROL):
        # Beside a field that says "Search", it is the button that is meant.
        found = [element for element in found if element.role not in FIELDS] or found
        # So is the one that shows the word, beside an icon of that name in the same part.
        if wanted.index is None and len({_container_of(element) for element in found}) == 1:
            found = [element for element in found if _key(element.text) == _key(wanted.name)] or found
    return found


def _is_beside(element: ScreenElement, words: str) -> bool:
    return bool(occurrences(words, plain_text(element.nearby_text), any_case=True))


def _runs_of_words(snapshot: PageSnapshot, words: str) -> list[ScreenElement]:
    """One element for each place where the words show: the innermost that holds them, narrowed to those words."""
    counts = {element: count for element in snapshot.elements if (count := element.count(words))}
    own = dict(counts)
    for element, count in counts.items():
        if outer := next((ancestor for ancestor in element.ancestors if ancestor in counts), None):
            own[outer] -= count
    runs = [replace(holder, words=(plain_text(words), index)) for holder in own for index in range(own[holder])]
    return [run for run in runs if run.reachable] or runs


def _why_none(snapshot: PageSnapshot, wanted: Reference, kind: ElementKind) -> str:
    candidates = [element for element in snapshot.elements if kind.includes(element)]
    if wanted.name and (missing := snapshot.no_match_for(wanted.name)):
        return missing
    if wanted.name and snapshot.given_name(wanted.name):
        return f'what [names] calls "{wanted.name}" is no {kind.noun}, and holds none.'
    if wanted.name is None or wanted.beside:
        where = f' next to "{wanted.beside}"' if wanted.beside else ""
        return f"there is no such {kind.noun}{where}."
    what = "nothing" if kind is ANYTHING else f"no {kind.noun}"
    usable = [element for element in candidates if element.role in CONTROLS or element.role == "text"]
    unnamed = [element for element in usable if not element.label]
    hint = (
        f"\n{counted(len(unnamed), 'control')} on screen cannot be called by name. Say which by its kind, as in: the "
        'last button, or: the button next to "Some words". Or give it a name under [names] in the settings.'
    )
    nearby = nearest(wanted.name, usable or snapshot.elements)
    given = did_you_mean(wanted.name, list(snapshot.selectors))
    return f'{what} is called "{wanted.name}".{given} {nearby}{hint if unnamed else ""}'


def narrow(snapshot: PageSnapshot, container: Container | None) -> PageSnapshot:
    """The snapshot cut down to that container. If there is none, or several, its `problem` says so."""
    if container is None or snapshot.problem:
        return snapshot
    found = containers(snapshot, container)
    if len(found) == 1:
        return snapshot.inside(found[0])
    if found:
        return replace(snapshot, problem=_ambiguous(str(container), found, "Use a name that only one of them has."))
    if container.name and (missing := snapshot.no_match_for(container.name)):
        return replace(snapshot, problem=missing)
    others = nearest(container.name or "", containers(snapshot, Container(container.kind)) or snapshot.elements)
    return replace(snapshot, problem=f"{container} is not on screen. {others}")


def containers(snapshot: PageSnapshot, container: Container) -> list[ScreenElement]:
    if container.name and (given := snapshot.given_name(container.name)):
        return [element for element in snapshot.elements if given in element.given_names]
    if container.kind == "sidebar":
        asides = [
            element
            for element in snapshot.elements
            if element.role == "complementary" or _key(element.label) == "sidebar"
        ]
        bars = [t for t in asides if t.role not in _NO_REGIONS] or [
            t for t in snapshot.elements if t.role == "navigation"
        ]
        return [bar for bar in bars if not set(bars).intersection(bar.ancestors)]
    roles = {"dialog": DIALOGS, "row": _ROWS}.get(container.kind)
    found = [
        element
        for element in snapshot.elements
        if (element.role in roles if roles else element.role not in _NO_REGIONS)
    ]
    if container.name is None:
        return found
    key = _key(container.name)
    if container.kind == "row":
        exact = [row for row in found if key in map(_key, [*row.names, *row.lines])]
        return _innermost(exact or [row for row in found if occurrences(container.name, plain_text(row.text))])
    named = [element for element in found if key in map(_key, [*element.names, element.test_id or ""])]
    if named:
        return _innermost(named)
    # With no label, a part goes by the heading or the first line that it shows.
    headed = [element for element in found if key in map(_key, element.lines[:1])]
    headings = [element for element in snapshot.elements if element.role == "heading" and _key(element.text) == key]
    owners = [element for element in found if any(element in heading.ancestors for heading in headings)]
    if regions := _innermost([t for t in headed + owners if len(t.lines) > 1] or headed):
        return regions
    cards = [element for element in snapshot.elements if element.role == "section" and container.kind == "region"]
    return [card for card in cards if any(card in heading.ancestors for heading in headings)]


def nearest(wanted: str, elements: Iterable[ScreenElement]) -> str:
    labels = {str(element): element.label for element in elements if element.label}
    return nearest_of(wanted, labels)


def nearest_of(wanted: str, choices: dict[str, str]) -> str:
    """`choices` maps what to print to what to compare."""
    if not choices:
        return "Nothing else is there."
    matcher = SequenceMatcher(b=wanted.casefold()[:200])

    def similarity(shown: str) -> float:
        matcher.set_seq1(choices[shown].casefold()[:200])
        return matcher.ratio() + (wanted.casefold() in choices[shown].casefold())

    return "The nearest on screen:" + _listed(nlargest(_LISTED, list(choices)[:_COMPARED], key=similarity))


def _key(name: str) -> str:
    """The name without the case, icons and closing marks that people leave out, as in "Name:" or "＋ New"."""
    return re.sub(r"^\W+|[^\w+#)%]+$", "", plain_text(name)).casefold() or plain_text(name)


def _best_named(elements: list[ScreenElement], name: str) -> list[ScreenElement]:
    controls = [element for element in elements if element.role in CONTROLS]
    others = [element for element in elements if element.role not in CONTROLS]
    exact, key = plain_text(name), _key(name)

    def full_names(element: ScreenElement) -> list[str]:
        # A field is not called by what it holds, unless it has no other name.
        return [
            *element.names,
            *filter(str.strip, [element.content_name]),
            *([] if element.role in FIELDS and element.names else [element.text, element.source_text]),
        ]

    def has_fallback_name(element: ScreenElement) -> bool:
        return key in map(_key, element.fallback_names)

    ways: list[tuple[list[ScreenElement], Callable[[ScreenElement], bool]]] = [
        (controls, lambda element: exact in map(plain_text, full_names(element))),
        (controls, lambda element: key in map(_key, full_names(element))),
        (controls, lambda element: element.role not in FIELDS and key in map(_key, element.lines)),
        (controls, lambda element: element.role not in _CAPTIONED and has_fallback_name(element)),
        (others, lambda element: exact in map(plain_text, full_names(element))),
        (others, lambda element: key in map(_key, full_names(element))),
        (elements, has_fallback_name),
        (elements, lambda element: element.test_id == name),
    ]
    for group, is_named in ways:
        if found := list(filter(is_named, group)):
            return _innermost(found)
    return []


def _container_of(element: ScreenElement) -> ScreenElement | None:
    return next((ancestor for ancestor in element.ancestors if ancestor.role in DIALOGS | _ROWS), None)


def _innermost(elements: Sequence[ScreenElement]) -> list[ScreenElement]:
    outer = {ancestor for element in elements for ancestor in element.ancestors}
    return [element for element in dict.fromkeys(elements) if element not in outer]


def _ambiguous(what: str, found: list[ScreenElement], fix: str) -> str:
    def located(element: ScreenElement) -> str:
        if not element.label and element.nearby_text.strip():
            return f'{element}, next to "{shorten(plain_text(element.nearby_text), 60)}"'
        context = next((ancestor for ancestor in element.ancestors if ancestor.label not in ("", element.label)), None)
        return (
            f"{element}, in {context}"
            if context
            else f"{element}: {shorten(plain_text(element.text), 60)}".rstrip(": ")
        )

    return f"{what} could mean {len(found)} things:{_listed(map(located, found[:_LISTED]))}\n{fix}"


def is_in_doubt(snapshot: PageSnapshot, words: str) -> bool:
    """Whether somewhere the words lie under something that only pixels could see through."""
    if not any(element.doubtful for element in snapshot.elements):
        return False
    if given := snapshot.given_name(words):
        return any(element.doubtful and given in element.given_names for element in snapshot.elements)
    holders = [each for each in snapshot.elements if occurrences(words, plain_text(each.text), any_case=True)]
    return any(holder.doubtful for holder in _innermost(holders))


def is_ambiguous(reason: str) -> bool:
    """Whether `find` gave that reason because several things fit."""
    return reason.endswith(_SAY_WHICH)


def _listed(lines: Iterable[str]) -> str:
    return "".join(f"\n  - {line}" for line in lines)
