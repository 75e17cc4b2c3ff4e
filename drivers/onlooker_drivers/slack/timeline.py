"""A reply, frozen: everything that the bot wrote in answer to one prompt, in every version. Light to import."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from typing import Literal

from onlooker_drivers.scripted_model.record import Record
from onlooker_drivers.scripted_model.script import Script
from onlooker_drivers.slack.checks import CheckName
from onlooker_drivers.slack.journal import Action, Delivery, Entry, Gap, Refusal, Status, Version, View
from onlooker_drivers.slack.markup.reading import Flaw, Reading

PromptKind = Literal["mention", "message", "dm", "assistant", "command", "control", "noise"]


@dataclass(frozen=True)
class Prompt:
    """What a person did that the bot may answer. `control` is a click, a choice or a form; `noise` asks for nothing."""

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


class Role(Enum):
    """What a version of a message amounts to."""

    ANSWER = auto()
    PROGRESS = auto()
    """It says what the bot is doing: "Searching the docs…"."""
    PLACEHOLDER = auto()
    """It only asks for patience: "Thinking…"."""
    NOTHING = auto()
    """Deleted, or a stream with no text yet."""


@dataclass(frozen=True, eq=False)
class Frame:
    """One version of one of the reply's messages."""

    number: int
    """Counted from 1 over the whole reply."""
    seconds: float
    message: int
    """Which of the reply's messages, counted from 1."""
    version: Version
    reading: Reading
    """Empty once the message is deleted."""
    flaws: tuple[Flaw, ...] = ()
    """Those of the reading's flaws that count under the rules of judgement."""
    role: Role = Role.ANSWER
    placeholder: str = ""
    """The part of it, or all of it, that only promises more."""

    @property
    def balanced(self) -> bool:
        return not any(flaw.kind.is_open for flaw in self.flaws)


@dataclass(frozen=True)
class Obstacle:
    """Why a reply is not finished."""

    text: str
    check: CheckName | None = None
    """The check that, when a project ignores it, lets the reply end all the same."""


@dataclass(frozen=True, eq=False)
class Reply:
    prompt: Prompt
    frames: tuple[Frame, ...] = ()
    refusals: tuple[Refusal, ...] = ()
    unrecovered: tuple[Refusal, ...] = ()
    """The refused writes whose content never came to show."""
    statuses: tuple[Status, ...] = ()
    gaps: tuple[Gap, ...] = ()
    actions: tuple[Action, ...] = ()
    """What people and the scenario did from the prompt on, injected faults included."""
    deliveries: tuple[Delivery, ...] = ()
    views: tuple[View, ...] = ()
    sampled: bool = False
    """On live Slack versions are sampled, so some may be missing."""
    seconds: float = 0
    """For how long it was watched."""
    obstacles: tuple[Obstacle, ...] = ()
    """What still stood in the way when time ran out."""
    settled_frames: int | None = None
    """How many frames it had when it was first found to be finished."""
    cut_short: bool = False
    """The scenario interrupted it."""
    script: Script | None = None
    """What the scripted model was to do, if the scenario said."""
    intended: Reading | None = None
    """That script's answer, as it should read."""
    model: Record = field(default_factory=Record)
    journal: tuple[Entry, ...] = field(default=(), repr=False)
    """The whole scenario's entries, people's messages and other replies included, to redraw any moment."""
    names: Mapping[str, str] = field(default_factory=dict, repr=False)
    """The name for each id of a user or channel."""
    bot_user: str = ""
    hints: tuple[str, ...] = ()
    """Likely causes, as sentences, to give with any fault."""

    def elapsed(self, at: float) -> float:
        return at - self.prompt.at

    @cached_property
    def messages(self) -> tuple[Frame, ...]:
        """The last version of each message that still shows something, in the order of posting."""
        last = {frame.message: frame for frame in self.frames}
        return tuple(frame for frame in last.values() if frame.role is not Role.NOTHING)

    @cached_property
    def answers(self) -> tuple[Frame, ...]:
        """The final messages, without placeholders and notes of progress."""
        return tuple(frame for frame in self.messages if frame.role is Role.ANSWER)

    @cached_property
    def text(self) -> str:
        """All that the final answer shows."""
        return "\n".join(frame.reading.text for frame in self.answers)

    @cached_property
    def body(self) -> str:
        """The same without buttons, menus and task cards."""
        return "\n".join(frame.reading.body for frame in self.answers)
