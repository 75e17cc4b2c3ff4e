"""A prompt and its reply, while the reply is still changing."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from onlooker_drivers.reply.growing_reply import GrowingReply
from onlooker_drivers.reply.reading import Flaw, Reading
from onlooker_drivers.reply.timeline import Form, Role
from onlooker_drivers.scripted_model.arrangements import Question
from onlooker_drivers.scripted_model.script import Script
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


@dataclass(frozen=True)
class JudgedPoint:
    """When a reply was first given to a Then step, and how many frames and entries it had."""

    at: float
    frames: int
    entries: int


class Exchange(GrowingReply[SlackFrame]):
    def __init__(self, start: ExchangeStart, placeholders: Sequence[str] = ()) -> None:
        # An emoji may be named in the setting, and sent as itself.
        drawn = [read(each).body for each in placeholders if ":" in each]
        prompt = start.prompt
        super().__init__(start.question, prompt.text, prompt.at, start.begun_at, read_markdown, [*placeholders, *drawn])
        self.wait.wants_answer = prompt.kind != "no_answer_due"
        self.start = start
        self.judged: JudgedPoint | None = None
        self.entries: list[JournalEntry] = []
        """Its part of the journal, other than messages: refused calls, statuses, deliveries and modals."""

    @property
    def prompt(self) -> Prompt:
        return self.start.prompt

    def entries_of(self, kind: type[E]) -> tuple[E, ...]:
        return tuple(entry for entry in self.entries if isinstance(entry, kind))

    def mark_judged(self) -> None:
        self.judged = self.judged or JudgedPoint(self.wait.watched_until, len(self.log.frames), len(self.entries))

    def add_version(self, version: MessageVersion) -> SlackFrame:
        key = (version.channel, version.ts)
        reading = Reading() if version.deleted else read_version(version)
        role = Role.ANSWER if version.files and not version.deleted else self.roles.role(reading)
        frame = SlackFrame(
            number=len(self.log.frames) + 1,
            seconds=max(0, version.at - self.prompt.at),
            message=self.log.message_number(key),
            version=version,
            reading=reading,
            flaws=_flaws_while_unfinished(version, reading),
            role=role,
            placeholder="" if version.ephemeral_to else self.roles.placeholder(reading, role),
            has_files=bool(version.files),
            deleted=version.deleted,
            append_only=version.stream == "open",
        )
        self.add_frame(key, frame, version.at)
        return frame

    def freeze(self) -> SlackReply:
        shared, refusals, views = self.frozen_fields(), self.entries_of(RefusedCall), self.entries_of(ViewVersion)
        return SlackReply(
            **shared,
            prompt=self.prompt,
            refusals=refusals,
            unrecovered=() if self.wait.cut_short else unrecovered(refusals, self.log, views, shared["intended"]),
            statuses=self.entries_of(ThreadStatus),
            deliveries=self.entries_of(Delivery),
            views=views,
            forms=tuple(_form(view, self.prompt) for view in views if not view.closed),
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
