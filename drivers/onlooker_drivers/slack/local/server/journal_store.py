"""Keeps one space's journal, up to a stated size."""

import threading
import time
from collections.abc import Callable

from onlooker_drivers.slack.model.journal import JournalEntry, JournalOverflow

MAX_ENTRIES = 25_000
MAX_CONTENT = 150_000_000


class JournalStore:
    """Written on the server's loop. Any thread may `wait`."""

    def __init__(self, notify: Callable[[JournalEntry], None], size: int) -> None:
        """`size` multiplies the limits."""
        self._max_entries = MAX_ENTRIES * size
        self._max_content = MAX_CONTENT * size
        self.entries: list[JournalEntry] = []
        self.full = False
        self._content = 0
        self._notify = notify
        self._changed = threading.Condition()
        self._closed = False

    def add(self, entry: JournalEntry) -> None:
        if self.full or self._closed:
            return
        if len(self.entries) >= self._max_entries:
            self._overflow(f"more than {self._max_entries:,} messages, edits and other calls")
        else:
            self._append(entry)

    def count_content(self, size: int) -> None:
        """Counts content that entries keep alive."""
        self._content += size
        if self._content > self._max_content and not self.full:
            self._overflow(f"more than {self._max_content // 1_000_000} MB of content")

    def wait(self, since: int, timeout: float) -> None:
        with self._changed:
            self._changed.wait_for(lambda: len(self.entries) > since or self._closed, timeout)

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self.entries = []
            self._changed.notify_all()

    def _overflow(self, amount: str) -> None:
        self.full = True
        self._append(JournalOverflow(time.time(), f"The bot wrote {amount} in one scenario. Is it in a loop?"))

    def _append(self, entry: JournalEntry) -> None:
        with self._changed:
            self.entries.append(entry)
            self._changed.notify_all()
        self._notify(entry)
