"""An attempt's replays as they are stored: redacted JSON, in which a version holds only what is new in it."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from onlooker.report.record import printable
from onlooker_drivers.core.redaction import redact
from onlooker_drivers.core.replay import ModelOutput, Moment, Replay

Edit = list[str | tuple[int, int]]
"""A version as a list of new text, and of the start and end of stretches that are kept from the version before."""

_ANCHOR = 48
"""So many equal characters show where two versions are in step again."""
_MOST_SPLITS = 4
_AROUND_A_CHANGE = 300
"""A secret that a change completes is recognised within so many characters of it."""
_REDACTIONS_KEPT = 8192
_TWO_UNITS = re.compile("[\U00010000-\U0010ffff]")


def stored_form(replay: Replay) -> dict[str, Any]:
    parts: dict[str, _Part] = {}
    return {
        "title": printable(replay.title),
        "note": printable(replay.note),
        "style": replay.style,
        "ms": _ms(replay.seconds),
        "moments": [_moment(moment, parts) for moment in replay.moments],
        "model": [_model_output(call) for call in replay.model],
    }


def _ms(seconds: float) -> int:
    return max(0, round(seconds * 1000))


def _moment(moment: Moment, parts: dict[str, "_Part"]) -> dict[str, Any]:
    for name in moment.parts:
        if name not in parts:
            parts[name] = _Part(len(parts))
    optional = {
        "label": printable(moment.label),
        "detail": printable(moment.detail),
        "edits": [(parts[name].number, parts[name].edit_to(html)) for name, html in moment.parts.items()],
        "faults": [printable(fault) for fault in moment.faults],
        "words": [printable(words) for words in moment.words],
        "blamed": moment.blamed,
        "until": moment.until and _ms(moment.until),
    }
    return {"ms": _ms(moment.seconds), "kind": moment.kind} | {key: value for key, value in optional.items() if value}


class _Part:
    """One part of the view, such as a message, as it was last stored."""

    def __init__(self, number: int) -> None:
        self.number = number
        self._html = ""
        self._has_secret = False
        self._redact = lru_cache(_REDACTIONS_KEPT)(redact)

    def edit_to(self, html: str) -> Edit:
        """Whole versions are redacted, never edits, whose pieces could be put together into a secret again."""
        if not self._has_secret:
            new = _in_single_units(html)
            edit = difference(self._html, new)
            # Reading only around the changes keeps the cost of a growing reply linear.
            self._has_secret = any(redact(text) != text for text in _around_changes(edit, new))
        if self._has_secret:
            # No secret spans a tag, and most of the text between tags is as it was.
            new = _in_single_units("<".join(map(self._redact, html.split("<"))))
            edit = difference(self._html, new)
        self._html = new
        return edit


def _in_single_units(html: str) -> str:
    """The same HTML, in characters that Python and JavaScript count alike."""
    if html.isascii() or len(html.encode("utf-16-le", "surrogatepass")) == 2 * len(html):
        return html
    return _TWO_UNITS.sub(lambda found: f"&#{ord(found[0])};", html)


def _around_changes(edit: Edit, new: str) -> Iterator[str]:
    end = 0
    for piece in edit:
        start = end
        end += len(piece) if isinstance(piece, str) else piece[1] - piece[0]
        yield new[max(0, (start if isinstance(piece, str) else end) - _AROUND_A_CHANGE) : end + _AROUND_A_CHANGE]


def difference(old: str, new: str, offset: int = 0, splits: int = _MOST_SPLITS) -> Edit:
    """An edit that makes `new` of `old`. It stays small also when a header changes while the text below it grows.

    difflib would take time that grows with the square of the length, for each version.
    """
    head = _equal_length(old, new)
    tail = _equal_length(old[head:], new[head:], from_end=True)
    removed, added = old[head : len(old) - tail], new[head : len(new) - tail]
    middle: Edit = [added] if added else []
    if splits and min(len(removed), len(added)) > 2 * _ANCHOR:
        for cut in (len(removed) // 2, len(removed) // 4, len(removed) * 3 // 4):
            if (found := _nearest(added, removed[cut : cut + _ANCHOR], cut)) >= 0:
                middle = difference(removed[:cut], added[:found], offset + head, splits - 1)
                middle += difference(removed[cut:], added[found:], offset + head + cut, splits - 1)
                break
    end = offset + len(old)
    return [*([(offset, offset + head)] if head else []), *middle, *([(end - tail, end)] if tail else [])]


def _nearest(text: str, wanted: str, place: int) -> int:
    found = [at for at in (text.find(wanted, place), text.rfind(wanted, 0, place + len(wanted))) if at >= 0]
    return min(found, key=lambda at: abs(at - place), default=-1)


def _equal_length(first: str, second: str, *, from_end: bool = False) -> int:
    """How many characters the two share at their start or end. It halves, as comparing slices is quick."""

    def stretch(text: str, start: int, end: int) -> str:
        return text[len(text) - end : len(text) - start] if from_end else text[start:end]

    low, high = 0, min(len(first), len(second))
    while low < high:
        middle = (low + high + 1) // 2
        if stretch(first, low, middle) == stretch(second, low, middle):
            low = middle
        else:
            high = middle - 1
    return low


def _model_output(call: ModelOutput) -> dict[str, Any]:
    text = redact(call.text)
    head = _equal_length(call.text, text)
    tail = _equal_length(call.text[head:], text[head:], from_end=True)
    before, after = len(call.text) - head - tail, len(text) - head - tail

    def in_redacted(length: int) -> int:
        """Between the first secret and the last, the place is an estimate."""
        if length <= head:
            return length
        return length + after - before if length >= head + before else head + (length - head) * after // before

    return {
        "ms": _ms(call.started),
        "until": None if call.ended is None else _ms(call.ended),
        "outcome": call.outcome,
        "text": text,
        "progress": [(_ms(seconds), in_redacted(length)) for seconds, length in call.progress],
    }
