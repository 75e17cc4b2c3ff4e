"""Plain data that the extension driver returns and takes. Importing it does not load Playwright."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Passage:
    text: str
    group: str
    """The name of its CSS highlight, or the classes and data values of its <mark>."""
    visible: bool
    before: str = ""
    after: str = ""
    """The text on each side of it."""


@dataclass(frozen=True)
class Highlights:
    page_text: str
    passages: tuple[Passage, ...]


@dataclass(frozen=True)
class Outlines:
    """A line for each visible element of the page: as it is, and as it is in a browser that lacks the extension."""

    now: tuple[str, ...]
    without_extension: tuple[str, ...]


@dataclass(frozen=True)
class FileMatches:
    files_read: int
    files: tuple[str, ...]


Storage = Mapping[str, Mapping[str, object]]
"""Values by area, then by key."""
