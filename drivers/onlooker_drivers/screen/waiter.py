"""How checks and actions wait on every screen target, and the one meaning of "at rest" and "absent"."""

import time
from collections.abc import Callable
from typing import TypeVar

from onlooker_drivers.core.waiting import eventually

T = TypeVar("T")

_SHORTEST_ABSENCE = 1.0
"""Seconds for which an absence is watched, even if the product is at rest sooner."""
_STILL_FOR = 0.25
_WATCH_INTERVAL = _STILL_FOR / 2


class Waiter:
    """Waits for one scenario's product. A target that sees more than its pages show overrides the last methods."""

    backend_timeout: float = 0
    """The longest that requests to a backend can prolong a wait."""
    quiet: float = 0
    """Seconds that `is_idle` needs after the product's last activity."""

    def __init__(self, timeout: float, pause: Callable[[float], object], is_loading: Callable[[], bool]) -> None:
        """`pause` sleeps while the browser's events are delivered. `is_loading` tells of a page's open requests."""
        self._timeout = timeout
        self._pause = pause
        self._is_loading = is_loading

    def until(self, look: Callable[[], T], accept: Callable[[T], object]) -> T:
        """The first observation that is accepted, or the last one when the step's time is up."""
        return self._poll(look, accept, self._timeout, self._pause)

    def until_at_rest(
        self,
        look: Callable[[], T],
        accept: Callable[[T], object],
        *,
        absence: bool = False,
        is_readable: Callable[[T], object] = lambda _: True,
        is_changing: Callable[[T, T], object] = lambda _before, _now: False,
    ) -> T:
        """Waits for an accepted observation, watches until the product is at rest, and returns the last one.

        It is for checks that could pass only because the product has yet to react. An `absence` has to hold all the
        while: the first readable observation that is not accepted ends the watch.
        """
        began = time.monotonic()
        last = self.until(look, accept)
        if not accept(last):
            return last
        still_since, was_idle = time.monotonic(), False

        def is_decided(seen: T) -> bool:
            nonlocal last, still_since
            now, before, last = time.monotonic(), last, seen
            if not is_readable(seen):
                still_since = now
                return False
            if absence and not accept(seen):
                return True
            if is_changing(before, seen) or self._is_loading():
                still_since = now
            is_long_enough = now - still_since >= _STILL_FOR and (not absence or now - began >= _SHORTEST_ABSENCE)
            return was_idle and is_long_enough

        def look_once_idle_is_known() -> T:
            # In this order, the last observation is from after the product's last activity.
            nonlocal was_idle
            was_idle = self.is_idle()
            return look()

        timeout = max(self._timeout + self.quiet, _SHORTEST_ABSENCE)
        seen = self._poll(look_once_idle_is_known, is_decided, timeout, lambda _: self._pause(_WATCH_INTERVAL))
        if accept(seen):
            self.after_watch()
        return seen

    def _poll(
        self, look: Callable[[], T], accept: Callable[[T], object], timeout: float, pause: Callable[[float], object]
    ) -> T:
        """The timeout starts again while the product waits for its backend, up to `backend_timeout` in all."""
        deadline = time.monotonic() + timeout

        def is_decided(seen: T) -> bool:
            nonlocal deadline
            if self.is_waiting_for_backend():
                deadline = time.monotonic() + timeout
            return bool(accept(seen)) or time.monotonic() > deadline

        return eventually(look, is_decided, timeout=max(timeout, self.backend_timeout + self.quiet), pause=pause)

    def is_waiting_for_backend(self) -> bool:
        return False

    def is_idle(self) -> bool:
        """Whether the parts of the product that no page shows, such as a worker, have nothing left to do."""
        return True

    def after_watch(self) -> None:
        """Called when a check has held to the end of its watch. Raises if it is still too early to judge."""
