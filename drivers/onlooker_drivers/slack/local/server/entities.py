"""The workspace's present state. Only the server's loop touches it."""

import asyncio
import secrets
import time
from collections.abc import Callable, Coroutine
from dataclasses import dataclass, field
from itertools import count
from typing import Any, Literal, TypeVar

from onlooker_drivers.slack.late_writes import fingerprints
from onlooker_drivers.slack.local.server.fault_injection import FaultInjector
from onlooker_drivers.slack.local.server.journal_store import JournalStore
from onlooker_drivers.slack.local.server.rate_limits import TierRateLimiter
from onlooker_drivers.slack.model.journal import Activity, ActivityKind, Json, MessageVersion, ThreadStatus

T = TypeVar("T")

TEAM_ID = "T0000000001"
TEAM_NAME = "Onlooker"
DOMAIN = "onlooker"


@dataclass(frozen=True, slots=True)
class SlackApp:
    id: str
    bot_id: str
    name: str


@dataclass(slots=True, eq=False)
class SlackUser:
    id: str
    name: str
    app: SlackApp | None = None
    """Set for a bot."""
    dm: str = ""

    @property
    def handle(self) -> str:
        return self.name.lower().replace(" ", ".")

    @property
    def email(self) -> str:
        return f"{self.handle}@{self.id.lower()}.example"


@dataclass(frozen=True, slots=True)
class IssuedToken:
    kind: Literal["bot", "user", "app"]
    user: SlackUser
    scopes: tuple[str, ...] | None = None


@dataclass(slots=True, eq=False)
class OpenStream:
    first: MessageVersion
    expiry: "asyncio.Task[None]"
    as_plan: bool
    mode: str | None
    """Whether it is written by `chunks` or by `markdown_text`."""


@dataclass(slots=True, eq=False)
class StoredMessage:
    channel: "SlackChannel"
    current: MessageVersion
    app: SlackApp | None
    """The app that it was posted through. None for a real client."""
    extras: Json
    """Fields that are only read back, such as `metadata`."""
    replies: list["StoredMessage"] = field(default_factory=list)
    stream: OpenStream | None = None
    edited_ts: str = ""
    chosen: Json = field(default_factory=dict)
    """What was picked in its menus, by block id and action id."""
    translation: tuple[MessageVersion, Json] | None = None
    """The content as it is read back, and the version that this was worked out for."""


@dataclass(slots=True, eq=False)
class ThreadState:
    """What shows around a thread's messages."""

    status: ThreadStatus | None = None
    expiry: "asyncio.Task[None] | None" = None
    title: str = ""
    has_session: bool = False


@dataclass(slots=True, eq=False)
class SlackChannel:
    id: str
    name: str
    space: "ScenarioSpace"
    created: int
    dm_of: SlackUser | None = None
    messages: dict[str, StoredMessage] = field(default_factory=dict)
    """By ts, oldest first, with replies and ephemerals."""
    history: list[StoredMessage] = field(default_factory=list)
    threads: dict[str | None, ThreadState] = field(default_factory=dict)

    def thread(self, thread_ts: str | None) -> ThreadState:
        return self.threads.setdefault(thread_ts, ThreadState())

    def find(self, ts: str | None) -> StoredMessage | None:
        """The message as the Web API knows it, which leaves out ephemerals."""
        message = self.messages.get(ts or "")
        return message if message and not message.current.ephemeral_to and not message.current.deleted else None

    def message(self, ts: str | None) -> StoredMessage:
        """The message with that ts, also if it is ephemeral or deleted."""
        return _required(self.messages.get(ts or ""), f"message {ts} in {self.id}")

    def record(
        self, kind: ActivityKind, text: str, user: SlackUser, ts: str | None = None, thread_ts: str | None = None
    ) -> None:
        """Adds what a person did in this channel to the journal."""
        self.space.journal.add(Activity(time.time(), kind, text, user.id, self.id, ts, thread_ts))

    def root_of(self, ts: str | None) -> str | None:
        """The thread that a reply to this message lands in."""
        message = self.messages.get(ts or "")
        return (message.current.thread_ts or ts) if message and not message.current.ephemeral_to else None


@dataclass(slots=True, eq=False)
class OpenView:
    id: str
    user: SlackUser
    body: Json
    hash: str = ""
    below: "OpenView | None" = None
    chosen: Json = field(default_factory=dict)


@dataclass(slots=True)
class IssuedTrigger:
    user: SlackUser
    expires: float
    used: bool = False


@dataclass(slots=True)
class ResponseUrl:
    user: SlackUser
    channel: SlackChannel
    expires: float
    source: StoredMessage | None
    """The message that was clicked; for a command, the last one sent through this address."""
    from_click: bool
    uses: int = 0


@dataclass(frozen=True, slots=True)
class ClosedSpace:
    """What is kept of a scenario's space after it closes, to tell a late write from a repeat of the last one."""

    key: str
    closed_at: float
    fingerprints: dict[str, int]
    attachments: dict[str, tuple[Json, ...]]
    """By ts, for the same messages. An edit that sends no attachments keeps these."""
    loading_forms: frozenset[str]
    """The ids of its forms that had nothing to submit."""


def space_number(an_id: str) -> str:
    """Every id holds the number of its space, so a call can be traced to one long after it has closed."""
    return an_id[1:6]


class ScenarioSpace:
    """All that belongs to one scenario."""

    def __init__(self, key: str, number: str, journal: JournalStore) -> None:
        self.key = key
        self.number = number
        self.journal = journal
        self.rate_limiter = TierRateLimiter()
        self.faults = FaultInjector(self.journal)
        self.channels: dict[str, SlackChannel] = {}
        self.users: dict[str, SlackUser] = {}
        self.views: dict[str, OpenView] = {}
        self.triggers: dict[str, IssuedTrigger] = {}
        self.response_urls: dict[str, ResponseUrl] = {}
        self.calls_in_flight = 0
        self.deliveries_in_flight = 0
        self.sent_at = self.acknowledged_at = self.called_at = 0.0
        """The latest event for the bot, and its latest acknowledgement and call here, as `time.monotonic()`."""
        self.closed = False
        self._serials = count(1)
        self._tasks: set[asyncio.Task[None]] = set()

    @property
    def channel(self) -> SlackChannel:
        return next(iter(self.channels.values()))

    def user(self, user_id: str = "") -> SlackUser:
        """The person with that id, or with none the one that the space opened with."""
        return _required(self.users.get(user_id or next(iter(self.users))), f"user {user_id}")

    def channel_with_id(self, channel_id: str) -> SlackChannel:
        return _required(self.channels.get(channel_id), f"channel {channel_id}")

    def new_id(self, letter: str) -> str:
        return f"{letter}{self.number}{next(self._serials):05X}"

    def new_secret(self) -> str:
        return f"{self.new_id('X')}.{secrets.token_hex(12)}"

    def spawn(self, work: Coroutine[Any, Any, None]) -> "asyncio.Task[None]":
        """Runs until done, or until the space closes."""
        task = asyncio.ensure_future(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    def after(self, seconds: float, act: Callable[[], object]) -> "asyncio.Task[None]":
        async def later() -> None:
            await asyncio.sleep(seconds)
            act()

        return self.spawn(later())

    def as_closed(self) -> ClosedSpace:
        """Keeps only the last ten messages of each channel, so that a long run does not grow."""
        last = [each.current for channel in self.channels.values() for each in list(channel.messages.values())[-10:]]
        loading = frozenset(view.id for view in self.views.values() if not view.body.get("submit"))
        return ClosedSpace(
            self.key, time.time(), fingerprints(last), {each.ts: each.attachments for each in last}, loading
        )

    def close(self) -> None:
        self.closed = True
        for task in self._tasks:
            task.cancel()
        self.journal.close()
        for channel in self.channels.values():
            channel.messages.clear()
            channel.history.clear()


def _required(found: T | None, name: str) -> T:
    if found is None:
        raise LookupError(f"The local Slack has no {name}.")
    return found
