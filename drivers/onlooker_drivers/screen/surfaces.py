"""Where on screen a step looks, and how a driver gives the page for it."""

from dataclasses import dataclass
from enum import Enum
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from playwright.sync_api import Page

    from onlooker_drivers.screen.recorder import Recorder


class Surface(Enum):
    MAIN = "main window"
    """A desktop app's own window, or the page under test in a browser."""
    POPUP = "popup"
    SIDE_PANEL = "side panel"
    OPTIONS = "options page"
    WINDOW = "window"
    """A window or tab, known by its title."""


@dataclass(frozen=True)
class Part:
    """A part of a page: a dialog, region, row or sidebar."""

    kind: str
    name: str | None = None

    def __str__(self) -> str:
        return f'the "{self.name}" {self.kind}' if self.name else f"the {self.kind}"


@dataclass(frozen=True)
class Place:
    surface: Surface = Surface.MAIN
    title: str | None = None
    """Set for `Surface.WINDOW` alone."""
    within: Part | None = None

    def __str__(self) -> str:
        """As it ends a sentence: `in the popup`."""
        parts = [str(self.within)] if self.within else []
        if self.surface is not Surface.MAIN:
            parts.append(str(Part(self.surface.value, self.title)))
        return f"in {' of '.join(parts)}" if parts else "on screen"


class Surfaces(Protocol):
    recorder: "Recorder"

    def page_at(self, place: Place) -> "Page":
        """The open page of `place.surface` and `place.title`. The caller deals with `place.within`.

        It is called for every look, so it is quick when the page is there. Otherwise it waits up to the step timeout
        and raises ProductFault, listing what is open. A surface that this kind of product cannot have is a SetupError.
        """

    def busy(self) -> bool:
        """Whether the product is waiting for a backend, which does not use up a step's time."""
        return False

    def settle(self) -> None:
        """Waits until the product is at rest in ways that its pages do not show."""
        return
