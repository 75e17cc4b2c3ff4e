"""Whose turn it is in a conversation that all scenarios share, also those of other runs on this machine.

The locks are files, so a scenario that dies gives its turn back.
"""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from onlooker_drivers.core.waiting import eventually

_FOREVER = float("inf")


class ChannelLock:
    """Scenarios come in through a gate, and each takes a seat. One that must be alone keeps the gate shut."""

    def __init__(self, folder: Path, channel: str) -> None:
        self._folder = folder
        self.channel = channel
        self._gate = FileLock(folder / f"{channel}.gate")
        self._seat = FileLock(folder / f"{channel}.{secrets.token_hex(8)}.seat")
        self.has_other_holders = False
        """Whether others were seated when it came in."""

    @property
    def is_exclusive(self) -> bool:
        return self._gate.is_locked

    def acquire(self, must_be_alone: Callable[[], bool]) -> None:
        """Waits for the turn. `must_be_alone` is asked once at the gate."""
        self._gate.acquire()
        alone = must_be_alone()
        patience = _FOREVER if alone else 0
        self.has_other_holders = eventually(self._others_are_seated, lambda seated: not seated, timeout=patience)
        self._seat.acquire()
        if not alone:
            self.make_shared()

    def make_shared(self) -> None:
        self._gate.release()

    def release(self) -> None:
        self._seat.release()
        self._gate.release()

    @contextmanager
    def posting(self) -> Iterator[Path]:
        """One scenario at a time writes at the top level, so that each can tell which message is its own.

        Gives a file in which to leave that message's ts for the next.
        """
        with FileLock(self._folder / f"{self.channel}.pen"):
            note = self._folder / f"{self.channel}.last"
            note.touch()
            yield note

    def _others_are_seated(self) -> bool:
        """Only the holder of the gate looks, and nobody sits down meanwhile, so empty seats can be cleared away."""
        seated = False
        for seat in self._folder.glob(f"{self.channel}.*.seat"):
            try:
                with FileLock(seat, blocking=False):
                    pass
            except Timeout:
                seated = True
            else:
                with suppress(OSError):
                    seat.unlink()
        return seated
