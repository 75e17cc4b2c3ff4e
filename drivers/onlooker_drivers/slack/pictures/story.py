"""What the pictures of one reply are drawn from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from onlooker_drivers.slack.journal import Entry, Version
from onlooker_drivers.slack.markup.reading import Flaw, Reading


@dataclass(frozen=True)
class Judged:
    version: Version
    reading: Reading
    flaws: Sequence[Flaw] = ()
    """Those that count against it. A stream that is still open has none yet."""

    @property
    def message(self) -> tuple[str, str]:
        return self.version.channel, self.version.ts

    @property
    def length(self) -> int:
        return 0 if self.version.deleted else len(self.reading.text)


@dataclass(frozen=True, kw_only=True)
class Story:
    entries: Sequence[Entry]
    """The journal, with the prompt and the turns before it."""
    versions: Sequence[Judged]
    """The reply's own, in order."""
    started: float
    """When the bot was asked."""
    ended: float
    channel: str
    thread_ts: str | None
    """None for a conversation at the top level."""
    bot: str
    names: Mapping[str, str] = field(default_factory=dict)
    """Of users and channels, by id."""
    sampled: bool = False

    @cached_property
    def message_numbers(self) -> Mapping[tuple[str, str], int]:
        messages = dict.fromkeys(judged.message for judged in self.versions)
        return {message: number for number, message in enumerate(messages, 1)}

    @cached_property
    def last(self) -> float:
        return max([self.ended, *(judged.version.at for judged in self.versions)])

    def seconds(self, at: float) -> float:
        return max(0, at - self.started)

    def is_here(self, channel: str | None, thread_ts: str | None) -> bool:
        return (channel, thread_ts) == (self.channel, self.thread_ts)
