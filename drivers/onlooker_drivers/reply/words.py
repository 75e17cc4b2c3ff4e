"""Compares texts word by word, so that layout, markup and punctuation do not count."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

# Scripts that are written without spaces count by the character.
WORD = re.compile(r"[0-9A-Za-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u06ff]+|[^\W_]")
UNSPACED = re.compile(r"[\u0e00-\u109f\u1780-\u17ff\u3005-\u30ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f]")
"""A letter of Chinese, Japanese, Thai or another script that is written without spaces."""
PHRASE = 6
TELLING_PHRASE = 4
"""The fewest words in a row that are unlikely to recur by chance."""
_ENDING = 24


def words(text: str) -> list[str]:
    return WORD.findall(text.casefold())


def letters(text: str) -> str:
    """The words with nothing between them."""
    return "".join(words(text))


def shows_ending(shown: str, answer: str) -> bool:
    """Whether the answer's last words show as often as the answer says them."""
    wanted = letters(answer)
    ending = wanted[-_ENDING:]
    return bool(ending) and letters(shown).count(ending) >= wanted.count(ending)


def first_missing(wanted: Sequence[str], shown: Sequence[str]) -> int | None:
    """The index of the first wanted word that does not show in its turn. Other words may come between."""
    at = 0
    for index, word in enumerate(wanted):
        # A word may be cut in two where one message ends and the next begins.
        while at < len(shown) and shown[at] != word and "".join(shown[at : at + 2]) != word:
            at += 1
        if at == len(shown):
            return index
        at += 1
    return None


def first_repeated(wanted: Sequence[str], shown: Sequence[str]) -> str | None:
    """The first phrase of `wanted` that shows more often than it should."""
    size = min(PHRASE, len(wanted))
    allowed, seen = Counter(phrases(wanted, size)), Counter(phrases(shown, size))
    return next((phrase for phrase, times in allowed.items() if seen[phrase] > times), None)


def phrases(said: Sequence[str], size: int = PHRASE) -> Iterator[str]:
    """Each run of `size` words."""
    return (" ".join(said[at : at + size]) for at in range(len(said) - size + 1))
