"""A prompt and its reply, while the reply is still changing."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import TypeVar

from onlooker_drivers.reply.frame_log import FrameLog
from onlooker_drivers.reply.reading import Flaw, Reading
from onlooker_drivers.reply.roles import RoleClassifier
from onlooker_drivers.reply.timeline import Form, Obstacle, Role
from onlooker_drivers.scripted_model.arrangements import Question
from onlooker_drivers.scripted_model.record import ModelRecord
from onlooker_drivers.scripted_model.script import DEFAULT_SCRIPT, Script
from onlooker_drivers.slack.conversation.refused_calls import unrecovered
from onlooker_drivers.slack.markup.reader import read, read_markdown, read_version
from onlooker_drivers.slack.model.journal import (
    Delivery,
    JournalEntry,
    MessageVersion,
    RefusedCall,
    ThreadStatus,
    ViewVersion,
)
from onlooker_drivers.slack.model.timeline import Prompt, SlackFrame, SlackReply

E = TypeVar("E", bound=JournalEntry)


@dataclass(frozen=True)
class ExchangeStart:
    """What was asked of the bot, and what the scripted model is to answer."""

    prompt: Prompt
    question: Question = field(default_factory=lambda: Question(""))
    begun_at: float = 0
    """When sending began. A quick bot may be at work before Slack has confirmed the prompt."""

    @property
    def script(self) -> Script | None:
        return self.question.script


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


@dataclass(frozen=True)
class JudgedPoint:
    """When a reply was first given to a Then step, and how many frames and entries it had."""

    at: float
    frames: int
    entries: int


class Exchange:
    def __init__(self, start: ExchangeStart, placeholders: Sequence[str] = ()) -> None:
        self.start = start
        self.log = FrameLog[SlackFrame]()
        self.entries: list[JournalEntry] = []
        """Its part of the journal, other than messages: refused calls, statuses, deliveries and modals."""
        self.model = ModelRecord()
        self.wait = WaitState(self.prompt.at, self.prompt.at, wants_answer=self.prompt.kind != "no_answer_due")
        self.judged: JudgedPoint | None = None
        script = start.script or (DEFAULT_SCRIPT if start.question.cue else None)
        self._intended = read_markdown(script.text) if script else None
        # An emoji may be named in the setting, and sent as itself.
        drawn = [read(each).body for each in placeholders if ":" in each]
        self._roles = RoleClassifier(self._intended, self.prompt.text, [*placeholders, *drawn])
        self._own_words: dict[int, list[SlackFrame]] = {}
        """By message, the versions that are the answer only if the model's is not to be had."""
        self._own_words_answer_from = -math.inf

    @property
    def prompt(self) -> Prompt:
        return self.start.prompt

    def entries_of(self, kind: type[E]) -> tuple[E, ...]:
        return tuple(entry for entry in self.entries if isinstance(entry, kind))

    def note_activity(self, at: float) -> None:
        self.wait.active_at = max(self.wait.active_at, at)

    def mark_judged(self) -> None:
        self.judged = self.judged or JudgedPoint(self.wait.watched_until, len(self.log.frames), len(self.entries))

    def add_version(self, version: MessageVersion) -> SlackFrame:
        key = (version.channel, version.ts)
        reading = Reading() if version.deleted else read_version(version)
        role = Role.ANSWER if version.files and not version.deleted else self._roles.role(reading)
        frame = SlackFrame(
            number=len(self.log.frames) + 1,
            seconds=max(0, version.at - self.prompt.at),
            message=self.log.message_number(key),
            version=version,
            reading=reading,
            flaws=_flaws_while_unfinished(version, reading),
            role=role,
            placeholder="" if version.ephemeral_to else self._roles.placeholder(reading, role),
            has_files=bool(version.files),
            deleted=version.deleted,
            append_only=version.stream == "open",
        )
        self.log.add(key, frame)
        if role is Role.OWN_WORDS:
            self._own_words.setdefault(frame.message, []).append(frame)
            self._settle_role(frame)
        elif role is Role.ANSWER and not version.files:
            # What gave way to the model's words was a note, however the model ends.
            for note in self._own_words.pop(frame.message, ()):
                self.log.set_role(note.number, Role.OWN_WORDS)
        return frame

    def _settle_role(self, own_words: SlackFrame) -> None:
        answers = own_words.version.at >= self._own_words_answer_from
        self.log.set_role(own_words.number, Role.ANSWER if answers else Role.OWN_WORDS)

    def set_model(self, record: ModelRecord) -> None:
        """Keeps only the calls made for this prompt: a click shares its cue with the question before it."""
        self.model = ModelRecord(tuple(call for call in record.calls if call.started >= self.start.begun_at))
        for call in self.model.calls:
            self.note_activity(call.ended or 0)
        parts = self.start.script.parts if self.start.script else ()
        since = self._roles.own_words_answer_from(self.model, parts, cut_short=self.wait.cut_short)
        if since != self._own_words_answer_from:
            self._own_words_answer_from = since
            for frame in chain.from_iterable(self._own_words.values()):
                self._settle_role(frame)

    def freeze(self) -> SlackReply:
        prompt, wait = self.prompt, self.wait
        frames = self.log.freeze(finished=wait.settled_frames is not None and not wait.obstacles)
        refusals, views = self.entries_of(RefusedCall), self.entries_of(ViewVersion)
        sent = self.model.answer_sent
        intended = self._intended if self.start.script or self.model.calls else None
        return SlackReply(
            prompt=prompt,
            question=prompt.text,
            asked_at=prompt.at,
            frames=frames,
            refusals=refusals,
            unrecovered=() if wait.cut_short else unrecovered(refusals, self.log, views, intended),
            statuses=self.entries_of(ThreadStatus),
            deliveries=self.entries_of(Delivery),
            views=views,
            seconds=max(wait.watched_until - prompt.at, frames[-1].seconds if frames else 0),
            obstacles=tuple(wait.obstacles),
            settled_frames=wait.settled_frames,
            cut_short=wait.cut_short,
            script=self.start.script,
            intended=intended,
            relayed=read_markdown(sent) if sent and self._roles.knows_the_answer else None,
            forms=tuple(_form(view, prompt) for view in views if not view.closed),
            model=self.model,
        )


def _form(view: ViewVersion, prompt: Prompt) -> Form:
    return Form(view.id, view.title, max(0, view.at - prompt.at), read("", view.blocks))


def _flaws_while_unfinished(version: MessageVersion, reading: Reading) -> tuple[Flaw, ...]:
    """The flaws that count before a message's last version.

    A stream can only append, so it cannot close what is open. An edit can, unless nothing is in it yet.
    """
    if version.stream == "open" or version.cause in ("expiry", "stop_button"):
        return ()
    return tuple(flaw for flaw in reading.flaws if flaw.has_body)
