"""What a workspace records, local or live: an append-only list of entries. Times are `time.time()`.

The JSON inside an entry is shared with other entries, so nobody may change it. Text may hold lone surrogates.
"""

from dataclasses import dataclass
from typing import Any, Literal

from onlooker_drivers.reply.timeline import SamplingGap

ACK_SECONDS = 3.0
"""How long Slack waits for an acknowledgement."""
Json = dict[str, Any]
StreamState = Literal["none", "open", "stopped", "expired", "stopped_by_user"]
ActivityKind = Literal[
    "asked",
    "edited",
    "revised",
    "bot_posted",
    "opened_assistant",
    "opened_home",
    "commanded",
    "clicked",
    "chose",
    "submitted",
    "closed_modal",
    "stopped",
    "fault_on",
    "fault_fired",
    "note",
]


@dataclass(frozen=True, slots=True)
class Reaction:
    name: str
    users: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class SharedFile:
    id: str
    name: str
    title: str
    size: int
    text: str = ""
    """The start of its content, read as UTF-8."""


@dataclass(frozen=True, slots=True)
class MessageVersion:
    """One whole state of one message, whoever wrote it. `channel` and `ts` name the message.

    Locally the content is as it was sent. Markdown (`markdown_text`, and all that a stream has appended so far) is
    in `{"type": "markdown", "text": …}` blocks, in order with `task_card` and `plan` blocks, and `text` is then empty.
    Where there are blocks, `text` is only the notification's fallback.
    """

    at: float
    channel: str
    ts: str
    user: str
    """The author's user id, for a bot too."""
    thread_ts: str | None = None
    """The thread that it is a reply in. None at the top level, also for a thread's first message."""
    cause: str = ""
    """A method such as "chat.update"; or "response_url", "ack", "person", "expiry", "stop_button"; live, "sample"."""
    text: str = ""
    mrkdwn: bool = True
    """False when `text` is shown with no styling."""
    blocks: tuple[Json, ...] = ()
    attachments: tuple[Json, ...] = ()
    files: tuple[SharedFile, ...] = ()
    reactions: tuple[Reaction, ...] = ()
    stream: StreamState = "none"
    deleted: bool = False
    """The last version of a deleted message still holds the content that was removed."""
    ephemeral_to: str | None = None
    edited: bool = False
    """It carries the "edited" label."""
    broadcast: bool = False
    """A thread reply that was also sent to the channel."""


@dataclass(frozen=True, slots=True)
class RefusedCall:
    """A call that Slack did not carry out."""

    at: float
    method: str
    error: str
    """Slack's code, such as "msg_too_long" or "ratelimited"."""
    detail: str = ""
    channel: str | None = None
    ts: str | None = None
    thread_ts: str | None = None
    """The thread that the call named, or else that of the message it named."""
    text: str = ""
    blocks: tuple[Json, ...] = ()
    """With `text`, what it tried to write, in the form of a `MessageVersion`. For a stream, only this call's part."""
    injected: bool = False
    """A scenario's fault caused it."""
    retry_after: int | None = None


@dataclass(frozen=True, slots=True)
class ThreadStatus:
    """The line that says a bot is working. A thread has one, whichever method set it; the latest entry holds."""

    at: float
    channel: str
    thread_ts: str | None
    text: str
    """Empty when cleared. A session that is `processing` has the text "processing"; its other states have none."""
    cause: str = ""
    """The method, also one that cleared it by replying; or "expiry", "stop_button"."""
    session: Literal["active", "processing", "suspended", "closed"] | None = None
    loading_messages: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class ThreadTitle:
    at: float
    channel: str
    thread_ts: str | None
    text: str


@dataclass(frozen=True, slots=True)
class SuggestedPrompt:
    title: str
    message: str


@dataclass(frozen=True, slots=True)
class SuggestedPrompts:
    at: float
    channel: str
    thread_ts: str | None
    prompts: tuple[SuggestedPrompt, ...]
    title: str = ""


@dataclass(frozen=True, slots=True)
class ViewVersion:
    """One whole state of a modal or a Home tab. Of a person's modals that are not closed, the last opened is on top."""

    at: float
    id: str
    user: str
    kind: Literal["modal", "home"]
    cause: str
    title: str = ""
    blocks: tuple[Json, ...] = ()
    submit: str = ""
    """The label of the submit button, if it has one."""
    errors: tuple[tuple[str, str], ...] = ()
    """Block id and message, for each input that the bot rejected."""
    closed: bool = False


@dataclass(frozen=True, slots=True)
class Activity:
    """Something that a person or the scenario did. It comes before the entries that it causes."""

    at: float
    kind: ActivityKind
    text: str = ""
    """What was typed, the label that was clicked, or a description of the fault."""
    user: str | None = None
    channel: str | None = None
    ts: str | None = None
    thread_ts: str | None = None


@dataclass(frozen=True, slots=True)
class Delivery:
    """One attempt to tell the bot of a person's action, recorded once acknowledged or given up on.

    The echoes of the bot's own writes are delivered too, but not recorded.
    """

    at: float
    sent_at: float
    kind: str
    """The event's type, with its subtype ("message.message_changed"); or "slash_command", "block_actions"…"""
    id: str
    """A retry keeps its id."""
    ack_seconds: float | None
    """None when no acknowledgement came in time. Above 3 only if the bot may have been busy with another scenario."""
    attempt: int = 0
    channel: str | None = None
    ts: str | None = None
    detail: str = ""
    """Why it was not acknowledged: "timeout", "HTTP 404"…"""
    injected: bool = False


@dataclass(frozen=True, slots=True)
class JournalOverflow:
    """The journal is full, as with a bot in a loop. Nothing follows this entry."""

    at: float
    reason: str


JournalEntry = (
    MessageVersion
    | RefusedCall
    | ThreadStatus
    | ThreadTitle
    | SuggestedPrompts
    | ViewVersion
    | Activity
    | Delivery
    | SamplingGap
    | JournalOverflow
)
