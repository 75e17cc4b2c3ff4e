"""A menu, as it was at one moment."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from onlooker_drivers.core.text import fold
from onlooker_drivers.screen.search import nearest_of

MenuKind = Literal["application", "context", "tray"]

_NO_MENU = {
    "application": "the app has no application menu",
    "context": "no context menu is open. Right-click something first",
    "tray": "the app has no tray icon with a menu",
}


@dataclass(frozen=True)
class MenuItem:
    path: tuple[str, ...]
    enabled: bool
    ticked: bool

    def __str__(self) -> str:
        return " > ".join(self.path)


def find_item(menu: Sequence[MenuItem], name: str, kind: MenuKind = "application") -> MenuItem | str:
    """The item called "File > Save" or just "Save", or the reason why there is none."""
    wanted = _keys(name.split(">"))
    found = [item for item in menu if _keys(item.path) == wanted]
    found = found or [item for item in menu if _keys(item.path[-len(wanted) :]) == wanted]
    if len(found) == 1:
        return found[0]
    if found:
        return f'"{name}" could mean {" or ".join(map(str, found))}'
    if not menu:
        return _NO_MENU[kind]
    return f"it has no such item. {nearest_of(name, {str(item): str(item) for item in menu})}"


def _keys(labels: Sequence[str]) -> list[str]:
    return [fold(label).rstrip(".…").casefold() for label in labels]
