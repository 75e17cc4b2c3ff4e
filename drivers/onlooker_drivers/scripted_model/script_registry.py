"""Matches each model request to a script, and records the calls that each script answered.

A script is registered under a cue: the text of the prompt, which the product's request usually contains. A request
in other words gets a guess, but only where it is certain which scenario it belongs to.
"""

import re
import time
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import Any

from onlooker_drivers.scripted_model.cues import cues_in_order, normalize_cue
from onlooker_drivers.scripted_model.record import ModelCall, ModelMessage, ModelRecord
from onlooker_drivers.scripted_model.script import DEFAULT_SCRIPT, Script

CALLS_KEPT = 50

_QUOTED_LENGTH = 40
_SHORTEST_QUOTE = 12
_MESSAGES_KEPT = 200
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
    added_at: float = field(default_factory=time.time)
    unmatched: deque[ModelMessage] = field(default_factory=lambda: deque(maxlen=_MESSAGES_KEPT))
    doubted_since: float = 0

    @property
    def answered(self) -> bool:
        return bool(self.recorders) and self.recorders[-1].call.outcome == "answered"

    def record(self) -> ModelRecord:
        calls = tuple(recorder.snapshot() for recorder in self.recorders)
        return ModelRecord(calls, tuple(self.unmatched), self.doubted_since)

    @property
    def was_recognised(self) -> bool:
        return any(not recorder.call.guessed for recorder in self.recorders)

    def is_quoted_in(self, text: str) -> bool:
        """Whether the text holds the start of its last answer, as when the model was asked to rewrite the question."""
        quote = (
            normalize_cue("".join(self.recorders[-1].pieces).partition("\n")[0])[:_QUOTED_LENGTH]
            if self.answered
            else ""
        )
        return len(quote) >= _SHORTEST_QUOTE and quote in text


@dataclass(frozen=True)
class Match:
    registered: RegisteredScript
    tool_results: Sequence[ModelMessage] = ()
    """Those that follow the question."""
    guessed: bool = False


@dataclass
class _Scenario:
    client: str
    cues: list[str] = field(default_factory=list)


class ScriptRegistry:
    """The scripts of a run, by cue. A request that belongs to none gets the default answer."""

    def __init__(self) -> None:
        self._default = RegisteredScript(DEFAULT_SCRIPT)
        self._by_cue: dict[str, RegisteredScript] = {}
        self._scenarios: dict[str, _Scenario] = {}
        self.was_reached = False
        """Whether any request has come."""
        self.pulled: defaultdict[str, set[str]] = defaultdict(set)
        """By client, the models that it has pulled through Ollama's API since its scenario began."""

    def join(self, scenario_key: str, client: str) -> None:
        self._scenarios[scenario_key] = _Scenario(client)
        self.pulled.pop(client, None)

    def assign(self, scenario_key: str, cue: str) -> None:
        self._scenarios.setdefault(scenario_key, _Scenario("")).cues.append(normalize_cue(cue))

    def leave(self, scenario_key: str) -> None:
        self._scenarios.pop(scenario_key, None)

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

    def match(self, messages: Sequence[ModelMessage], client: str = "") -> Match:
        """The script of the latest question. A client's request can only be for the scenario that it serves."""
        scenarios = [each for each in self._scenarios.values() if client in ("", each.client)]
        known = (
            {cue for each in scenarios for cue in each.cues} & self._by_cue.keys() if client else self._by_cue.keys()
        )
        for index in reversed(range(len(messages))):
            message, later = messages[index], messages[index + 1 :]
            # An answer may quote an older prompt, so only what the model was asked counts.
            is_asked = message.role not in ("assistant", "tool")
            if is_asked and (cue := self._question_in(normalize_cue(message.text), known)):
                if follow_up := self._rewritten_follow_up(cue, later, scenarios):
                    follow_up.unmatched.extend(messages)
                    return Match(follow_up, _latest_tool_results(messages), guessed=True)
                return self._recognised(self._by_cue[cue], later)
        return self._guess(messages, scenarios, is_certain=bool(client))

    def _recognised(self, registered: RegisteredScript, later: Sequence[ModelMessage]) -> Match:
        if not registered.was_recognised:
            # The product does pass the question on, so its earlier calls were about something else.
            registered.recorders.clear()
            registered.failures.clear()
        return Match(registered, [message for message in later if message.role == "tool"])

    def _scripts_of(self, scenario: _Scenario) -> list[RegisteredScript]:
        return [self._by_cue[cue] for cue in scenario.cues if cue in self._by_cue]

    def _rewritten_follow_up(
        self, cue: str, later: Sequence[ModelMessage], scenarios: Sequence[_Scenario]
    ) -> RegisteredScript | None:
        """The scenario's next question, if the cue is only history: a person spoke again after its answer."""
        owners = [each for each in scenarios if cue in each.cues]
        roles = [message.role for message in later]
        if len(owners) != 1 or "assistant" not in roles or "user" not in roles[roles.index("assistant") :]:
            return None
        earlier, latest = self._by_cue[cue], self._scripts_of(owners[0])[-1]
        began_before = any(recorder.call.started < latest.added_at for recorder in earlier.recorders)
        return latest if began_before and not latest.was_recognised else None

    def _guess(self, messages: Sequence[ModelMessage], scenarios: Sequence[_Scenario], *, is_certain: bool) -> Match:
        """For a request with no cue. If it could be another scenario's, that is noted, so that each can run alone."""
        text = normalize_cue(" ".join(message.text for message in messages if message.role != "assistant"))
        candidates = [each for scenario in scenarios if (each := self._likeliest(scenario, text))]
        quoted = [each for each in candidates if each.is_quoted_in(text)]
        if len(quoted) == 1:
            candidates, is_certain = quoted, True
        for each in candidates:
            each.unmatched.extend(messages)
            each.doubted_since = each.doubted_since or (0 if is_certain else time.time())
        if len(candidates) == 1 and (is_certain or len(scenarios) == 1):
            [only] = candidates
            if only.answered or not only.was_recognised or only.recorders[-1].call.guessed:
                return Match(only, _latest_tool_results(messages), guessed=True)
        return Match(self._default)

    def _likeliest(self, scenario: _Scenario, text: str) -> RegisteredScript | None:
        """Its latest question; or, of several that were asked at once, the one that shares most words with the text."""
        cues = [cue for cue in scenario.cues if cue in self._by_cue]
        waiting = (
            [cue for cue in cues if not self._by_cue[cue].recorders]
            if cues and not self._by_cue[cues[-1]].recorders
            else cues[-1:]
        )
        words = set(re.findall(r"\w+", text))
        best = max(reversed(waiting), key=lambda cue: len(words.intersection(re.findall(r"\w+", cue))), default=None)
        return self._by_cue[best] if best else None

    def _question_in(self, text: str, known: Iterable[str]) -> str | None:
        """The cue that a message asks. Any others in it are history, which bots put before the question or after it."""
        cues = cues_in_order(known, text)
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

    def call_by_id(self, call_id: str) -> ModelCall | None:
        """An earlier call, for a request that names it by `previous_response_id`."""
        for registered in (*self._by_cue.values(), self._default):
            for recorder in registered.recorders:
                if recorder.id == call_id:
                    return recorder.snapshot()
        return None


def _latest_tool_results(messages: Sequence[ModelMessage]) -> list[ModelMessage]:
    since_asked = takewhile(lambda message: message.role != "user", reversed(messages))
    return [message for message in since_asked if message.role == "tool"]
