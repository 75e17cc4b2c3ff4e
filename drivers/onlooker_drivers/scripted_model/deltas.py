"""Cuts an answer into deltas, and the deltas' bytes into network writes, as a real model's API does."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from math import ceil

# As tokenizers cut: a space goes with what follows it, line ends stand alone, and long words come in parts.
_TOKEN = re.compile(
    r" ?(?:[A-Za-z]{1,7}(?![A-Za-z])|[A-Za-z]{1,4}|[^\W\d_A-Za-z]{1,2}|\d{1,3}|[!-/:-@\[-`{-~]{1,2}|\S)"
    r"|\n{1,2}| {1,8}(?= )|\s"
)
_OPEN_MARKUP = [re.compile(rf"{opener}[^\W_]{{1,7}}") for opener in (r"\*\*", r"(?<!`)`", "~~(?<!~~~)", r"\]\(")]
_SECOND_BYTE = re.compile(rb"[\x80-\xbf]")
_MOST_DELTAS = 2_000
"""In a longer text a delta holds several tokens, as clients take long over each event."""


def deltas(text: str, size: int | None = None) -> list[str]:
    """One token each, or `size` characters each."""
    units: list[str] = list(text) if size else _TOKEN.findall(text)
    step = size or ceil(len(units) / _MOST_DELTAS) or 1
    return ["".join(units[at : at + step]) for at in range(0, len(units), step)]


def split_in_markup(text: str) -> list[str]:
    """The text, cut a few letters into the first use of each kind of inline markup."""
    cuts = sorted(found.end() for pattern in _OPEN_MARKUP if (found := pattern.search(text)))
    return [text[start:end] for start, end in pairwise([0, *cuts, len(text)])]


def batches(pieces: Iterable[str], characters: float) -> Iterator[list[str]]:
    """The pieces in groups of at least so many characters, but for the last."""
    batch: list[str] = []
    length = 0
    for piece in pieces:
        batch.append(piece)
        length += len(piece)
        if length >= characters:
            yield batch
            batch, length = [], 0
    if batch:
        yield batch


def split_in_a_character(data: bytes) -> tuple[bytes, bytes]:
    """UTF-8, cut inside its first character of several bytes. With none, the second part is empty."""
    found = _SECOND_BYTE.search(data)
    return (data[: found.start()], data[found.start() :]) if found else (data, b"")
