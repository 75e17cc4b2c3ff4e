"""Decides when a space's faults strike."""

import math
import time
from collections.abc import Iterator
from dataclasses import dataclass

from onlooker_drivers.slack.local.server.encoding import rate_limited
from onlooker_drivers.slack.local.server.journal_store import JournalStore
from onlooker_drivers.slack.model.faults import CallFault, Fault, Redelivery
from onlooker_drivers.slack.model.journal import Activity

# A client's timer may run out a moment before its Retry-After has.
_CLOCK_TOLERANCE = 0.05


@dataclass(slots=True)
class ArmedFault:
    fault: Fault
    calls: int = 0
    times_fired: int = 0


class FaultInjector:
    def __init__(self, journal: JournalStore) -> None:
        self.armed: list[ArmedFault] = []
        self.is_paused = False
        self._journal = journal
        self._blocked_until: dict[str, float] = {}

    def arm(self, fault: Fault) -> ArmedFault:
        self.armed.append(ArmedFault(fault))
        self._journal.add(Activity(time.time(), "fault_on", str(fault)))
        return self.armed[-1]

    def due(self, method: str) -> Iterator[ArmedFault]:
        """Counts this call, and returns the faults that fire on it."""
        for armed in () if self.is_paused else self.armed:
            fault = armed.fault
            if isinstance(fault, CallFault) and method in fault.methods:
                armed.calls += 1
                if armed.calls > fault.after and armed.times_fired < fault.times:
                    yield armed

    def redelivery(self) -> ArmedFault | None:
        return next((each for each in self.armed if isinstance(each.fault, Redelivery) and not each.calls), None)

    def fired(self, armed: ArmedFault) -> None:
        armed.times_fired += 1
        self._journal.add(Activity(time.time(), "fault_fired", str(armed.fault)))

    def block(self, method: str, seconds: int) -> None:
        self._blocked_until[method] = time.monotonic() + seconds - _CLOCK_TOLERANCE

    def refuse_if_blocked(self, method: str) -> None:
        if (left := self._blocked_until.get(method, 0) - time.monotonic()) > 0:
            raise rate_limited(math.ceil(left), injected=True)
