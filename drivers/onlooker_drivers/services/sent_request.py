"""A request that the product sent, as plain data."""

from dataclasses import dataclass


@dataclass(frozen=True)
class SentRequest:
    method: str
    url: str
    body: str
    is_whole: bool
    """False if the body comes from a file or a stream, which the browser does not show."""
    outcome: str
    """Its status, why it failed, or nothing while it waits."""
    started: float
    ended: float | None
    """Both in seconds of `time.monotonic`."""
    headers: tuple[tuple[str, str], ...] = ()

    def __str__(self) -> str:
        return f"{self.method} {self.url} ({self.outcome or 'no answer'})"
