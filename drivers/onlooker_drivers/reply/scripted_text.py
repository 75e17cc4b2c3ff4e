"""Recognises the scripted answer's words in a message, whatever the product has put around them."""

import re
from collections.abc import Iterator

from onlooker_drivers.reply.words import UNSPACED, letters, words

_RUN = 18
"""So many letters in a row are seldom shared by chance."""
_LONG_RUN = 40
_FEWEST_INTERLEAVED = 4
_JSON = re.compile(r'\s*(?:\{\s*"|\[\s*[{"]).*[\]}]\s*', re.DOTALL)


class ScriptedText:
    def __init__(self, answer: str, question: str) -> None:
        self._words = f" {' '.join(words(answer))} "
        self._word_count = self._words.count(" ") - 1
        self._letters = _weighted(answer)
        self._lines = set(map(_weighted, answer.splitlines()))
        # A note may quote the question, whose words the answer often shares.
        self._question = "" if _weighted(question) in self._letters else _weighted(question)
        self._runs = set(_runs(self._letters)).difference(_runs(self._question))
        self.is_for_reading = bool(self._letters) and not _JSON.fullmatch(answer)
        """False for JSON, of which a product may show any part or none, and for an answer with no words."""

    def is_in(self, text: str, *, looks_like_a_note: bool) -> bool:
        """Whether the text carries some of the answer."""
        return any(self._is_in_line(line, looks_like_a_note) for line in text.splitlines())

    def _is_in_line(self, line: str, looks_like_a_note: bool) -> bool:
        shown = _weighted(line)
        if not shown or shown == self._question:
            return False
        if shown in self._lines or self._letters.startswith(shown):
            return True
        if self._words.endswith(said := f" {' '.join(words(line))} "):
            return True
        if self._words in said and not looks_like_a_note:
            quotes_the_question = self._question and self._question in shown
            if not quotes_the_question or self._letters in shown.replace(self._question, "", 1):
                return True
        if not looks_like_a_note and self._is_interleaved(words(line)):
            return True
        shared = _RUN - 1
        for run in _runs(shown):
            shared += run in self._runs
            if shared >= _RUN and (shared >= _LONG_RUN or 3 * shared >= 2 * len(shown)):
                return True
        return False

    def _is_interleaved(self, shown: list[str]) -> bool:
        """Whether these are all of a short answer's words, with a few others between them, such as citations."""
        if not _FEWEST_INTERLEAVED <= self._word_count <= len(shown) <= 2 * self._word_count:
            return False
        rest = iter(shown)
        return all(word in rest for word in self._words.split())


def _weighted(text: str) -> str:
    """The letters. One of a script without spaces says as much as three of ours."""
    plain = letters(text)
    return plain if plain.isascii() else UNSPACED.sub(r"\g<0>\g<0>\g<0>", plain)


def _runs(text: str) -> Iterator[str]:
    return (text[at : at + _RUN] for at in range(len(text) - _RUN + 1))
