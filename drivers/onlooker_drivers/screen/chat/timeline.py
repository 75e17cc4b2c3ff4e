"""A reply on a screen: a timeline, with what only a screen has. Frozen, and light to import."""

from collections.abc import Iterator
from dataclasses import dataclass

from onlooker_drivers.reply.timeline import Frame, Reply


@dataclass(frozen=True)
class Jump:
    """Text that had settled, and then moved."""

    pixels: int
    words: str


@dataclass(frozen=True, eq=False, kw_only=True)
class ScreenFrame(Frame):
    jump: Jump | None = None
    """How it differs from the frame before."""


@dataclass(frozen=True)
class ReaderState:
    """One value of what the reader has set: the `view` in pixels, their `selection`, or their `draft`."""

    what: str
    seconds: float
    value: str | int


@dataclass(frozen=True, eq=False, kw_only=True)
class ScreenReply(Reply[ScreenFrame]):
    actions: tuple[tuple[float, str], ...] = ()
    """What the reader did, each with its `time.time()`."""
    reader: tuple[ReaderState, ...] = ()

    def events(self) -> Iterator[tuple[str, float, str]]:
        return (("User", at, label) for at, label in self.actions)
