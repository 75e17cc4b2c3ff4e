"""A reply while it is still changing, on any target. The model's record decides the roles of its versions."""

import math
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, Generic, TypeVar

from onlooker_drivers.core.text import shorten
from onlooker_drivers.reply.frame_log import FrameLog
from onlooker_drivers.reply.reading import Reading
from onlooker_drivers.reply.roles import RoleClassifier
from onlooker_drivers.reply.timeline import Frame, Obstacle, Role
from onlooker_drivers.reply.words import shows_ending
from onlooker_drivers.scripted_model.arrangements import Question
from onlooker_drivers.scripted_model.record import ModelRecord
from onlooker_drivers.scripted_model.script import DEFAULT_SCRIPT

F = TypeVar("F", bound=Frame)


@dataclass
class WaitState:
    """How far the wait for a reply has got. Times are `time.time()`."""

    active_at: float
    """When the bot was last seen working on the reply. Quiet time counts from here."""
    watched_until: float
    wants_answer: bool
    wants_model_call: bool = False
    """Whether the scenario scripted the model, so that nothing written before the bot asks it is the answer."""
    cut_short: bool = False
    """Whether the scenario interrupted the reply."""
    obstacles: Sequence[Obstacle] = field(default_factory=tuple)
    """Why the reply was not finished when time ran out."""
    settled_frames: int | None = None
    """How many frames there were when the wait first ended."""


class GrowingReply(Generic[F]):
    def __init__(
        self,
        question: Question,
        text: str,
        asked_at: float,
        begun_at: float,
        read_markdown: Callable[[str], Reading],
        placeholders: Sequence[str],
    ) -> None:
        """`text` was sent between `begun_at` and `asked_at`. `read_markdown` says how the target should draw."""
        self.question = question
        self.text = text
        self.asked_at = asked_at
        self.log = FrameLog[F]()
        self.model = ModelRecord()
        self.wait = WaitState(asked_at, asked_at, wants_answer=True)
        script = question.script or (DEFAULT_SCRIPT if question.cue else None)
        self.intended = read_markdown(script.text) if script else None
        self.roles = RoleClassifier(self.intended, text, placeholders)
        self._begun_at = begun_at
        self._read_markdown = read_markdown
        self._own_words: dict[int, list[tuple[F, float]]] = {}
        """By message, the versions that are the answer only if the model's is not to be had, with their times."""
        self._own_words_answer_from = -math.inf

    def note_activity(self, at: float) -> None:
        self.wait.active_at = max(self.wait.active_at, at)

    def add_frame(self, key: Hashable, frame: F, at: float) -> None:
        self.log.add(key, frame)
        if frame.role is Role.OWN_WORDS:
            self._own_words.setdefault(frame.message, []).append((frame, at))
            self._settle_role(frame, at)
        elif frame.role is Role.ANSWER and not frame.has_files:
            # What gave way to the model's words was a note, however the model ends.
            for note, _ in self._own_words.pop(frame.message, ()):
                self.log.set_role(note.number, Role.OWN_WORDS)

    def _settle_role(self, own_words: F, at: float) -> None:
        self.log.set_role(own_words.number, Role.ANSWER if at >= self._own_words_answer_from else Role.OWN_WORDS)

    def set_model(self, record: ModelRecord) -> None:
        """Keeps only the calls made for this prompt: a click shares its cue with the question before it."""
        self.model = ModelRecord(tuple(call for call in record.calls if call.started >= self._begun_at))
        for call in self.model.calls:
            self.note_activity(call.ended or 0)
        parts = self.question.script.parts if self.question.script else ()
        since = self.roles.own_words_answer_from(self.model, parts, cut_short=self.wait.cut_short)
        if since != self._own_words_answer_from:
            self._own_words_answer_from = since
            for frame, at in chain.from_iterable(self._own_words.values()):
                self._settle_role(frame, at)

    @property
    def has_answer(self) -> bool:
        return any(frame.role is Role.ANSWER for frame in self.log.shown())

    @property
    def is_midway(self) -> bool:
        """Whether some of the answer shows, while the model holds back the rest."""
        return self.has_answer and any(call.held for call in self.model.calls)

    def shows_the_models_ending(self) -> bool:
        text = "\n".join(frame.reading.text for frame in self.log.shown())
        return shows_ending(text, self._read_markdown(self.model.answer_sent).text)

    def describe_missing_answer(self) -> str:
        if shown := self.log.shown():
            why = ", which has none of the model's words" if shown[-1].role is Role.OWN_WORDS else ""
            return f'there is no answer, only "{shorten(shown[-1].reading.text)}"{why}'
        if answered := [frame for frame in self.log.frames if frame.role is Role.ANSWER]:
            last = self.log.frames[-1]
            return (
                f"there is no answer: it was deleted or emptied at {last.seconds:.1f}s (version {last.number}), "
                f'and had said "{shorten(answered[-1].reading.text)}"'
            )
        return "there is no answer: the bot wrote nothing"

    def obstacles_at_the_model(
        self, target: str, *, has_responded: bool, waits_for_a_person: bool
    ) -> Iterator[Obstacle]:
        """What the bot has yet to do with the model. A control may have to be used before it goes on."""
        wait, calls = self.wait, self.model.calls
        if self.model.in_flight:
            yield Obstacle("the bot is still waiting for the model")
        elif wait.cut_short or waits_for_a_person:
            return
        elif not calls and wait.wants_model_call and wait.wants_answer and has_responded:
            yield Obstacle(
                "the bot never asked the scripted model (if it has a model of its own, or none, "
                f'set `model = "real"` under [{target}])'
            )
        elif calls and calls[-1].outcome == "called a tool":
            yield Obstacle("the bot never gave the model the result of its tool")

    def frozen_fields(self) -> dict[str, Any]:
        """The arguments of `Reply` that are the same on every target."""
        wait = self.wait
        frames = self.log.freeze(finished=wait.settled_frames is not None and not wait.obstacles)
        sent = self.model.answer_sent
        return {
            "question": self.text,
            "asked_at": self.asked_at,
            "frames": frames,
            "seconds": max(wait.watched_until - self.asked_at, frames[-1].seconds if frames else 0),
            "obstacles": tuple(wait.obstacles),
            "settled_frames": wait.settled_frames,
            "cut_short": wait.cut_short,
            "script": self.question.script,
            "intended": self.intended if self.question.script or self.model.calls else None,
            "relayed": self._read_markdown(sent) if sent and self.roles.knows_the_answer else None,
            "model": self.model,
        }
