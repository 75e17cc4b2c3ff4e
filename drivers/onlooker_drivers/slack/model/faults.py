"""The faults that a scenario can switch on in its own space. Light to import, and picklable."""

from dataclasses import dataclass

from onlooker_drivers.core.text import counted

WRITES = ("chat.postMessage", "chat.update", "chat.startStream", "chat.appendStream", "chat.stopStream")
EDITS = ("chat.update", "chat.appendStream")
READS = ("conversations.history", "conversations.replies")


@dataclass(frozen=True, slots=True, kw_only=True)
class CallFault:
    """Lets `after` calls of these methods through, then strikes the next `times`."""

    methods: tuple[str, ...] = WRITES
    after: int = 0
    times: int = 1


@dataclass(frozen=True, slots=True, kw_only=True)
class RateLimit(CallFault):
    """HTTP 429. As on Slack, the method that was struck stays refused until `retry_after` seconds have passed."""

    retry_after: int = 1

    def __str__(self) -> str:
        return f"a rate limit of {self.retry_after} s"


@dataclass(frozen=True, slots=True, kw_only=True)
class SlowCall(CallFault):
    """The call takes effect, and is answered, only after `seconds`. Later calls overtake it."""

    seconds: float = 2

    def __str__(self) -> str:
        return f"{counted(self.times, 'call')} slowed by {self.seconds:g} s"


@dataclass(frozen=True, slots=True, kw_only=True)
class FailedCall(CallFault):
    """The call has no effect."""

    error: str = "internal_error"
    http_status: int = 200

    def __str__(self) -> str:
        return f"{counted(self.times, 'call')} failing with {self.error}"


@dataclass(frozen=True, slots=True, kw_only=True)
class ExpiredStream(CallFault):
    """The stream that the call names expires just before it, as Slack's do after five minutes."""

    methods: tuple[str, ...] = ("chat.appendStream", "chat.stopStream")

    def __str__(self) -> str:
        return "an expired stream"


@dataclass(frozen=True, slots=True, kw_only=True)
class ClosedMessage(ExpiredStream):
    """Strikes a bot of either style, once: its stream expires, or its edit is refused with `edit_window_closed`."""

    methods: tuple[str, ...] = (*EDITS, "chat.stopStream")

    def __str__(self) -> str:
        return "a message closed to changes"


@dataclass(frozen=True, slots=True, kw_only=True)
class DroppedSocket(CallFault):
    """The bot's sockets close at the call, which still succeeds; with `methods=()`, at once.

    Events wait for the next socket, so other spaces lose nothing but time. It never fires on an HTTP bot.
    """

    warned: bool = True
    """Slack sends `disconnect` first, as in its routine refresh. Unwarned, some clients take 10 s to notice."""

    def __str__(self) -> str:
        return "a dropped socket"


@dataclass(frozen=True, slots=True, kw_only=True)
class Redelivery:
    """The events of the next message that a person posts come again, with the same ids, as if the ack was lost."""

    seconds: float = 0.3

    def __str__(self) -> str:
        return "an event delivered twice"


Fault = RateLimit | SlowCall | FailedCall | ExpiredStream | DroppedSocket | Redelivery
