"""The folders of an app that a scenario can name, and what it finds in them."""

from dataclasses import dataclass
from enum import Enum


class AppFolder(Enum):
    HOME = "home"
    DATA = "data"
    """Electron's `userData`."""
    CONFIG = "config"
    """Electron's `appData`."""
    DOCUMENTS = "Documents"
    DOWNLOADS = "Downloads"
    DESKTOP = "Desktop"
    TEMP = "temp"


@dataclass(frozen=True)
class SavedFile:
    text: str | None
    """None when there is no such file."""
    folder_contents: tuple[str, ...]
    is_folder: bool = False
