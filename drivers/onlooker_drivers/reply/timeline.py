"""A streamed reply in every version that a reader saw, on any target. Frozen, and light to import."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from typing import Generic, TypeVar

from onlooker_drivers.reply.document import NodeKind, find
from onlooker_drivers.reply.reading import Flaw, Reading
from onlooker_drivers.scripted_model.record import ModelRecord
from onlooker_drivers.scripted_model.script import Script

_CARD = (NodeKind.CONTROL, NodeKind.HEADING, NodeKind.IMAGE, NodeKind.TABLE, NodeKind.CODE_BLOCK)


class Role(Enum):
    """What one version of a message is to its reader."""

    ANSWER = auto()
    OWN_WORDS = auto()
    """The scripted answer is due, and this is something else: a note in any language, a header, a card, a footer."""
    PROGRESS = auto()
    """It says what the product is doing: "Searching the docs…"."""
    PLACEHOLDER = auto()
    """It only asks the reader to wait: "Thinking…"."""
    NOTHING = auto()
    """Deleted, or with no text yet."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Frame:
    """One version of one of a reply's messages."""

    number: int
    """Counted from 1 over the whole reply."""
    seconds: float
    """Since the question was sent."""
    message: int
    """Which of the reply's messages, counted from 1."""
    reading: Reading
    """What shows. Empty once the message is deleted."""
    flaws: tuple[Flaw, ...] = ()
    """Those of the reading's flaws that count in this version."""
    role: Role = Role.ANSWER
    placeholder: str = ""
    """The part of the text, or all of it, that only says that more is coming."""
    has_files: bool = False
    deleted: bool = False
    append_only: bool = False
    """The message can only grow for now, as an open Slack stream can."""
    offending: str = ""
    """Only in a version that a check blames: the words that it showed, or lost."""

    @property
    def balanced(self) -> bool:
        return not any(flaw.kind.is_open for flaw in self.flaws)


@dataclass(frozen=True)
class Form:
    """One version of a form that the product opened."""

    id: str
    title: str
    seconds: float
    reading: Reading

    @property
    def when(self) -> str:
        return f'in the form "{self.title}" at {self.seconds:.1f}s'


@dataclass(frozen=True)
class Obstacle:
    """A reason why a reply is not finished."""

    text: str
    check: str | None = None
    """The name of the check that, when a project ignores it, lets the reply finish all the same."""


@dataclass(frozen=True)
class SamplingGap:
    """From `at` to `until`, as `time.time()`, the product could not be sampled."""

    at: float
    until: float
    reason: str
    append_only: bool = False
    """Text could only be added meanwhile, so the next version shows all that was missed, but not when."""


F = TypeVar("F", bound=Frame, covariant=True)


@dataclass(frozen=True, eq=False, kw_only=True)
class Reply(Generic[F]):
    """Everything that a product showed in answer to one question."""

    question: str
    asked_at: float
    """When the question was sent, as `time.time()`."""
    frames: tuple[F, ...] = ()
    forms: tuple[Form, ...] = ()
    sampled: bool = False
    """Whether versions were sampled, so that some may be missing."""
    gaps: tuple[SamplingGap, ...] = ()
    seconds: float = 0
    """For how long it was watched."""
    obstacles: tuple[Obstacle, ...] = ()
    """Why it was still not finished when time ran out."""
    settled_frames: int | None = None
    """How many frames it had when it was first found to be finished."""
    cut_short: bool = False
    """Whether the scenario interrupted it."""
    script: Script | None = None
    """What the scripted model was to do, if the scenario said."""
    intended: Reading | None = None
    """That script's answer, or the default answer if the model gave that, as it should read."""
    relayed: Reading | None = None
    """What the scripted model last sent for people to read. None if it sent nothing, or only data."""
    model: ModelRecord = field(default_factory=ModelRecord)
    beside: str = ""
    """What else came on screen with the finished answer, such as a note that it was cut short."""
    hints: tuple[str, ...] = ()
    """Likely causes, as sentences, to print with any failure."""

    def elapsed(self, at: float) -> float:
        """Seconds from the question to a `time.time()`."""
        return at - self.asked_at

    def time_of(self, frame: Frame) -> float:
        """When a version came, as `time.time()`."""
        return self.asked_at + frame.seconds

    def events(self) -> Iterator[tuple[str, float, str]]:
        """What went on around it: a lane of the timeline, the `time.time()` and a label."""
        return iter(())

    @property
    def met_refusal(self) -> bool:
        """Whether the target refused one of its writes, which can cut it short as a failing model can."""
        return False

    @cached_property
    def messages(self) -> tuple[F, ...]:
        """The last version of each message that still shows something, in the order of posting."""
        last = {frame.message: frame for frame in self.frames}
        return tuple(frame for frame in last.values() if frame.role is not Role.NOTHING)

    @cached_property
    def answers(self) -> tuple[F, ...]:
        """The final messages, without placeholders and notes of progress. Own words count only beside an answer."""
        if not any(frame.role is Role.ANSWER for frame in self.messages):
            return ()
        return tuple(frame for frame in self.messages if frame.role in (Role.ANSWER, Role.OWN_WORDS))

    @cached_property
    def answers_without_notes(self) -> tuple[F, ...]:
        """The same without the plain own words that were written before the answer began."""
        first = next((frame.number for frame in self.frames if frame.role is Role.ANSWER), 0)
        return tuple(frame for frame in self.answers if frame.number >= first or any(find(frame.reading.nodes, *_CARD)))

    @cached_property
    def last_forms(self) -> tuple[Form, ...]:
        """The last version of each form."""
        return tuple({form.id: form for form in self.forms}.values())

    @cached_property
    def text(self) -> str:
        """All that the final answer shows."""
        return "\n".join(frame.reading.text for frame in self.answers)

    @cached_property
    def body(self) -> str:
        """The same without buttons, menus, task cards and the notes above it."""
        return "\n".join(frame.reading.body for frame in self.answers_without_notes)


AnyReply = Reply[Frame]
