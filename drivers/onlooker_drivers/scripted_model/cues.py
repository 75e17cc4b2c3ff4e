"""Finds a cue, the text of a question, in what a product sent to the model."""

import html
import json
import re
from collections.abc import Iterable

from onlooker_drivers.core.text import fold

_MARKUP = re.compile(r"<@\w+(?:\|[^<>]*)?>|[*_~`\\<>\ufe0f]")
_EMOJI_NAME = re.compile(r":[\w+-]+:")
_JSON_ESCAPES = re.compile(r"(?:\\(?:u[0-9a-fA-F]{4}|[nt]))+")
_WORD_CHARACTER = re.compile("[A-Za-z0-9]")
_SHORT_CUE = 12


def normalize_cue(text: str) -> str:
    """The form in which cues are compared.

    Slack escapes a prompt, brackets its addresses and names its emoji. A bot may put it in lower case or in JSON, or
    strip it of mentions and markup.
    """
    # Not at the top, as loading the sentences has to stay quick.
    from rich.emoji import Emoji

    plain = _JSON_ESCAPES.sub(lambda found: json.loads(f'"{found[0]}"'), html.unescape(text))
    plain = _EMOJI_NAME.sub(lambda found: Emoji.replace(found[0]), plain)
    return fold(_MARKUP.sub("", plain)).casefold() or text.strip()


def end_of(cue: str, text: str) -> int:
    """Where the cue last ends, or 0. A short one must stand alone: "hi" is not in "this"."""
    start = text.rfind(cue)
    while start >= 0 and len(cue) < _SHORT_CUE:
        end = start + len(cue)
        if not _WORD_CHARACTER.search(text[max(0, start - 1) : start] + text[end : end + 1]):
            break
        start = text.rfind(cue, 0, end - 1)
    return start + len(cue) if start >= 0 else 0


def cues_in_order(cues: Iterable[str], text: str) -> list[str]:
    """Those that the text holds, by where they last end. One that only shows inside a longer one is left out."""
    ends = {cue: end for cue in cues if (end := end_of(cue, text))}
    own = [
        cue
        for cue, end in ends.items()
        if not any(other != cue and ends[other] - len(other) <= end - len(cue) and end <= ends[other] for other in ends)
    ]
    return sorted(own, key=ends.__getitem__)
