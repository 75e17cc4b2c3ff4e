"""A prompt and its reply in Slack: a timeline, with what only Slack has. Frozen, and light to import."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal

from onlooker_drivers.reply.markup.parsed import decode
from onlooker_drivers.reply.timeline import Frame, Reply
from onlooker_drivers.slack.model.journal import (
    Activity,
    Delivery,
    JournalEntry,
    MessageVersion,
    RefusedCall,
    ThreadStatus,
    ViewVersion,
)

PromptKind = Literal["mention", "message", "dm", "assistant", "command", "control", "no_answer_due"]


def with_names(text: str, names: Mapping[str, str]) -> str:
    """The text with entities decoded and mentions as @names, for a caption."""
    return re.sub(r"<@(\w+)>", lambda found: f"@{names.get(found[1], found[1])}", decode(text))


@dataclass(frozen=True)
class Prompt:
    """What a person did that the bot may answer.

    Among the kinds, `control` is a click, a choice or a form, and `no_answer_due` is an edit or another bot's post.
    """

    at: float
    """When it was sent, as `time.time()`. Elapsed times count from here."""
    kind: PromptKind
    text: str
    user: str
    channel: str
    ts: str | None = None
    """The person's message, or the one whose control they used. A slash command has none."""
    thread_ts: str | None = None
    """The thread that this happened in. None at the top level."""

    @property
    def root(self) -> str | None:
        """The thread in which a threaded answer belongs."""
        return self.thread_ts or self.ts


@dataclass(frozen=True, eq=False, kw_only=True)
class SlackFrame(Frame):
    version: MessageVersion
    """The message as the bot sent it."""


@dataclass(frozen=True, eq=False, kw_only=True)
class SlackReply(Reply[SlackFrame]):
    prompt: Prompt
    refusals: tuple[RefusedCall, ...] = ()
    unrecovered: tuple[RefusedCall, ...] = ()
    """The refused writes whose content never came to show."""
    statuses: tuple[ThreadStatus, ...] = ()
    actions: tuple[Activity, ...] = ()
    """What people and the scenario did from the prompt on, injected faults included."""
    deliveries: tuple[Delivery, ...] = ()
    views: tuple[ViewVersion, ...] = ()
    journal: tuple[JournalEntry, ...] = field(default=(), repr=False)
    """The whole scenario's entries, people's messages and other replies included, to redraw any moment."""
    names: Mapping[str, str] = field(default_factory=dict, repr=False)
    """The name for each id of a user or channel."""
    bot_user: str = ""

    def time_of(self, frame: Frame) -> float:
        return frame.version.at if isinstance(frame, SlackFrame) else super().time_of(frame)

    def events(self) -> Iterator[tuple[str, float, str]]:
        for action in self.actions:
            said = with_names(action.text, self.names)
            if action.kind.startswith("fault"):
                yield "Faults", action.at, said
            elif action.kind != "note":
                yield "User", action.at, action.kind.replace("_", " ") + (f" “{said}”" if said else "")
        yield from (("Refused", refusal.at, f"{refusal.method}: {refusal.error}") for refusal in self.refusals)
        yield from (("Status", status.at, status.text or "cleared") for status in self.statuses)

    @property
    def met_refusal(self) -> bool:
        return bool(self.refusals)
