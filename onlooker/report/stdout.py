"""Keeps an error in writing to standard output from ending a run."""

import io
import os
import sys
from typing import Any


def spell_out_unwritable_characters() -> None:
    """Escapes what the output's encoding lacks, as when output is redirected on Windows."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


class SafeStdout:
    """Discards output once its reader has gone, as after `| head` or when the terminal closes."""

    def write(self, text: str) -> None:
        try:
            sys.stdout.write(text)
            sys.stdout.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())

    def __getattr__(self, name: str) -> Any:
        return getattr(sys.stdout, name)
