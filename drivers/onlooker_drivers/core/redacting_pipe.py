"""A pipe whose contents are redacted on their way to a log or to the console."""

import os
import threading
from collections.abc import Callable
from contextlib import suppress

from onlooker_drivers.core.redaction import redact, secret_spans

_LONGEST_LINE = 1 << 16
_HELD_BACK = 1 << 10
# Some secrets are known by what stands around them, such as the rest of a URL.
_LEAD_IN = 100


class RedactingPipe:
    """Passes on whole lines, so that a secret is known however many writes it took."""

    def __init__(self, write: Callable[[bytes], object], on_original: Callable[[bytes], object] = len) -> None:
        """Both are called from a thread. `on_original` gets the same bytes before they are redacted."""
        self._write, self._on_original = write, on_original
        self._reading, self.descriptor = os.pipe()
        self.unfinished_line = b""
        self._signal = os.urandom(12).hex().encode()
        self._asking = threading.Lock()
        self._progress = threading.Condition()
        self._asked = self._answered = 0
        self._is_closed = self._has_ended = False
        threading.Thread(target=self._copy, daemon=True).start()

    def catch_up(self, *, close: bool = False) -> None:
        """Returns when all that was written so far has been passed on. With `close`, an unfinished line too."""
        with self._asking:
            if self._is_closed:
                return
            self._is_closed = close
            # The end of the pipe would not do as a signal: a descendant may hold it open for ever.
            os.write(self.descriptor, self._signal + (b"1" if close else b"0") + b"\n")
            self._asked += 1
            with self._progress:
                self._progress.wait_for(lambda: self._answered >= self._asked or self._has_ended)
            if close:
                os.close(self.descriptor)

    def _copy(self) -> None:
        try:
            while chunk := os.read(self._reading, _LONGEST_LINE):
                self._take(self.unfinished_line + chunk)
            self._pass_on(self.unfinished_line, finished=True)
        finally:
            os.close(self._reading)
            with self._progress:
                self._has_ended = True
                self._progress.notify_all()

    def _take(self, data: bytes) -> None:
        while (start := data.find(self._signal)) >= 0 and (end := data.find(b"\n", start)) >= 0:
            self._pass_on(data[:start], finished=data[end - 1 : end] == b"1")
            data = self.unfinished_line + data[end + 1 :]
            with self._progress:
                self._answered += 1
                self._progress.notify_all()
        self._pass_on(data, finished=False)

    def _pass_on(self, data: bytes, *, finished: bool) -> None:
        cut = len(data) if finished else _safe_cut(data)
        # After a full disk or a closed terminal the pipe is still emptied, or its writers would hang.
        with suppress(OSError):
            if cut:
                self._write(_encoded(redact(_decoded(data[:cut]))))
        with suppress(OSError):
            self._on_original(data[:cut])
        self.unfinished_line = data[cut:]


def _safe_cut(data: bytes) -> int:
    """After the last line, or near the end of a very long one and outside any secret."""
    cut = max(data.rfind(b"\n"), data.rfind(b"\r")) + 1
    if len(data) - cut < _LONGEST_LINE:
        return cut
    text = _decoded(data)
    at = len(text) - _HELD_BACK
    for start, end in reversed(secret_spans(text)):
        if start - _LEAD_IN < at < end + _LEAD_IN and at > _HELD_BACK:
            at = max(start - _LEAD_IN, _HELD_BACK)
    return len(_encoded(text[:at]))


def _decoded(data: bytes) -> str:
    return data.decode(errors="surrogateescape")


def _encoded(text: str) -> bytes:
    return text.encode(errors="surrogateescape")
