"""A message as Slack's web client drew it. It is pickled to cross processes."""

from dataclasses import dataclass

from onlooker_drivers.slack.model.journal import Json


@dataclass(frozen=True)
class DrawnMessage:
    """One state of one message, as the client drew it."""

    at: float
    channel: str
    ts: str
    thread_ts: str | None
    sender: str | None = None
    """The client leaves it out when the same author wrote the message above."""
    blocks: tuple[Json, ...] | None = None
    """None once it has left the page: it was deleted, or scrolled out of the virtual list."""
    controls: tuple[Json, ...] = ()
