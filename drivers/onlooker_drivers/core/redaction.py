"""Keeps secrets out of everything that a run prints or stores.

Checks judge the text as it is. It is redacted when it becomes a message, a log, a name or a piece of evidence.
"""

import json
import re
from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache, partial
from hashlib import sha256
from html import escape
from typing import Any
from urllib.parse import quote, quote_plus

MARKER = "[redacted]"
COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*[mK]")
TOKEN_SHAPE = re.compile(r"x(?:ox[a-z]|app)[-.]([A-Za-z0-9%+/=._-]{8,})")
PIECE = 8
"""So many characters of a secret in a row are hidden, wherever it was cut."""

_URL_PASSWORD = re.compile(r"""://[^\s/:@"'<>|\\]*:([^\s/?#"'<>|\\]+)@""")
_BEARER_TOKEN = re.compile(r"Bearer ([\w.~+/=-]{16,})")
_SHAPES = (TOKEN_SHAPE, _URL_PASSWORD, _BEARER_TOKEN)
# As a message may offer it, to be copied.
_OUR_COMMAND = re.compile(r"(onlooker run (?:--[a-z]+ ){0,4}(?:'[^'\n]{1,200}|\S{1,200})\.feature:\d+)")
# Every piece holds a probe that starts at a multiple of the stride, so only those places need a look.
_PROBE, _STRIDE = 5, 4
_SHORTEST_SECRET = 6
_WORD = re.compile(r"[\W_]{0,4}(?:[A-Z]?[a-z]{0,12}|[A-Z]{0,12}|\d{0,12})[\W_]{0,4}")
_WORDS = re.compile(r"[A-Z]?[a-z]+(?:[ _.-][A-Z]?[a-z]+)*")
_LONGEST_WEAK_SECRET = 15
_QUOTINGS: list[Callable[[str], str]] = [
    str,
    lambda text: json.dumps(text)[1:-1],
    lambda text: json.dumps(text, ensure_ascii=False)[1:-1],
    lambda text: json.dumps(text)[1:-1].replace("/", r"\/"),
    lambda text: re.sub("[<>&]", lambda found: f"\\u{ord(found[0]):04x}", json.dumps(text)[1:-1]),
    lambda text: repr(f'"{text}')[2:-1],
    lambda text: repr(text.encode(errors="replace"))[2:-1],
    partial(quote, errors="replace"),
    partial(quote, safe="", errors="replace"),
    partial(quote, safe="!*'()", errors="replace"),
    partial(quote_plus, errors="replace"),
    lambda text: re.sub("%..", lambda found: found[0].lower(), quote(text, safe="", errors="replace")),
]

Span = tuple[int, int]
_secrets: dict[str, str] = {}


def keep_secret(value: str, name: str = "") -> None:
    """Hides this value from now on, in this process and in the workers that it starts. `name` is its variable's."""
    if value and value not in _secrets:
        _secrets[value] = name
        _index.cache_clear()


def kept_secrets() -> dict[str, str]:
    """Each value, with the name of its variable."""
    return dict(_secrets)


def is_weak(value: str) -> bool:
    """Whether it is so ordinary, like `test` or `my-password`, that a name or a path may hold it by chance."""
    return len(value) <= _LONGEST_WEAK_SECRET and bool(_WORDS.fullmatch(value) or _WORD.fullmatch(value))


@dataclass
class _Index:
    """What to look for in a text."""

    pieces: set[str] = field(default_factory=set)
    probes: set[str] = field(default_factory=set)
    literals: set[str] = field(default_factory=set)
    """Spellings that are too short or too ordinary to be known by their pieces."""
    strong: set[str] = field(default_factory=set)
    """The spellings of secrets that are not weak."""
    patterns: list[re.Pattern[str]] = field(default_factory=lambda: list(_SHAPES))
    """The first group of each is the secret."""


@cache
def _index() -> _Index:
    index = _Index()
    for secret, name in kept_secrets().items():
        if len(secret) < (PIECE if is_weak(secret) else _SHORTEST_SECRET):
            if name:
                assigned = rf"""{re.escape(name)}[\\"' ]{{0,3}}[=:][\\"' ]{{0,3}}({re.escape(secret)})(?!\w)"""
                index.patterns.append(re.compile(assigned))
            continue
        for spelling in _spellings(secret):
            if not is_weak(secret):
                index.strong.add(spelling)
            if len(spelling) < PIECE or _is_ordinary(spelling):
                index.literals.add(spelling)
            else:
                index.pieces.update(_slices(spelling, PIECE))
                index.probes.update(_slices(spelling, _PROBE))
    return index


def _spellings(secret: str) -> set[str]:
    """The secret as programs write it: escaped for HTML or Slack, quoted once or twice, or in base64."""
    spellings = {secret, escape(secret), escape(secret, quote=False), *_in_base64(secret)}
    spellings |= {quoting(each) for each in spellings for quoting in _QUOTINGS}
    once = {quoting(secret) for quoting in _QUOTINGS}
    return spellings | {quoting(each) for each in once for quoting in (*_QUOTINGS, escape)}


def _in_base64(secret: str) -> Iterator[str]:
    """The characters that depend on the secret alone, for each place at which it may start in a longer text."""
    data = secret.encode(errors="replace")
    for offset in range(3):
        encoded = b64encode(bytes(offset) + data).decode()[(offset * 8 + 5) // 6 : (offset + len(data)) * 8 // 6]
        yield encoded
        yield encoded.replace("+", "-").replace("/", "_")


def _slices(text: str, length: int) -> Iterator[str]:
    return (text[start : start + length] for start in range(len(text) - length + 1))


def _is_ordinary(text: str) -> bool:
    """One word, one number or a filler: `password` stays although a secret is `my-password-1`."""
    return bool(_WORD.fullmatch(text)) or len(set(text)) < 4


def secret_spans(text: str) -> list[Span]:
    """Where the text holds secrets, or pieces of them. The time grows with the text, not with the number of secrets."""
    index = _index()
    probes, pieces = index.probes, index.pieces
    hits = [at for at in range(0, len(text), _STRIDE) if text[at : at + _PROBE] in probes] if probes else []
    starts = (start for at in hits for start in range(max(0, at - _STRIDE + 1), at + 1))
    runs = _merged((start, start + PIECE) for start in starts if text[start : start + PIECE] in pieces)
    telling = [(start, end) for start, end in runs if not _is_ordinary(text[start:end])]
    return _merged(sorted([*telling, *_whole(text, index.literals, index.patterns)]))


def _whole(text: str, literals: Iterable[str], patterns: Iterable[re.Pattern[str]]) -> Iterator[Span]:
    for literal in literals:
        end = 0
        while (start := text.find(literal, end)) >= 0:
            yield start, (end := start + len(literal))
    for pattern in patterns:
        yield from (found.span(1) for found in pattern.finditer(text))


def _merged(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in spans:
        if merged and start < merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def _without(text: str, spans: list[Span]) -> str:
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    return MARKER.join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))


def redact(text: str) -> str:
    plain = COLOUR_CODE.sub("", text)
    spans = secret_spans(plain)
    if not spans:
        return text
    parts = _OUR_COMMAND.split(plain)
    if len(parts) == 1:
        return _without(plain, spans)
    return "".join(redact_address(part) if index % 2 else redact(part) for index, part in enumerate(parts))


def redact_address(text: str) -> str:
    """For a path, a scenario's id or a command, which have to keep working: hides only whole secrets, no weak one."""
    return _without(text, _merged(sorted(_whole(text, _index().strong, _SHAPES))))


def public_id(identity: str) -> str:
    """The identity without its secrets. A short digest keeps apart two that differed only in those."""
    redacted = redact_address(identity)
    digest = sha256(identity.encode(errors="replace")).hexdigest()[:8]
    return identity if redacted == identity else f"{redacted} #{digest}"


def map_strings(value: Any, change: Callable[[str], str]) -> Any:
    """A copy of JSON data with every string changed. Keys give it its shape, so they are redacted as addresses."""
    if isinstance(value, dict):
        return {map_strings(key, _redact_key): map_strings(item, change) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [map_strings(item, change) for item in value]
    return change(value) if isinstance(value, str) else value


def _redact_key(key: str) -> str:
    return redact_address(key) if len(key) >= _SHORTEST_SECRET and redact(key) != key else key
