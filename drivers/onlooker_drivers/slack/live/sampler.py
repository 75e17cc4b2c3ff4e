"""Samples one scenario's threads on a steady interval, on a thread of its own, and writes its journal."""

import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace

from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.reply.timeline import SamplingGap
from onlooker_drivers.slack.live.drawn_message import DrawnMessage
from onlooker_drivers.slack.live.polling import Poll, Poller, PollingCancelled, version_from_api
from onlooker_drivers.slack.live.version_merging import VersionMerger
from onlooker_drivers.slack.model.journal import JournalEntry, JournalOverflow, Json, MessageVersion, ViewVersion
from onlooker_drivers.slack.workspace import JournalUpdate

MOST_MESSAGES = 2000
ChannelOrThread = tuple[str, str | None]
"""A channel, and a thread in it or None for its top level."""
ReadPages = Callable[[], tuple[Sequence[DrawnMessage], Sequence[ViewVersion], Sequence[ChannelOrThread]]]
"""Returns the messages and modals drawn since the last call, and the channels and threads that are on screen."""


@dataclass
class _TopLevelReplies:
    """The bot's messages at a channel's top level, where no thread says which scenario they answer."""

    start: str
    """The ts after which the channel is polled."""
    since: str | None
    """New messages after this ts are this scenario's. None while it does not hold the channel's lock."""
    shared: bool
    """Other scenarios use the channel too, so a new message could answer any of them."""
    alone: bool
    """This scenario holds the channel's lock exclusively."""
    owned: set[str] = field(default_factory=set)


class Sampler:
    def __init__(
        self, poller: Poller, bot: str, interval: Callable[[], float], read_pages: ReadPages, stop: threading.Event
    ) -> None:
        self._poller = poller
        self._bot = bot
        self._interval = interval
        self._read_pages = read_pages
        self._stop = stop
        self._changed = threading.Condition()
        self._thread = threading.Thread(target=self._keep_sampling, daemon=True)
        self._top_levels: dict[str, _TopLevelReplies] = {}
        self._threads: dict[tuple[str, str], None] = {}
        self._mergers: dict[ChannelOrThread, dict[str, VersionMerger]] = defaultdict(lambda: defaultdict(VersionMerger))
        self._by_other_users: dict[tuple[str, str], MessageVersion] = {}
        self._entries: list[JournalEntry] = []
        self._failure: Exception | None = None
        self._as_of = time.time()
        self._is_settled = True
        self.answered_at_top_level: set[str] = set()
        self.answered_in_a_thread: set[str] = set()
        """The channels in which the bot has been seen to answer in each way."""

    def follow(self, channel: str, root: str | None, sent_at: float) -> None:
        """Starts sampling, and adds the thread under `root` if there is one."""
        with self._changed:
            if root:
                self._threads[channel, root] = None
            if not self._thread.ident:
                self._as_of = sent_at
                self._thread.start()

    def follow_top_level(self, channel: str, since: str, *, shared: bool, alone: bool) -> None:
        """Counts the bot's top-level messages after the ts `since` as replies to this scenario."""
        with self._changed:
            top_level = self._top_levels.setdefault(channel, _TopLevelReplies(since, since, shared, alone))
            top_level.since, top_level.shared, top_level.alone = since, shared, alone

    def allow_other_scenarios(self, channel: str) -> None:
        with self._changed:
            self._top_levels[channel].alone = False

    def stop_following_top_level(self, channel: str) -> None:
        with self._changed:
            if channel in self._top_levels:
                self._top_levels[channel].since = None

    def add(self, *entries: JournalEntry) -> None:
        with self._changed:
            self._entries += entries

    def read(self, wait: float) -> JournalUpdate:
        with self._changed:
            if not self._entries and not self._failure:
                self._changed.wait(wait)
            if self._failure:
                raise self._failure
            entries, self._entries = self._entries, []
            return JournalUpdate(entries, writes_pending=not self._is_settled, as_of=self._as_of)

    def wait_for_a_fresh_sample(self) -> None:
        asked = time.time()
        with self._changed:
            self._changed.wait_for(lambda: self._as_of >= asked or self._failure or not self._thread.ident)

    def newest_replies(self) -> dict[tuple[str, str], str]:
        """For each thread, the ts of the last message seen in it."""
        with self._changed:
            return {(channel, root): max([root, *self._mergers[channel, root]]) for channel, root in self._threads}

    def _keep_sampling(self) -> None:
        due = time.monotonic()
        try:
            while not self._stop.wait(due - time.monotonic()):
                due = max(due + self._interval(), time.monotonic() + self._interval() / 2)
                self._sample()
        except PollingCancelled:
            pass
        except Exception as failure:
            with self._changed:
                self._failure = failure
                self._changed.notify_all()

    def _sample(self) -> None:
        with self._changed:
            threads = list(self._threads)
            starts = {
                name: each.start for name, each in self._top_levels.items() if each.since is not None or each.owned
            }
        polls: dict[ChannelOrThread, Poll] = {
            (name, None): self._poller.top_level(name, start) for name, start in starts.items()
        }
        polls |= {where: self._poller.thread(*where) for where in threads}
        if not polls:
            return
        drawn_messages, views, watched = self._read_pages()
        with self._changed:
            for drawn in drawn_messages:
                self._add_drawn(drawn)
            entries: list[JournalEntry] = list(views)
            for where, poll in polls.items():
                entries += self._merge(where, poll, where in watched)
            as_of = min(poll.asked_at for poll in polls.values())
            is_watched = set(watched).issuperset(polls)
            self._entries += self._gaps(max(poll.answered_at for poll in polls.values()), is_watched=is_watched)
            self._entries += sorted(entries, key=lambda entry: entry.at)
            mergers = [merger for where in polls for merger in self._mergers[where].values()]
            if len(mergers) > MOST_MESSAGES:
                self._entries.append(JournalOverflow(time.time(), f"it wrote more than {MOST_MESSAGES:,} messages"))
                self._stop.set()
            self._is_settled = len(threads) == len(self._threads) and all(merger.is_settled for merger in mergers)
            self._as_of = as_of
            self._changed.notify_all()

    def _gaps(self, until: float, *, is_watched: bool) -> list[SamplingGap]:
        """The gap before this sample, if any: Slack held it up, or it came late with no page watching."""
        reason, self._poller.delay_reason = self._poller.delay_reason, ""
        if not reason and not is_watched and until - self._as_of > 2 * self._interval():
            reason = "no sample could be taken in time: scenarios share one budget of reads"
        return [SamplingGap(self._as_of, until, reason)] if reason else []

    def _add_drawn(self, drawn: DrawnMessage) -> None:
        where = (drawn.channel, drawn.thread_ts)
        top_level = self._top_levels.get(drawn.channel)
        if drawn.ts not in self._mergers[where]:
            is_ours = drawn.thread_ts or (top_level and top_level.since is not None and drawn.ts > top_level.since)
            if drawn.blocks is None or drawn.sender not in (None, self._bot) or not is_ours:
                return
        self._mergers[where][drawn.ts].pending_drawn.append(drawn)

    def _merge(self, where: ChannelOrThread, poll: Poll, watched: bool) -> Iterable[MessageVersion | SamplingGap]:
        channel, root = where
        mergers = self._mergers[where]
        listed = set()
        for message in poll.messages:
            version = version_from_api(message, channel, poll.answered_at)
            if version.user == self._bot and version.thread_ts == root and (root or self._owns(message, channel)):
                listed.add(version.ts)
                if root:
                    self.answered_in_a_thread.add(channel)
                if not watched and (gap := mergers[version.ts].hidden_stream_gap(version)):
                    yield gap
                yield from mergers[version.ts].merge_poll(version, poll.asked_at, watched)
                continue
            mergers.pop(version.ts, None)
            if root and version.user != self._bot:
                yield from self._if_changed(version)
            elif not root and version.user != self._bot and not self._top_levels[channel].alone:
                self._top_levels[channel].shared |= (channel, version.ts) not in self._threads
        for ts in mergers.keys() - listed:
            unlisted = MessageVersion(0, channel, ts, self._bot, root, ephemeral_to="me")
            versions = mergers[ts].merge_absence(poll.asked_at, poll.answered_at, unlisted)
            if versions and (root or self._owns({"ts": ts}, channel)):
                yield from versions

    def _owns(self, message: Json, channel: str) -> bool:
        top_level, ts = self._top_levels[channel], message["ts"]
        if ts not in top_level.owned and top_level.since is not None and ts > top_level.since:
            self.answered_at_top_level.add(channel)
            if top_level.shared:
                raise SetupError(
                    "The bot wrote at the top level of the channel while several scenarios were talking to it there, "
                    "so it is not known whom it answered. Run again with --jobs 1."
                )
            top_level.owned.add(ts)
        if ts in top_level.owned and message.get("reply_count"):
            self._threads.setdefault((channel, ts))
        return ts in top_level.owned

    def _if_changed(self, version: MessageVersion) -> list[MessageVersion]:
        before = self._by_other_users.get((version.channel, version.ts))
        self._by_other_users[version.channel, version.ts] = version
        return [] if before and replace(before, at=version.at) == version else [version]
