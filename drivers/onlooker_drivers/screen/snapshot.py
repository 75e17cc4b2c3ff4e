"""What a person could see on a screen at one moment."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

from onlooker_drivers.core.text import fold, shorten

if TYPE_CHECKING:
    from playwright.sync_api import Frame

FIELDS = frozenset({"textbox", "searchbox", "combobox", "spinbutton", "slider", "listbox"})
CONTROLS = FIELDS | {
    *("button", "link", "checkbox", "radio", "switch", "tab", "option", "treeitem"),
    *("menuitem", "menuitemcheckbox", "menuitemradio"),
}
DIALOGS = frozenset({"dialog", "alertdialog"})

_ROLE_WORDS = {
    **dict.fromkeys(["textbox", "searchbox", "spinbutton"], "field"),
    **dict.fromkeys(["combobox", "listbox"], "list"),
    "named": "item",
    "listitem": "list item",
    "menuitem": "menu item",
    "img": "image",
    "radio": "radio button",
}
# Scripts that put no spaces between words have no word boundaries to respect.
_LETTER = r"[^\W_\u0e00-\u0eff\u2e80-\ud7ff\uf900-\ufaff]"
_ZERO_WIDTH = dict.fromkeys(map(ord, "\u00ad\u200b\u200e\u200f\u2060\ufeff"))


def plain_text(text: str) -> str:
    """The text as it is compared: folded, and without zero-width characters."""
    return fold(text.translate(_ZERO_WIDTH))


def occurrences(wanted: str, text: str, *, any_case: bool = False) -> list[re.Match[str]]:
    """The whole-word matches in plain text: "saved" is not in "unsaved", nor "1 note" in "11 notes"."""
    wanted = plain_text(wanted)
    before = f"(?<!{_LETTER})" if re.match(_LETTER, wanted) else ""
    after = f"(?!{_LETTER})" if re.match(_LETTER, wanted[-1:]) else ""
    # Nor is a number a part of a longer one: "5" is not in "0.5", "5,000" or "-5".
    before += r"(?<!\d[.,])(?<!(?<!\S)[-\u2212])" if wanted[:1].isdecimal() else ""
    after += r"(?![.,]\d)" if wanted[-1:].isdecimal() else ""
    return list(re.finditer(before + re.escape(wanted) + after, text, re.IGNORECASE if any_case else 0))


@dataclass(frozen=True, eq=False)
class ScreenElement:
    """A control, a part of the page, or a run of text."""

    role: str
    names: tuple[str, ...] = ()
    """Its labels, placeholder and tooltip."""
    content_name: str = ""
    """A control's accessible name from its content, which includes what only a screen reader gets."""
    fallback_names: tuple[str, ...] = ()
    """Its words without a badge or hint, or the caption beside a field that has no label."""
    given_names: tuple[str, ...] = ()
    """The names of the selectors in [names] that it matches."""
    covered: bool = False
    """Something opaque lies over it. Known only for an element with a given name."""
    doubtful: bool = False
    """It, or something in it, counts as seen though only pixels could tell."""
    nearby_text: str = ""
    """For a control, the words of the smallest box around it that has any, if they are few."""
    words: tuple[str, int] | None = None
    """Set if only some of its words are meant: those words, and which of their occurrences."""
    text: str = ""
    source_text: str = ""
    """The text before a style changed its case."""
    test_id: str | None = None
    enabled: bool = True
    ticked: bool | None = None
    value: str | None = None
    input: str | None = None
    """The type of a native field."""
    options: tuple[str, ...] = ()
    address: str | None = None
    reachable: bool = True
    """False outside an open modal dialog."""
    notice: bool = False
    """It is, or is in, an alert or a toast."""
    parent: "ScreenElement | None" = field(default=None, repr=False)
    origin: "tuple[Frame, int] | None" = field(default=None, repr=False)

    @cached_property
    def lines(self) -> list[str]:
        return [line for line in map(plain_text, self.text.split("\n")) if line]

    @cached_property
    def ancestors(self) -> "tuple[ScreenElement, ...]":
        """What it is inside of, from the nearest outwards."""
        return (self.parent, *self.parent.ancestors) if self.parent else ()

    def count(self, words: str) -> int:
        return max(len(occurrences(words, plain_text(text))) for text in {self.text, self.source_text})

    @property
    def label(self) -> str:
        content = filter(str.strip, [self.content_name])
        labels = [*self.names, *self.lines, *content, *self.fallback_names, *self.given_names]
        return plain_text(next(iter(labels), self.test_id or ""))

    def __str__(self) -> str:
        kind = _ROLE_WORDS.get(self.role, self.role)
        return f'the {kind} "{shorten(self.label, 80)}"' if self.label else f"a {kind} with no name"


@dataclass(frozen=True)
class PageSnapshot:
    root: ScreenElement = field(default_factory=lambda: ScreenElement("page"))
    elements: tuple[ScreenElement, ...] = ()
    problem: str | None = None
    """Why nothing can be judged here: the page did not load or is blank, or the wanted part is not on it."""
    busy: bool = False
    """The page says that it is working on something."""
    covered_text: str = ""
    """What would be seen but for something that lies over it."""
    selectors: Mapping[str, str] = field(default_factory=dict)
    """[names] from the settings."""

    def given_name(self, text: str) -> str | None:
        """The key of [names] that the text is, if any."""
        return next((name for name in self.selectors if plain_text(name) == plain_text(text)), None)

    def no_match_for(self, text: str) -> str | None:
        """Says so, if the text is a key of [names] and nothing that shows matches its selector."""
        name = self.given_name(text)
        is_missing = name and not self.count(name)
        return (
            f'nothing that shows matches `{self.selectors[name]}`, which [names] calls "{name}".'
            if name and is_missing
            else None
        )

    @cached_property
    def texts(self) -> list[str]:
        """The text as shown, and as written where that differs."""
        return [plain_text(text) for text in dict.fromkeys([self.root.text, self.root.source_text])]

    def count(self, text: str) -> int:
        """How often the words show, or, for a key of [names], what it stands for."""
        if name := self.given_name(text):
            return sum(name in element.given_names and not element.covered for element in self.elements)
        return max(len(occurrences(text, wording)) for wording in self.texts)

    def inside(self, container: ScreenElement) -> "PageSnapshot":
        return replace(
            self, root=container, elements=tuple(element for element in self.elements if container in element.ancestors)
        )
