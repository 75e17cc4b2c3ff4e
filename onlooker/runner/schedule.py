"""Decides which scenario may start next."""

import os
from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from onlooker.needs import Need

SCREEN = Need.DESKTOP | Need.EXTENSION
_RULING = Need.SLACK | SCREEN | Need.BOT_TO_ITSELF | Need.CALM | Need.ALONE


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass(frozen=True)
class Limits:
    total: int
    conversations: int
    """Slack scenarios mostly wait, so the bot limits them and the cores do not."""
    computing: int
    """All other scenarios."""
    calm: int

    @classmethod
    def for_run(cls, jobs: int, conversations: int) -> "Limits":
        cores = usable_cores()
        return cls(jobs or conversations + cores, conversations, jobs or cores, 2 * cores)


def only_waits(needs: Need) -> bool:
    return Need.SLACK in needs and not needs & SCREEN


class Schedule:
    """Scenarios wait longest first, in one queue for each kind of need, so choosing costs the same at any size."""

    def __init__(self, limits: Limits, needs: Sequence[Need], order: Iterable[int]) -> None:
        self._limits = limits
        self._needs = [each & _RULING for each in needs]
        self._rank: dict[int, int] = {}
        self._queues: dict[Need, deque[int]] = defaultdict(deque)
        for rank, index in enumerate(order):
            self._rank[index] = rank
            self._queues[self._needs[index]].append(index)

    def retry(self, index: int) -> None:
        self._queues[self._needs[index]].append(index)

    def drain(self) -> list[int]:
        waiting = sorted(index for queue in self._queues.values() for index in queue)
        self._queues.clear()
        return waiting

    def __bool__(self) -> bool:
        return any(self._queues.values())

    def take(self, running: Sequence[int]) -> int | None:
        others = [self._needs[index] for index in running]
        ready = [needs for needs, queue in self._queues.items() if queue and self._admits(needs, others)]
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
        if Need.SLACK in needs and sum(Need.SLACK in other for other in others) >= limits.conversations:
            return False
        return only_waits(needs) or sum(not only_waits(other) for other in others) < limits.computing


def _clash(one: Need, other: Need) -> bool:
    either, both = one | other, one & other
    return (
        Need.ALONE in either
        or (Need.CALM in either and Need.CALM not in both)
        or (Need.BOT_TO_ITSELF in either and Need.SLACK in both)
    )


def _exclusiveness(needs: Need) -> tuple[bool, ...]:
    return Need.ALONE in needs, Need.CALM in needs, Need.BOT_TO_ITSELF in needs
