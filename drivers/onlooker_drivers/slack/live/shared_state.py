"""What the scenarios of a live run share of Slack's API: who is who, one budget, and what they have learnt."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from onlooker_drivers.core.scenario_context import RunContext
from onlooker_drivers.core.shared_resources import LateFault
from onlooker_drivers.core.text import shorten
from onlooker_drivers.slack.live.preflight import Account, bot_account, readable_channel, user_account
from onlooker_drivers.slack.live.rate_limit import ReadRateLimit
from onlooker_drivers.slack.live_settings import LiveSettings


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


class LiveRunState(ReadRateLimit):
    def __init__(self, settings: LiveSettings, run: RunContext) -> None:
        super().__init__(settings.reads_per_minute)
        bot = bot_account(settings, run)
        self._parties = LiveAccounts(bot, user_account(settings, run, bot), readable_channel(settings, run, bot))
        self._learnt: dict[str, str] = {}
        self._judged: list[JudgedThread] = []

    def parties(self) -> LiveAccounts:
        return self._parties

    def learn(self, fact: str, value: str) -> None:
        self._learnt[fact] = value

    def recall(self, fact: str) -> str | None:
        return self._learnt.get(fact)

    def keep_an_eye_on(self, threads: Sequence[JudgedThread]) -> None:
        self._judged += threads

    def late_faults(self) -> Sequence[LateFault]:
        """A conversation's history names the latest reply of each thread, so only threads that grew are read."""
        bot = self._parties.bot
        faults = []
        for channel in {thread.channel for thread in self._judged}:
            threads = {thread.root: thread for thread in self._judged if thread.channel == channel}
            span = {"channel": channel, "oldest": min(threads), "inclusive": True, "limit": 999}
            for first in bot.api.call("conversations.history", **span)["messages"]:
                thread = threads.get(first["ts"])
                if thread and first.get("latest_reply", "") > thread.newest:
                    faults += self._late_replies(thread)[:1]
        return faults

    def _late_replies(self, thread: JudgedThread) -> list[LateFault]:
        bot = self._parties.bot
        span = {"channel": thread.channel, "ts": thread.root, "oldest": thread.newest}
        return [
            LateFault(
                thread.scenario_key,
                f"The bot posted in the thread after the scenario was judged: {shorten(message.get('text', ''))!r}",
            )
            for message in bot.api.call("conversations.replies", **span)["messages"]
            if message.get("user") == bot.user and message["ts"] > thread.newest
        ]


@contextmanager
def live_run_state(settings: LiveSettings, run: RunContext) -> Iterator[LiveRunState]:
    yield LiveRunState(settings, run)
