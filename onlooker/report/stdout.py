"""Standard output that cannot end a run: the results matter more than the lines that tell of them."""

import io
import os
import sys
from typing import Any


def spell_out_unwritable_characters() -> None:
    """Redirected output on Windows has a small alphabet."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


class SafeStdout:
    """Falls silent when its reader has gone, as after `| head` or when the terminal closes."""

    def write(self, text: str) -> None:
        try:
            sys.stdout.write(text)
            sys.stdout.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())

    def __getattr__(self, name: str) -> Any:
        return getattr(sys.stdout, name)
