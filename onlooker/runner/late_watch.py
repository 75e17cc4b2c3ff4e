"""How long a run goes on watching the product after its scenarios have passed."""

import time
from collections.abc import Callable

from onlooker.report.record import Attempt

# A failure does not take exactly as long the second time.
_MARGIN_FACTOR, _MARGIN_SECONDS = 1.25, 1
_WORTH_SAYING = 10
_TICK = 0.05


class LateWatch:
    """Scenarios do not wait for late faults. Only the run's end does, and a scenario that would restart the product."""

    def __init__(self, late_before: dict[str, int]) -> None:
        """`late_before` holds, by scenario id, the `late_ms` of a failure in an earlier run."""
        self._late_ms = dict(late_before)
        self._until = 0.0

    def add(self, case_id: str, attempt: Attempt, until: float) -> None:
        """`until` is the time to which the attempt's drivers want the product watched."""
        if late_ms := max(self._late_ms.get(case_id, 0), attempt.get("late_ms", 0)):
            self._late_ms[case_id] = late_ms
            if attempt["status"] == "passed":
                until = max(until, time.time() + late_ms / 1000 * _MARGIN_FACTOR + _MARGIN_SECONDS)
        if attempt["status"] == "passed":
            self._until = max(self._until, until)

    @property
    def seconds_left(self) -> float:
        return max(0, self._until - time.time())

    def wait(self, interrupted: Callable[[], bool], say: Callable[[str], None]) -> None:
        if self.seconds_left > _WORTH_SAYING and not interrupted():
            say(f"Watching for late writes for {self.seconds_left:.0f} s more.")
        while self.seconds_left and not interrupted():
            time.sleep(min(self.seconds_left, _TICK))
