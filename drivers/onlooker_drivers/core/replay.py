"""What a driver hands over for replay.html. It is the same for every target."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

MomentKind = Literal["version", "action", "arranged", "refusal", "gap"]


@dataclass(frozen=True)
class Moment:
    """One thing that happened: the product showed something new, or something went on around it.

    The kinds: a new `version` of what shows, a person's `action`, trouble that the scenario `arranged`, the
    `refusal` of one of the product's calls, and a `gap` in which nothing could be seen.
    """

    seconds: float
    """Since the question was sent."""
    kind: MomentKind
    label: str
    """Such as "Version 3 of 12". A version with none only sets the scene, and is no stop for the scrubber."""
    detail: str = ""
    parts: Mapping[str, str] = field(default_factory=dict)
    """The whole new HTML of each part of the view that changed, such as a message. A new name adds a part below."""
    faults: Sequence[str] = ()
    """What is wrong, as sentences. They hold until one of `parts` changes again."""
    words: Sequence[str] = ()
    """Words to mark in `parts` meanwhile. Their HTML can also mark an element, with the class `flaw`."""
    blamed: bool = False
    """Whether the failed step points at this moment."""
    until: float | None = None
    """When a gap ends."""


@dataclass(frozen=True)
class ModelOutput:
    """What the scripted model sent in one call."""

    started: float
    ended: float | None
    outcome: str
    """Words for how it ended."""
    text: str
    progress: Sequence[tuple[float, int]]
    """For each write, when it was sent and the length of `text` by then."""


@dataclass(frozen=True)
class Replay:
    """One reply, from the question to the end of watching. Times are seconds since the question."""

    title: str
    seconds: float
    style: str
    """The CSS for the parts, which are the children of a `body`. Nothing is fetched, and no script is run."""
    moments: Iterable[Moment]
    """In order of time. It is read once, so a long reply's versions need not be in memory together."""
    model: Sequence[ModelOutput] = ()
    note: str = ""
    """How true the picture is, such as "sampled, so versions may be missing"."""
