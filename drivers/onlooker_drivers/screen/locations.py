"""Where on screen a step looks, and how a driver gives the page for it."""

import re
from dataclasses import dataclass
from enum import Enum
from typing import TYPE_CHECKING, Protocol

from onlooker_drivers.core.text import fold

if TYPE_CHECKING:
    from playwright.sync_api import Page

    from onlooker_drivers.screen.page_monitor import PageMonitor
    from onlooker_drivers.screen.waiter import Waiter


class PageKind(Enum):
    MAIN = "main window"
    """A desktop app's own window, or the page under test in a browser."""
    POPUP = "popup"
    SIDE_PANEL = "side panel"
    OPTIONS = "options page"
    WINDOW = "window"
    """A window or tab, known by its title."""


@dataclass(frozen=True)
class Container:
    """A part of a page: a dialog, region, row or sidebar."""

    kind: str
    name: str | None = None

    def __str__(self) -> str:
        return f'the "{self.name}" {self.kind}' if self.name else f"the {self.kind}"


@dataclass(frozen=True)
class ScreenLocation:
    page_kind: PageKind = PageKind.MAIN
    title: str | None = None
    """Set for `PageKind.WINDOW` alone."""
    within: Container | None = None

    def __str__(self) -> str:
        """As it ends a sentence: `in the popup`."""
        containers = [str(self.within)] if self.within else []
        if self.page_kind is not PageKind.MAIN:
            containers.append(str(Container(self.page_kind.value, self.title)))
        return f"in {' of '.join(containers)}" if containers else "on screen"


def title_fits(wanted: str, title: str) -> bool:
    """Whether that is the whole title, in any case, in which `*` stands for any text."""
    return bool(re.fullmatch(".*".join(map(re.escape, fold(wanted).split("*"))), fold(title), re.IGNORECASE))


class ScreenTarget(Protocol):
    """What `Screen` needs of a target's driver."""

    @property
    def monitor(self) -> "PageMonitor": ...

    @property
    def waiter(self) -> "Waiter": ...

    def open_chat(self, location: ScreenLocation) -> ScreenLocation:
        """Opens the place of a chat, if that needs no more words, and returns it. The default location names none."""

    def page_at(self, location: ScreenLocation) -> "Page":
        """The open page of `location.page_kind` and `location.title`. The caller deals with `location.within`.

        It is called for every snapshot, so it is quick when the page is there. Otherwise it waits up to the step
        timeout and raises ProductFault, listing what is open. A kind of page that the target lacks is a SetupError.
        """
