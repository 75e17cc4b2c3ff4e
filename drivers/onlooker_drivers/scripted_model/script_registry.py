"""Matches each model request to a script, and records the calls that each script answered.

A script is registered under a cue: the text of the prompt, which the bot's request has to contain.
"""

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
from onlooker_drivers.scripted_model.script import DEFAULT_SCRIPT, Script

CALLS_KEPT = 50

_MARKUP = re.compile(r"<@\w+(?:\|[^<>]*)?>|[*_~`\\<>\ufe0f]")
_EMOJI_NAME = re.compile(r":[\w+-]+:")
_JSON_ESCAPES = re.compile(r"(?:\\(?:u[0-9a-fA-F]{4}|[nt]))+")
_WORD_CHARACTER = re.compile("[A-Za-z0-9]")
_SHORT_CUE = 12
_HEADING_REACH = 60
_HISTORY_HEADING = re.compile(r"\b(?:context|history|conversation|thread|transcript|(?:previous|earlier|recent) \w+)\b")


@dataclass
class CallRecorder:
    """Records one model call while it is in progress."""

    id: str
    call: ModelCall
    pieces: list[str] = field(default_factory=list)
    progress: list[tuple[float, int]] = field(default_factory=list)

    def update(self, **changes: Any) -> None:
        self.call = replace(self.call, **changes)

    def snapshot(self) -> ModelCall:
        return replace(self.call, sent="".join(self.pieces), progress=tuple(self.progress))


@dataclass
class RegisteredScript:
    """A script, with its latest calls and the state that they share."""

    script: Script
    recorders: deque[CallRecorder] = field(default_factory=lambda: deque(maxlen=CALLS_KEPT))
    released: set[str] = field(default_factory=set)
    """The names of the Holds at which calls no longer wait."""
    failures: Counter[int] = field(default_factory=Counter)
    """How many calls have reached each failure, by its index in the script."""
    forgotten: bool = False

    @property
    def answered(self) -> bool:
        return bool(self.recorders) and self.recorders[-1].call.outcome == "answered"

    def record(self) -> ModelRecord:
        return ModelRecord(tuple(recorder.snapshot() for recorder in self.recorders))


def normalize_cue(text: str) -> str:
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


def _cues_in_order(cues: Iterable[str], text: str) -> list[str]:
    """Those that the text holds, by where they last end. One that only shows inside a longer one is left out."""
    ends = {cue: end for cue in cues if (end := _end_of(cue, text))}
    own = [
        cue
        for cue, end in ends.items()
        if not any(other != cue and ends[other] - len(other) <= end - len(cue) and end <= ends[other] for other in ends)
    ]
    return sorted(own, key=ends.__getitem__)


class ScriptRegistry:
    """The scripts of a run, by cue. A request that contains no cue gets the default answer."""

    def __init__(self) -> None:
        self._default = RegisteredScript(DEFAULT_SCRIPT)
        self._by_cue: dict[str, RegisteredScript] = {}

    def add(self, cue: str, script: Script) -> None:
        if not normalize_cue(cue):
            raise ValueError("A cue needs some text: an empty one would match every request.")
        self.forget([cue])
        self._by_cue[normalize_cue(cue)] = RegisteredScript(script)

    def release(self, cue: str, hold: str) -> None:
        self._by_cue[normalize_cue(cue)].released.add(hold)

    def record(self, cue: str) -> ModelRecord:
        registered = self._by_cue.get(normalize_cue(cue))
        return registered.record() if registered else ModelRecord()

    def forget(self, cues: Iterable[str]) -> None:
        for cue in cues:
            if registered := self._by_cue.pop(normalize_cue(cue), None):
                registered.forgotten = True

    def match(self, messages: Sequence[ModelMessage]) -> tuple[RegisteredScript, list[ModelMessage]]:
        """The script of the latest question, and the tool results that follow that cue."""
        results = []
        for message in reversed(messages):
            if message.role == "tool":
                results.append(message)
            # An answer may quote an older prompt, so only what the model was asked counts.
            elif message.role != "assistant" and (cue := self._question_in(normalize_cue(message.text))):
                return self._by_cue[cue], results
        return self._default, []

    def _question_in(self, text: str) -> str | None:
        """The cue that a message asks. Any others in it are history, which bots put before the question or after it."""
        cues = _cues_in_order(self._by_cue, text)
        if len(cues) < 2:
            return next(iter(cues), None)
        first = min(cues, key=text.find)
        before, _, after = text.partition(first)
        between = after[: min((at for cue in cues if (at := after.find(cue)) >= 0), default=0)]
        if _HISTORY_HEADING.search(between) and not _HISTORY_HEADING.search(before[-_HEADING_REACH:]):
            return first
        if self._by_cue[cues[-1]].answered and not self._by_cue[first].recorders:
            return first
        return cues[-1]

    def conversation_of(self, call_id: str) -> tuple[ModelMessage, ...] | None:
        """An earlier call's messages and answer, for a request that names it by `previous_response_id`."""
        for registered in (*self._by_cue.values(), self._default):
            for recorder in registered.recorders:
                if recorder.id == call_id:
                    return (*recorder.call.messages, ModelMessage("assistant", "".join(recorder.pieces)))
        return None
