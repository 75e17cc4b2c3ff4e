"""The one polling loop."""

import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

_FIRST_PAUSE = 0.005
_LONGEST_PAUSE = 0.1


def eventually(
    look: Callable[[], T],
    accept: Callable[[T], object] = bool,
    *,
    timeout: float,
    pause: Callable[[float], object] = time.sleep,
) -> T:
    """Calls `look` until `accept` is true of its result or the timeout passes, and returns the last result.

    Playwright delivers events only while it is being called: pass a `pause` that goes through it.
    """
    deadline = time.monotonic() + timeout
    interval = _FIRST_PAUSE
    while True:
        seen = look()
        left = deadline - time.monotonic()
        if accept(seen) or left <= 0:
            return seen
        pause(min(interval, left))
        interval = min(interval * 1.5, _LONGEST_PAUSE)
