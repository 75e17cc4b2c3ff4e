"""A shared or exclusive lock on a live channel, among the scenarios of all runs on this machine.

The locks are files, so they are released when a scenario dies.
"""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from onlooker_drivers.core.waiting import eventually

_FOREVER = float("inf")


class ChannelLock:
    """Each holder locks a file of its own, under the entry lock. An exclusive holder keeps the entry lock too."""

    def __init__(self, folder: Path, channel: str) -> None:
        self._folder = folder
        self.channel = channel
        self._entry_lock = FileLock(folder / f"{channel}.entry")
        self._holder_lock = FileLock(folder / f"{channel}.{secrets.token_hex(8)}.holder")
        self.has_other_holders = False
        """Whether other scenarios held the lock when this one acquired it."""

    @property
    def is_exclusive(self) -> bool:
        return self._entry_lock.is_locked

    def acquire(self, must_be_exclusive: Callable[[], bool]) -> None:
        """Blocks until the lock is held. `must_be_exclusive` is called once, under the entry lock."""
        self._entry_lock.acquire()
        exclusive = must_be_exclusive()
        timeout = _FOREVER if exclusive else 0
        self.has_other_holders = eventually(self._is_held_by_others, lambda found: not found, timeout=timeout)
        self._holder_lock.acquire()
        if not exclusive:
            self.make_shared()

    def make_shared(self) -> None:
        self._entry_lock.release()

    def release(self) -> None:
        self._holder_lock.release()
        self._entry_lock.release()

    @contextmanager
    def posting(self) -> Iterator[Path]:
        """One scenario at a time writes at the top level, so that each can tell which message is its own.

        Yields a file that holds the ts of the latest such message, for the caller to read and replace.
        """
        with FileLock(self._folder / f"{self.channel}.posting"):
            last_ts_file = self._folder / f"{self.channel}.last"
            last_ts_file.touch()
            yield last_ts_file

    def _is_held_by_others(self) -> bool:
        """Also deletes unlocked holder files, which is safe because the caller has the entry lock."""
        found = False
        for holder_file in self._folder.glob(f"{self.channel}.*.holder"):
            try:
                with FileLock(holder_file, blocking=False):
                    pass
            except Timeout:
                found = True
            else:
                with suppress(OSError):
                    holder_file.unlink()
        return found
