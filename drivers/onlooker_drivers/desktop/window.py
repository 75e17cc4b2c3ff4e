"""A window, as it was at one moment."""

from collections.abc import Iterable
from dataclasses import dataclass

from onlooker_drivers.core.text import shorten
from onlooker_drivers.screen.locations import title_fits


@dataclass(frozen=True)
class AppWindow:
    title: str
    address: str
    hidden: bool = False
    loading: bool = False
    frozen: bool = False
    minimised: bool = False
    view_addresses: tuple[str, ...] = ()

    def is_titled(self, title: str) -> bool:
        return title_fits(title, self.title)

    def __str__(self) -> str:
        states = {
            " (frozen)": self.frozen,
            " (minimised)": self.minimised,
            " (hidden)": self.hidden,
            " (not loaded)": self.loading,
            "": True,
        }
        state = next(words for words, holds in states.items() if holds)
        return f'"{self.title}" at {shorten(self.address, 120)}{state}'


def listed(windows: Iterable[AppWindow]) -> str:
    lines = "".join(f"\n  - {window}" for window in windows)
    return f"The app's windows:{lines}" if lines else "The app has no window."
