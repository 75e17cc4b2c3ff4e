"""Standard output and error: redacted, and never the cause of a run's end."""

import atexit
import io
import os
import sys
from contextlib import suppress
from functools import partial
from typing import IO, Any, TextIO

from onlooker_drivers.core.redacting_pipe import RedactingPipe

_pipes: list[RedactingPipe] = []
_console: list[TextIO] = []


def spell_out_unwritable_characters() -> None:
    """Escapes what the output's encoding lacks, as when output is redirected on Windows."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def redact_standard_streams() -> None:
    """From now on, redacts what this process and its children write to them, by whatever means."""
    if _pipes:
        return
    _flush()
    _console.append(_text_stream(os.dup(1), sys.stdout))
    # Where both lead to one place, one pipe keeps their order.
    for numbers in [(1, 2)] if os.path.sameopenfile(1, 2) else [(1,), (2,)]:
        original = os.fdopen(os.dup(numbers[0]), "wb")
        _pipes.append(RedactingPipe(partial(_write_now, original)))
        atexit.register(_restore, _pipes[-1], original, numbers)
        for number in numbers:
            os.dup2(_pipes[-1].descriptor, number)
    # New streams, because those of a Windows console cannot write to a pipe.
    sys.stdout, sys.stderr = _text_stream(1, sys.stdout), _text_stream(2, sys.stderr)


def _text_stream(number: int, like: TextIO) -> TextIO:
    return open(number, "w", buffering=1, encoding=like.encoding, errors="backslashreplace", closefd=False)


def _write_now(file: IO[Any], data: bytes | str) -> None:
    """Discards output once its reader has gone, as after `| head` or when the terminal closes."""
    try:
        file.write(data)
        file.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), file.fileno())


def _flush() -> None:
    for stream in filter(None, (sys.stdout, sys.stderr, sys.__stdout__, sys.__stderr__)):
        with suppress(OSError, ValueError):
            stream.flush()


def _restore(pipe: RedactingPipe, original: IO[bytes], numbers: tuple[int, ...]) -> None:
    _flush()
    pipe.catch_up(close=True)
    for number in numbers:
        os.dup2(original.fileno(), number)


class SafeStdout:
    """The console itself, for Onlooker's own lines, which are made of redacted text."""

    @property
    def _stream(self) -> TextIO:
        return _console[0] if _console else sys.stdout

    def write(self, text: str) -> None:
        for pipe in _pipes:
            pipe.catch_up()
        _write_now(self._stream, text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)
