"""Lines up two texts letter by letter, in time that grows with their length."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

_LETTER = re.compile(r"[^\W_]")
_ANCHOR = 8
"""After a difference, the texts are in step again where so many letters agree."""


class Letters:
    """A text's letters and digits in lower case, with the place of each."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.places = [found.start() for found in _LETTER.finditer(text)]
        self.letters = "".join(text[place].lower()[0] for place in self.places)

    def between(self, first: int, second: int) -> str:
        """All that stands between two letters."""
        return self.text[self.places[first] + 1 : self.places[second]]

    def around(self, letter: int, reach: int = 30) -> str:
        return self.text[max(0, self.places[letter] - reach) : self.places[letter] + reach]


@dataclass(frozen=True)
class Run:
    """Letters that both texts have, and where they start in each."""

    wanted: int
    shown: int
    length: int


def common_runs(wanted: str, shown: str) -> Iterator[Run]:
    """The runs that the two strings share, in the order of both."""
    anchors = defaultdict(list)
    for at in range(len(shown) - _ANCHOR + 1):
        anchors[shown[at : at + _ANCHOR]].append(at)

    def next_place(anchor: str, start: int) -> int:
        if len(anchor) < _ANCHOR:
            return shown.find(anchor, start)
        places = anchors.get(anchor, [])
        index = bisect_left(places, start)
        return places[index] if index < len(places) else -1

    here = there = 0
    while True:
        nearest: tuple[int, int] | None = None
        for at in range(here, len(wanted)):
            if nearest and at + there >= sum(nearest):
                break
            place = next_place(wanted[at : at + _ANCHOR], there)
            if place >= 0 and (not nearest or at + place < sum(nearest)):
                nearest = at, place
        if not nearest:
            return
        here, there = nearest
        while here < len(wanted) and there < len(shown) and wanted[here] == shown[there]:
            here, there = here + 1, there + 1
        yield Run(*nearest, here - nearest[0])
