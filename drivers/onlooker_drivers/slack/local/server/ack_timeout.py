"""The timeout for acknowledging an event. It is extended while the bot may be busy with another scenario."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from onlooker_drivers.slack.local.server.entities import ScenarioSpace
from onlooker_drivers.slack.local.server.info_types import GENERAL_SPACE

_CHECKS_PER_TIMEOUT = 12


class AckTimeout:
    def __init__(self) -> None:
        self._spaces: dict[str, ScenarioSpace] = {}

    @asynccontextmanager
    async def timeout(self, seconds: float, space: ScenarioSpace) -> AsyncIterator[None]:
        """Raises TimeoutError for a late acknowledgement. The clock restarts while the event may be queued."""
        sent_at = space.sent_at = time.monotonic()
        self._spaces = {key: each for key, each in self._spaces.items() if not each.closed} | {space.key: space}

        async def extend(limit: asyncio.Timeout) -> None:
            await asyncio.sleep(seconds / _CHECKS_PER_TIMEOUT)
            while not limit.expired() and self._may_be_queued(space, sent_at):
                limit.reschedule(asyncio.get_running_loop().time() + seconds)
                await asyncio.sleep(seconds / _CHECKS_PER_TIMEOUT)

        async with asyncio.timeout(seconds) as limit:
            extending = asyncio.create_task(extend(limit))
            try:
                yield
            finally:
                extending.cancel()
        space.acknowledged_at = time.monotonic()
        # A bot that went to work on the event before acknowledging it was not held up by anybody else.
        if space.called_at > sent_at and space.acknowledged_at > sent_at + seconds:
            raise TimeoutError

    def _may_be_queued(self, space: ScenarioSpace, sent_at: float) -> bool:
        """Whether the bot has not reacted to this event, and has begun on an earlier one of a running scenario."""
        return _last_activity(space) < sent_at and any(
            other.sent_at < min(sent_at, _last_activity(other))
            for other in self._spaces.values()
            if other is not space and other.key != GENERAL_SPACE and not other.closed
        )


def _last_activity(space: ScenarioSpace) -> float:
    return max(space.called_at, space.acknowledged_at)
