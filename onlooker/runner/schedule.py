"""Decides which scenario may start next."""

import os
from collections import defaultdict, deque
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from onlooker.needs import Need


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass(frozen=True)
class Limits:
    """How many scenarios may run at once."""

    total: int
    waiting: Mapping[str, int]
    """By target, for those whose scenarios mostly wait: the product limits them, and the cores do not."""
    computing: int
    """All other scenarios."""
    calm: int

    @classmethod
    def for_run(cls, jobs: int, waiting: Mapping[str, int]) -> "Limits":
        cores = usable_cores()
        return cls(jobs or sum(waiting.values()) + cores, waiting, jobs or cores, 2 * cores)

    def only_waits(self, needs: Need) -> bool:
        return bool(needs.targets) and all(target.name in self.waiting for target in needs.targets)


class Schedule:
    """The scenarios still to run, by index. One queue for each set of needs keeps `take` quick at any size."""

    def __init__(self, limits: Limits, needs: Sequence[Need], order: Iterable[int]) -> None:
        self._limits = limits
        self._needs = list(needs)
        self._rank: dict[int, int] = {}
        self._queues: dict[Need, deque[int]] = defaultdict(deque)
        for rank, index in enumerate(order):
            self._rank[index] = rank
            self._queues[self._needs[index]].append(index)

    def retry(self, index: int, *, alone: bool = False) -> None:
        if alone:
            self._needs[index] |= Need.ALONE
        self._queues[self._needs[index]].append(index)

    def drain(self) -> list[int]:
        """Removes and returns all that are waiting."""
        waiting = sorted(index for queue in self._queues.values() for index in queue)
        self._queues.clear()
        return waiting

    def __bool__(self) -> bool:
        return any(self._queues.values())

    def take(self, running: Sequence[int], *, watching: bool = False) -> int | None:
        """Removes and returns the next scenario that may run beside these, if there is one.

        While `watching` for late faults, none starts that may restart the product, which would hide them.
        """
        others = [self._needs[index] for index in running]
        ready = [needs for needs, queue in self._queues.items() if queue and self._admits(needs, others)]
        ready = [needs for needs in ready if not (watching and _may_restart(needs))]
        if not ready:
            return None
        # Those that keep others waiting go last, when few are left to wait.
        best = min(ready, key=lambda needs: (_exclusiveness(needs), self._rank[self._queues[needs][0]]))
        return self._queues[best].popleft()

    def _admits(self, needs: Need, others: list[Need]) -> bool:
        limits = self._limits
        if len(others) >= (min(limits.total, limits.calm) if Need.CALM in needs else limits.total):
            return False
        if any(_clash(needs, other) for other in set(others)):
            return False
        for target in needs.targets:
            if sum(target in other.targets for other in others) >= limits.waiting.get(target.name, limits.total):
                return False
        return limits.only_waits(needs) or sum(not limits.only_waits(other) for other in others) < limits.computing


def _clash(one: Need, other: Need) -> bool:
    either, both = one | other, one & other
    return (
        Need.ALONE in either
        or (Need.CALM in either and Need.CALM not in both)
        or any(target.exclusive_need in either.names for target in both.targets)
    )


def _exclusiveness(needs: Need) -> tuple[bool, ...]:
    return Need.ALONE in needs, Need.CALM in needs, any(each.exclusive_need in needs.names for each in needs.targets)


def _may_restart(needs: Need) -> bool:
    return any(each.restart_needs and needs.names.issuperset(each.restart_needs) for each in needs.targets)
