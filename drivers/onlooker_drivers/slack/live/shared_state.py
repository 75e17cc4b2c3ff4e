"""The state that a live run's scenarios share: accounts, rate limit, cached look-ups and judged threads."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

from onlooker_drivers.core.scenario_context import RunContext
from onlooker_drivers.core.shared_resources import LateFault
from onlooker_drivers.slack.late_writes import describe_late_write, is_visible_write
from onlooker_drivers.slack.live.api import pages
from onlooker_drivers.slack.live.polling import version_from_api
from onlooker_drivers.slack.live.preflight import Account, bot_account, readable_channel, user_account
from onlooker_drivers.slack.live.rate_limit import ReadRateLimit
from onlooker_drivers.slack.live_settings import LiveSettings
from onlooker_drivers.slack.model.journal import Json

CacheKey = Literal["person", "dm", "reply_style"]


@dataclass(frozen=True)
class LiveAccounts:
    bot: Account
    user: Account | None
    channel: str


@dataclass(frozen=True)
class JudgedThread:
    scenario_key: str
    channel: str
    root: str
    newest: str
    """The ts of the last message that the scenario saw in it."""
    judged_at: float


class LiveRunState(ReadRateLimit):
    def __init__(self, settings: LiveSettings, run: RunContext) -> None:
        super().__init__(settings.reads_per_minute)
        bot = bot_account(settings, run)
        self._accounts = LiveAccounts(bot, user_account(settings, run, bot), readable_channel(settings, run, bot))
        self._cache: dict[CacheKey, str] = {}
        self._judged: list[JudgedThread] = []

    def accounts(self) -> LiveAccounts:
        return self._accounts

    def cache(self, key: CacheKey, value: str) -> None:
        """Stores what one scenario found out, so that the others need not."""
        self._cache[key] = value

    def cached(self, key: CacheKey) -> str | None:
        return self._cache.get(key)

    def add_judged(self, threads: Sequence[JudgedThread]) -> None:
        self._judged += threads

    def late_faults(self) -> Sequence[LateFault]:
        """A conversation's history names the latest reply of each thread, so only threads that grew are read."""
        faults = []
        for channel in {thread.channel for thread in self._judged}:
            threads = {thread.root: thread for thread in self._judged if thread.channel == channel}
            for first in self._messages("conversations.history", channel=channel, oldest=min(threads), inclusive=True):
                thread = threads.get(first["ts"])
                if thread and first.get("latest_reply", "") > thread.newest:
                    faults.append(self._first_late_write(thread))
        return [fault for fault in faults if fault]

    def _first_late_write(self, thread: JudgedThread) -> LateFault | None:
        bot_user = self._accounts.bot.user
        span = {"channel": thread.channel, "ts": thread.root, "oldest": thread.newest}
        for message in self._messages("conversations.replies", **span):
            version = version_from_api(message, thread.channel, float(message["ts"]))
            if version.user == bot_user and version.ts > thread.newest and is_visible_write(version, {}):
                delay = max(0, version.at - thread.judged_at)
                return LateFault(thread.scenario_key, describe_late_write(version, thread.judged_at), delay)
        return None

    def _messages(self, method: str, **arguments: object) -> Iterator[Json]:
        for page in pages(self._accounts.bot.api.call, method, limit=999, **arguments):
            yield from page["messages"]


@contextmanager
def live_run_state(settings: LiveSettings, run: RunContext) -> Iterator[LiveRunState]:
    yield LiveRunState(settings, run)
