"""The one matcher class, from which every check is made."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from hamcrest.core.base_matcher import BaseMatcher
from hamcrest.core.description import Description

from onlooker_drivers.core.text import shorten

_LISTED = 8
T = TypeVar("T")


class Check(BaseMatcher[T]):
    """A matcher made of what is expected and a function that names the fault, or returns None when there is none.

    One function gives both the verdict and its explanation, so the two cannot disagree.
    """

    def __init__(self, expected: str, find_fault: Callable[[T], str | None]) -> None:
        self._expected = expected
        self.find_fault = find_fault

    def _matches(self, item: T) -> bool:
        return self.find_fault(item) is None

    def describe_to(self, description: Description) -> None:
        description.append_text(self._expected)

    def describe_mismatch(self, item: T, mismatch_description: Description) -> None:
        # Later lines stand under the first, which follows Hamcrest's "     but: ".
        mismatch_description.append_text((self.find_fault(item) or "").replace("\n", "\n" + " " * 10))


def listing(items: Sequence[object], none: str = "none") -> str:
    lines = [f"\n  {shorten(str(item))}" for item in items[:_LISTED]]
    more = f"\n  … and {len(items) - _LISTED} more" if len(items) > _LISTED else ""
    return "".join(lines) + more or f" {none}"
