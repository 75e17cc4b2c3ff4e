"""Samples one scenario's threads on a steady interval, on a thread of its own, and writes its journal."""

import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace

from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.reply.timeline import SamplingGap
from onlooker_drivers.slack.live.drawn_message import DrawnMessage
from onlooker_drivers.slack.live.polling import Poll, Poller, Stopped, as_polled
from onlooker_drivers.slack.live.version_merging import VersionMerger
from onlooker_drivers.slack.model.journal import JournalEntry, JournalOverflow, Json, MessageVersion, ViewVersion
from onlooker_drivers.slack.workspace import JournalUpdate

MOST_MESSAGES = 2000
ChannelOrThread = tuple[str, str | None]
"""A channel, and a thread in it or None for its top level."""
Look = Callable[[], tuple[Sequence[DrawnMessage], Sequence[ViewVersion], Sequence[ChannelOrThread]]]
"""Gives what the pages have shown since the last time, and the places that they show."""


@dataclass
class Claim:
    """The bot's messages at the top level of a conversation, where no thread says whom they answer."""

    start: str
    since: str | None
    """New ones after this ts are this scenario's. None while others have the conversation."""
    shared: bool
    """Other scenarios are there too, so a new one could be anybody's."""
    alone: bool
    owned: set[str] = field(default_factory=set)


class Sampler:
    def __init__(
        self, poller: Poller, bot: str, interval: Callable[[], float], look: Look, stop: threading.Event
    ) -> None:
        self._poller = poller
        self._bot = bot
        self._interval = interval
        self._look = look
        self._stop = stop
        self._changed = threading.Condition()
        self._thread = threading.Thread(target=self._keep_sampling, daemon=True)
        self._claims: dict[str, Claim] = {}
        self._threads: dict[tuple[str, str], None] = {}
        self._tracks: dict[ChannelOrThread, dict[str, VersionMerger]] = defaultdict(lambda: defaultdict(VersionMerger))
        self._others: dict[tuple[str, str], MessageVersion] = {}
        self._entries: list[JournalEntry] = []
        self._failure: Exception | None = None
        self._as_of = time.time()
        self._is_settled = True
        self.answered_at_top_level: set[str] = set()
        self.answered_in_a_thread: set[str] = set()
        """The conversations in which the bot has been seen to do that."""

    def follow(self, channel: str, root: str | None, sent_at: float) -> None:
        with self._changed:
            if root:
                self._threads[channel, root] = None
            if not self._thread.ident:
                self._as_of = sent_at
                self._thread.start()

    def follow_top_level(self, channel: str, since: str, *, shared: bool, alone: bool) -> None:
        with self._changed:
            claim = self._claims.setdefault(channel, Claim(since, since, shared, alone))
            claim.since, claim.shared, claim.alone = since, shared, alone

    def allow_other_scenarios(self, channel: str) -> None:
        with self._changed:
            self._claims[channel].alone = False

    def stop_following_top_level(self, channel: str) -> None:
        with self._changed:
            if channel in self._claims:
                self._claims[channel].since = None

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
            return {(channel, root): max([root, *self._tracks[channel, root]]) for channel, root in self._threads}

    def _keep_sampling(self) -> None:
        due = time.monotonic()
        try:
            while not self._stop.wait(due - time.monotonic()):
                due = max(due + self._interval(), time.monotonic() + self._interval() / 2)
                self._sample()
        except Stopped:
            pass
        except Exception as failure:
            with self._changed:
                self._failure = failure
                self._changed.notify_all()

    def _sample(self) -> None:
        with self._changed:
            threads = list(self._threads)
            tops = {name: each.start for name, each in self._claims.items() if each.since is not None or each.owned}
        polls: dict[ChannelOrThread, Poll] = {
            (name, None): self._poller.top_level(name, start) for name, start in tops.items()
        }
        polls |= {place: self._poller.thread(*place) for place in threads}
        if not polls:
            return
        sights, views, watched = self._look()
        with self._changed:
            for sight in sights:
                self._take_sight(sight)
            entries: list[JournalEntry] = list(views)
            for place, poll in polls.items():
                entries += self._merge(place, poll, place in watched)
            as_of = min(poll.asked_at for poll in polls.values())
            is_watched = set(watched).issuperset(polls)
            self._entries += self._gaps(max(poll.answered_at for poll in polls.values()), is_watched=is_watched)
            self._entries += sorted(entries, key=lambda entry: entry.at)
            tracks = [track for place in polls for track in self._tracks[place].values()]
            if len(tracks) > MOST_MESSAGES:
                self._entries.append(JournalOverflow(time.time(), f"it wrote more than {MOST_MESSAGES:,} messages"))
                self._stop.set()
            self._is_settled = len(threads) == len(self._threads) and all(track.is_settled for track in tracks)
            self._as_of = as_of
            self._changed.notify_all()

    def _gaps(self, until: float, *, is_watched: bool) -> list[SamplingGap]:
        """A page bridges an ordinary delay, but Slack's refusals are always marked."""
        reason, self._poller.hindrance = self._poller.hindrance, ""
        if not reason and not is_watched and until - self._as_of > 2 * self._interval():
            reason = "no sample could be taken in time: scenarios share one budget of reads"
        return [SamplingGap(self._as_of, until, reason)] if reason else []

    def _take_sight(self, sight: DrawnMessage) -> None:
        place = (sight.channel, sight.thread_ts)
        claim = self._claims.get(sight.channel)
        if sight.ts not in self._tracks[place]:
            is_ours = sight.thread_ts or (claim and claim.since is not None and sight.ts > claim.since)
            if sight.blocks is None or sight.sender not in (None, self._bot) or not is_ours:
                return
        self._tracks[place][sight.ts].sights.append(sight)

    def _merge(self, place: ChannelOrThread, poll: Poll, watched: bool) -> Iterable[MessageVersion | SamplingGap]:
        channel, root = place
        tracks = self._tracks[place]
        listed = set()
        for message in poll.messages:
            version = as_polled(message, channel, poll.answered_at)
            if version.user == self._bot and version.thread_ts == root and (root or self._owns(message, channel)):
                listed.add(version.ts)
                if root:
                    self.answered_in_a_thread.add(channel)
                if not watched and (gap := tracks[version.ts].unseen_stream(version)):
                    yield gap
                yield from tracks[version.ts].polled(version, poll.asked_at, watched)
                continue
            tracks.pop(version.ts, None)
            if root and version.user != self._bot:
                yield from self._if_changed(version)
            elif not root and version.user != self._bot and not self._claims[channel].alone:
                self._claims[channel].shared |= (channel, version.ts) not in self._threads
        for ts in tracks.keys() - listed:
            unlisted = MessageVersion(0, channel, ts, self._bot, root, ephemeral_to="me")
            versions = tracks[ts].missing(poll.asked_at, poll.answered_at, unlisted)
            if versions and (root or self._owns({"ts": ts}, channel)):
                yield from versions

    def _owns(self, message: Json, channel: str) -> bool:
        claim, ts = self._claims[channel], message["ts"]
        if ts not in claim.owned and claim.since is not None and ts > claim.since:
            self.answered_at_top_level.add(channel)
            if claim.shared:
                raise SetupError(
                    "The bot wrote at the top level of the channel while several scenarios were talking to it there, "
                    "so it is not known whom it answered. Run again with --jobs 1."
                )
            claim.owned.add(ts)
        if ts in claim.owned and message.get("reply_count"):
            self._threads.setdefault((channel, ts))
        return ts in claim.owned

    def _if_changed(self, version: MessageVersion) -> list[MessageVersion]:
        before = self._others.get((version.channel, version.ts))
        self._others[version.channel, version.ts] = version
        return [] if before and replace(before, at=version.at) == version else [version]
