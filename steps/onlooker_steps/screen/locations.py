"""`{where}`: the optional ending that says where on screen a step looks. It brings its own leading space."""

import re

from onlooker.vocabulary import QUOTED, parameter_type, unquote
from onlooker_drivers.screen.locations import Container, PageKind, ScreenLocation

_PART = rf"{QUOTED} (?:dialog|region|row)|dialog|sidebar"
_SURFACE = rf"popup|side panel|options page|main window|page|{QUOTED} (?:window|tab)"
_ENDING = re.compile(rf"(?: in the ({_PART}))?(?: (?:in|on|of) the ({_SURFACE}))?", re.IGNORECASE)


def _name_and_kind(words: str) -> tuple[str | None, str]:
    if words[0].isalpha():
        return None, words.lower()
    quoted, _, kind = words.rpartition(" ")
    return unquote(quoted), kind.lower()


def _location(ending: str) -> ScreenLocation:
    found = _ENDING.fullmatch(ending)
    assert found
    name, container = _name_and_kind(found[1]) if found[1] else (None, None)
    title, page_kind = _name_and_kind(found[2] or "page")
    known = {"page": PageKind.MAIN, "tab": PageKind.WINDOW}
    return ScreenLocation(
        known.get(page_kind) or PageKind(page_kind), title, Container(container, name) if container else None
    )


parameter_type(
    "where",
    rf"(?: in the (?:{_PART}))?(?: (?:in|on|of) the (?:{_SURFACE}))?",
    _location,
    'optional: in the "Name" dialog, region or row, in the dialog, in the sidebar; '
    'then in the popup, in the side panel, in the options page, in the "Title" window',
)
