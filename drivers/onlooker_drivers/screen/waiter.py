"""How checks and actions wait on every screen target, and the one meaning of "at rest"."""

import time
from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeVar

from onlooker_drivers.core.errors import ProductFault, SetupError
from onlooker_drivers.core.waiting import eventually
from onlooker_drivers.screen.timers import is_timer_due_script

if TYPE_CHECKING:
    from onlooker_drivers.screen.page_monitor import PageMonitor
    from onlooker_drivers.screen.recording import Absence, Moment

T = TypeVar("T")

_SHORTEST_ABSENCE = 1.0
"""Seconds after an action for which an absence is watched, even if the product is at rest sooner."""
_STILL_FOR = 0.25
_WATCH_INTERVAL = _STILL_FOR / 2


class Waiter:
    """Waits for one scenario's product. A target that sees more than its pages show overrides the last methods."""

    backend_timeout: float = 0
    """The longest that requests to a backend can prolong a wait."""
    quiet: float = 0
    """Seconds that `is_idle` needs after the product's last activity."""

    def __init__(self, timeout: float, pause: Callable[[float], object], monitor: "PageMonitor") -> None:
        """`pause` sleeps while the browser's events are delivered."""
        self._timeout = timeout
        self.pause = pause
        self._monitor = monitor
        self._last_action = time.time()
        self._action_ended: float | None = None
        self._in_force: list[tuple[str, Callable[[], str | None]]] = []
        self.expected: list[tuple[str, str]] = []
        """The kind and name of what checks have found since the last action. A later check may wait for it to go."""
        self.before_timers: dict[Hashable, Moment] = {}
        """What each frame showed when a check first had only timers left to wait for."""

    def before_step(self, is_check: bool) -> None:
        if not is_check:
            self.before_action()
        elif self._action_ended is None:
            self._action_ended = time.monotonic()

    def before_action(self) -> None:
        """Ends the checks that are in force, and starts recording anew."""
        self.end_checks_in_force()
        self._monitor.recording.restart()
        self._monitor.new_alerts.clear()
        self.expected.clear()
        self.before_timers = {}
        self._last_action, self._action_ended = time.time(), None

    def keep_in_force(self, expected: str, find_fault: Callable[[], str | None]) -> None:
        """Has a check judged again before the next action, or at the scenario's end."""
        self._in_force.append((expected, find_fault))

    def end_checks_in_force(self) -> None:
        self._monitor.recording.catch_up()
        checks, self._in_force = self._in_force, []
        for expected, find_fault in checks:
            # What has closed or quit meanwhile shows nothing.
            with suppress(ProductFault):
                if fault := find_fault():
                    self._monitor.fault(f"Expected {expected} until the next action, but after its step {fault}")

    def finish(self, failed: bool) -> None:
        """Reports to the monitor what only the scenario's end can show."""
        if failed:
            return
        self.end_checks_in_force()
        if self.until(lambda: self._monitor.cancel_next_alert, lambda is_unused: not is_unused):
            self._monitor.fault("The scenario was to cancel a confirmation, but none was asked for.")

    def until_absent(
        self,
        expected: str,
        absence: "Absence[Any]",
        look: Callable[[], T],
        accept: Callable[[T], object],
        **options: Any,
    ) -> T:
        """`until_at_rest` for what pages show. The absence has to hold since the last action, and stays in force."""
        recording = self._monitor.recording

        def look_and_judge_recording() -> T:
            seen = look()
            if fault := absence.find_fault():
                when = "since the last action there was a moment when " if accept(seen) else ""
                raise ProductFault(f"Expected {expected}, but {when}{fault}")
            return seen

        seen = self.until_at_rest(look_and_judge_recording, accept, absence=True, **options)
        if accept(seen):
            recording.catch_up()
            seen = seen if accept(latest := look_and_judge_recording()) else latest
            if not recording.is_whole:
                raise SetupError("The screen changed too much since the last action for all of it to be recorded.")
            absence.keep_in_force()
            self.keep_in_force(expected, absence.find_fault)
        return seen

    def until(self, look: Callable[[], T], accept: Callable[[T], object]) -> T:
        """The first observation that is accepted, or the last one when the step's time is up."""
        return self._poll(look, accept, self._timeout, self.pause)

    def until_at_rest(
        self,
        look: Callable[[], T],
        accept: Callable[[T], object],
        *,
        absence: bool = False,
        seconds: float = 0,
        with_timers: bool = True,
        may_pass: Callable[[T], object] = lambda _: False,
        is_readable: Callable[[T], object] = lambda _: True,
        is_changing: Callable[[T, T], object] = lambda _before, _now: False,
    ) -> T:
        """Waits for an accepted observation, watches until the product is at rest, and returns the last one.

        It is for checks that could pass only because the product has yet to react. An `absence` has to hold all the
        while: the first readable observation that is not accepted ends the watch, unless it `may_pass`.
        The watch lasts for `seconds` at least. A state that a timer may rightly end is judged without `with_timers`.
        """
        began = self._action_ended or time.monotonic()
        last = self.until(look, accept)
        if not accept(last):
            return last
        still_since, was_idle, no_timer_since = time.monotonic(), False, 0.0
        earliest = max(still_since + seconds, began + _SHORTEST_ABSENCE if absence else 0)
        timers = is_timer_due_script(self._last_action, time.time() + max(self._timeout, seconds))

        def is_decided(seen: T) -> bool:
            nonlocal last, still_since
            now, before, last = time.monotonic(), last, seen
            if not is_readable(seen):
                still_since = now
                return False
            if absence and not (accept(seen) or may_pass(seen)):
                return True
            if is_changing(before, seen) or self._monitor.is_loading() or (absence and not accept(seen)):
                still_since = now
            if not (was_idle and now - still_since >= _STILL_FOR and now >= earliest):
                return False
            self.before_timers = self.before_timers or self._monitor.recording.latest()
            return now - no_timer_since >= _STILL_FOR

        def look_once_idle_is_known() -> T:
            # In this order, the last observation is from after the product's last activity.
            nonlocal was_idle, no_timer_since
            if with_timers and (self._monitor.holds_in_a_frame(timers) or self.holds_outside_pages(timers)):
                # What the timer starts needs a moment to show.
                no_timer_since = time.monotonic() + _WATCH_INTERVAL
            was_idle = self.is_idle()
            return look()

        timeout = max(self._timeout + self.quiet, _SHORTEST_ABSENCE, seconds) + _STILL_FOR
        seen = self._poll(look_once_idle_is_known, is_decided, timeout, lambda _: self.pause(_WATCH_INTERVAL))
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

    def holds_outside_pages(self, expression: str) -> bool:
        """Whether a JavaScript expression is true in any of the product's other contexts, such as a worker."""
        return False

    def is_idle(self) -> bool:
        """Whether the parts of the product that no page shows, such as a worker, have nothing left to do."""
        return True

    def after_watch(self) -> None:
        """Called when a check has held to the end of its watch. Raises if it is still too early to judge."""
