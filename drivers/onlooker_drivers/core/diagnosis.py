"""What `onlooker doctor` reports."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Diagnosis:
    """The result of one check."""

    subject: str
    ok: bool
    detail: str
    """What was found, or else the cause and the fix."""

    def __str__(self) -> str:
        return f"{'ok' if self.ok else 'FIX':<4}{self.subject}: {self.detail}".replace("\n", "\n    ")
