"""The interface through which drivers add attachments, samples and notes to the report."""

from collections.abc import Mapping, Sequence
from enum import Enum
from typing import Protocol

from onlooker_drivers.core.replay import Replay


class Media(Enum):
    """A file's media type and extension."""

    PNG = ("image/png", "png")
    JPEG = ("image/jpeg", "jpg")
    SVG = ("image/svg+xml", "svg")
    HTML = ("text/html", "html")
    CSV = ("text/csv", "csv")
    TEXT = ("text/plain", "txt")
    JSON = ("application/json", "json")
    ZIP = ("application/zip", "zip")
    # JSON with the keys expected, actual and diff, each a data: URL. Allure draws it as a slider.
    IMAGE_DIFF = ("application/vnd.allure.image.diff", "imagediff")


class Evidence(Protocol):
    """Call it from the scenario's own thread. All is redacted on its way in, but for pictures.

    Whoever draws text into a picture redacts it first, as `shorten` does before it cuts.
    """

    def attach(self, name: str, body: bytes | str, media: Media, *, headline: bool = False) -> None:
        """Adds a file to the running step, or to the scenario after its last step.

        When the scenario does not pass, its page opens on the `headline` pictures.
        """

    def add_samples(self, samples: Sequence[Mapping[str, object]]) -> None:
        """Adds rows to the scenario's `samples` in report.json: `elapsed_ms`, `text`, `balanced` and any others."""

    def add_replay(self, replay: Replay) -> None:
        """Adds one reply to what replay.html can play of this attempt."""

    def note(self, name: str, value: str) -> None:
        """States a fact of the set-up, such as the browser's version, in the report's environment."""


def shared_log(program: str, output: str) -> str:
    """The text to attach for the log of a program that outlives a scenario."""
    return (
        f"All scenarios share one {program}, so lines below may belong to others.\n"
        f"This is the end of its log. The results folder has more, under logs/.\n\n{output or '(The log is empty.)'}"
    )
