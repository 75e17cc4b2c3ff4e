"""How a sentence says which element it means."""

from collections.abc import Callable
from dataclasses import dataclass

from onlooker_drivers.screen.snapshot import ScreenElement


@dataclass(frozen=True)
class ElementKind:
    noun: str
    includes: Callable[[ScreenElement], bool]


@dataclass(frozen=True)
class Reference:
    wording: str
    """As the sentence has it: `the last "Delete" button`."""
    name: str | None = None
    kind: ElementKind | None = None
    index: int | None = None
    """Which of several: 0 for the first, and -1 for the last."""
    beside: str | None = None
    """The words that it is next to."""

    @classmethod
    def to(cls, name: "str | Reference") -> "Reference":
        return cls(f'"{name}"', name) if isinstance(name, str) else name

    def __str__(self) -> str:
        return self.wording


Name = str | Reference
