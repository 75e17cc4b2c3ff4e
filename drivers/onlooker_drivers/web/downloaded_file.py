"""A download, as plain data. Importing it does not load Playwright."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class DownloadedFile:
    name: str
    path: Path | None
    """None unless all of it has arrived."""
    failure: str | None = None
