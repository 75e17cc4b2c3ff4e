"""Tells which words may come and go without breaking a check of their absence."""

import re

from onlooker_drivers.screen.snapshot import PageSnapshot, occurrences, plain_text

_ELLIPSIS = r"\s*(?:…|\.{2,3})[\s\d%()]*"
_PROGRESS = re.compile(rf"(?:\W*(?:\w+ing|please wait)\b[^:]*{_ELLIPSIS}|\W*loading[\W\d]*)", re.IGNORECASE)


def lines_with(text: str, snapshot: PageSnapshot) -> list[str]:
    return [line for line in snapshot.root.lines if occurrences(text, line, any_case=True)]


def notices_with(text: str, snapshot: PageSnapshot) -> list[str]:
    """The lines of toasts and alerts that hold the text."""
    lines = [line for element in snapshot.elements if element.notice for line in element.lines]
    return [line for line in lines if occurrences(text, line, any_case=True)]


def is_progress(text: str, line: str) -> bool:
    """Whether a line tells of work under way: "Saving your notes…", or in any language just the text and dots."""
    alone = re.escape(plain_text(text).rstrip(".… ")) + _ELLIPSIS
    return bool(_PROGRESS.fullmatch(line) or re.fullmatch(alone, line, re.IGNORECASE))
