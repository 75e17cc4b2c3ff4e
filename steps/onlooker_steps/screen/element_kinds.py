"""`{things}`, the kinds of element that can be counted, and `{element}`, the ways to say which one is meant."""

import re

from onlooker.vocabulary import QUOTED, parameter_type, unquote
from onlooker_drivers.screen.references import ElementKind, Reference
from onlooker_drivers.screen.search import FIELD, REGION, TICK_BOX, with_role

_KINDS = {
    kind.noun: kind
    for kind in [
        with_role("button", "button"),
        with_role("link", "link"),
        with_role("tab", "tab"),
        with_role("heading", "heading"),
        with_role("image", "img"),
        with_role("row", "row"),
        with_role("list item", "listitem"),
        with_role("menu item", "menuitem", "menuitemcheckbox", "menuitemradio"),
        with_role("option", "option"),
        FIELD,
        TICK_BOX,
    ]
}

_THINGS = rf"tick boxes|(?:{'|'.join(_KINDS)})s?"
_ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"]
_ORDINAL = rf"{'|'.join(_ORDINALS)}|last|[1-9]\d*(?:st|nd|rd|th)"
_KIND = f"{_THINGS}|region"
_PARTS = re.compile(
    rf"the(?: ({_ORDINAL}))?(?: ({QUOTED}))?(?: ({_KIND}))?(?: (?:next to|beside) ({QUOTED}))?", re.IGNORECASE
)


def _kind(words: str) -> ElementKind:
    return (_KINDS | {"region": REGION})[words.lower().replace("boxes", "box").removesuffix("s")]


def _index(ordinal: str) -> int:
    if ordinal[0].isdecimal():
        return int(ordinal[:-2]) - 1
    return -1 if ordinal == "last" else _ORDINALS.index(ordinal)


def _reference(wording: str) -> Reference:
    if not (parts := _PARTS.fullmatch(wording)):
        return Reference.to(unquote(wording))
    ordinal, name, kind, beside = parts.groups()
    return Reference(
        wording,
        name and unquote(name),
        _kind(kind) if kind else None,
        _index(ordinal.lower()) if ordinal else None,
        beside and unquote(beside),
    )


parameter_type("things", _THINGS, _kind, f"one or several of: {', '.join(_KINDS)}")
parameter_type(
    "element",
    rf"{QUOTED}|the (?:{_ORDINAL}) {QUOTED}"
    rf"|the(?: (?:{_ORDINAL}))?(?: {QUOTED})? (?:{_KIND})(?: (?:next to|beside) {QUOTED})?",
    _reference,
    'a thing on screen: "Save", the "Help" link, the first "Delete", the last button, the button next to "Milk"',
)
