"""Finds the place where a reply first differs from the model's answer, for a picture to show."""

from collections.abc import Iterable, Iterator

from onlooker_drivers.core.redaction import redact
from onlooker_drivers.reply.document import NodeKind, find
from onlooker_drivers.reply.reading import Reading
from onlooker_drivers.reply.words import words

_OPENING_WORDS = 3
_CHARACTERS_AROUND = 20


def words_around_difference(said: Reading, reply: Reading) -> str:
    """What the reply shows on both sides of that place. Empty if it has only added a header or a footer."""
    wanted, shown = list(_pieces(said)), list(_pieces(reply))
    opening = wanted[:_OPENING_WORDS]
    start = next((at for at in range(len(shown)) if shown[at : at + len(opening)] == opening), 0)
    place = next((at for at, piece in enumerate(wanted, start) if shown[at : at + 1] != [piece]), None)
    if place is None:
        return ""
    return " ".join([*reversed(_first_few(reversed(shown[:place]))), *_first_few(shown[place:])])


def _pieces(reading: Reading) -> Iterator[str]:
    """The words of its prose, and the lines of its code with their indentation."""
    for node in find(reading.nodes, NodeKind.LINE, NodeKind.CODE_BLOCK):
        if node.kind is NodeKind.LINE:
            yield from words(redact(node.shown))
        else:
            yield from filter(None, map(str.rstrip, redact(node.text).splitlines()))


def _first_few(pieces: Iterable[str]) -> list[str]:
    taken: list[str] = []
    for piece in pieces:
        if sum(map(len, taken)) >= _CHARACTERS_AROUND:
            break
        taken.append(piece)
    return taken
