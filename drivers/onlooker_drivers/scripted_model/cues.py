"""Finds the script that a request calls for, and keeps what became of it."""

import html
import json
import re
from collections import Counter, deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from rich.emoji import Emoji

from onlooker_drivers.core.text import fold
from onlooker_drivers.scripted_model.record import ModelCall, ModelMessage, ModelRecord
from onlooker_drivers.scripted_model.script import Say, Script

DEFAULT_ANSWER = "This is the scripted model's default answer."
CALLS_KEPT = 50

_MARKUP = re.compile(r"<@\w+(?:\|[^<>]*)?>|[*_~`\\<>\ufe0f]")
_EMOJI_NAME = re.compile(r":[\w+-]+:")
_JSON_ESCAPES = re.compile(r"(?:\\(?:u[0-9a-fA-F]{4}|[nt]))+")
_WORD_CHARACTER = re.compile("[A-Za-z0-9]")
_SHORT_CUE = 12


@dataclass
class Take:
    """One call, while it changes."""

    id: str
    call: ModelCall
    pieces: list[str] = field(default_factory=list)
    progress: list[tuple[float, int]] = field(default_factory=list)

    def note(self, **changes: Any) -> None:
        self.call = replace(self.call, **changes)

    def snapshot(self) -> ModelCall:
        return replace(self.call, sent="".join(self.pieces), progress=tuple(self.progress))


@dataclass
class Cued:
    script: Script
    takes: deque[Take] = field(default_factory=lambda: deque(maxlen=CALLS_KEPT))
    released: set[str] = field(default_factory=set)
    failures: Counter[int] = field(default_factory=Counter)
    """How many calls have come to each failure, by its place in the script."""
    forgotten: bool = False

    def record(self) -> ModelRecord:
        return ModelRecord(tuple(take.snapshot() for take in self.takes))


def cue_key(text: str) -> str:
    """The form in which cues are compared.

    Slack escapes a prompt, brackets its addresses and names its emoji. A bot may put it in lower case or in JSON, or
    strip it of mentions and markup.
    """
    plain = _JSON_ESCAPES.sub(lambda found: json.loads(f'"{found[0]}"'), html.unescape(text))
    plain = _EMOJI_NAME.sub(lambda found: Emoji.replace(found[0]), plain)
    return fold(_MARKUP.sub("", plain)).casefold() or text.strip()


def _end_of(cue: str, text: str) -> int:
    """Where the cue last ends, or 0. A short one must stand alone: "hi" is not in "this"."""
    start = text.rfind(cue)
    while start >= 0 and len(cue) < _SHORT_CUE:
        end = start + len(cue)
        if not _WORD_CHARACTER.search(text[max(0, start - 1) : start] + text[end : end + 1]):
            break
        start = text.rfind(cue, 0, end - 1)
    return start + len(cue) if start >= 0 else 0


class Cues:
    def __init__(self) -> None:
        self._default = Cued(Script((Say(DEFAULT_ANSWER),)))
        self._cued: dict[str, Cued] = {}

    def add(self, cue: str, script: Script) -> None:
        if not cue_key(cue):
            raise ValueError("A cue needs some text: an empty one would match every request.")
        self.forget([cue])
        self._cued[cue_key(cue)] = Cued(script)

    def release(self, cue: str, hold: str) -> None:
        self._cued[cue_key(cue)].released.add(hold)

    def record(self, cue: str) -> ModelRecord:
        cued = self._cued.get(cue_key(cue))
        return cued.record() if cued else ModelRecord()

    def forget(self, cues: Iterable[str]) -> None:
        for cue in cues:
            if cued := self._cued.pop(cue_key(cue), None):
                cued.forgotten = True

    def match(self, messages: Sequence[ModelMessage]) -> tuple[Cued, list[ModelMessage]]:
        """The script of the latest cue, and the tool results that follow that cue."""
        results = []
        for message in reversed(messages):
            if message.role == "tool":
                results.append(message)
            # An answer may quote an older prompt, so only what the model was asked counts.
            elif message.role != "assistant":
                text = cue_key(message.text)
                found = [(end, len(cue), cue) for cue in self._cued if (end := _end_of(cue, text))]
                if found:
                    return self._cued[max(found)[-1]], results
        return self._default, []

    def conversation_of(self, call_id: str) -> tuple[ModelMessage, ...] | None:
        """What an earlier call was told and what it answered, for a request that only refers to it."""
        for cued in (*self._cued.values(), self._default):
            for take in cued.takes:
                if take.id == call_id:
                    return (*take.call.messages, ModelMessage("assistant", "".join(take.pieces)))
        return None
