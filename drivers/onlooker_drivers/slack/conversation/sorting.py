"""Sorts a scenario's journal entries into exchanges: a prompt and its reply."""

from collections import Counter
from collections.abc import Iterable

from onlooker_drivers.core.errors import ProductFault
from onlooker_drivers.core.text import shorten
from onlooker_drivers.reply.timeline import Role
from onlooker_drivers.slack.conversation.exchange import Exchange
from onlooker_drivers.slack.model.journal import (
    Delivery,
    JournalEntry,
    JournalOverflow,
    MessageVersion,
    RefusedCall,
    ThreadStatus,
    ViewVersion,
)
from onlooker_drivers.slack.model.timeline import SlackFrame

MOST_COPIES = 10

Address = tuple[str, str | None]
"""A channel, and a message or thread in it."""


class Conversation:
    """A new message answers the latest prompt of its thread, or else of its channel. Its edits stay with that reply."""

    def __init__(self, bot_user: str) -> None:
        self._bot_user = bot_user
        self.journal: list[JournalEntry] = []
        self.exchanges: list[Exchange] = []
        self._by_thread: dict[Address, Exchange] = {}
        self._by_message: dict[Address, Exchange] = {}
        self._statuses: dict[Address, tuple[Exchange, ThreadStatus]] = {}
        self._versions: dict[Address, MessageVersion] = {}
        self._copies = Counter[tuple[Exchange, str]]()

    def begin(self, exchange: Exchange) -> None:
        prompt = exchange.prompt
        self.exchanges.append(exchange)
        self._by_thread[prompt.channel, None] = self._by_thread[prompt.channel, prompt.root] = exchange
        if prompt.kind == "control":
            self._by_message[prompt.channel, prompt.ts] = exchange
        elif prompt.kind == "no_answer_due":
            self._by_message = dict.fromkeys(self._by_message, exchange)

    def add_entries(self, entries: Iterable[JournalEntry]) -> None:
        """Sorts all the entries, then raises ProductFault if they show a bot in a loop."""
        loop = None
        for entry in entries:
            self.journal.append(entry)
            if self.exchanges:
                loop = self._sort(entry) or loop
        if loop:
            raise ProductFault(loop)

    def uncleared_statuses(self, exchange: Exchange) -> list[ThreadStatus]:
        """The statuses that the bot set for this exchange and has not cleared."""
        return [status for owner, status in self._statuses.values() if owner is exchange and status.text]

    def bot_messages(self) -> list[SlackFrame]:
        """The latest version of each message of the bot's replies, newest message first."""
        latest = {address: frame for each in self.exchanges for address, frame in each.log.latest.items()}
        return [latest[address] for address in reversed(self._by_message) if address in latest]

    def _sort(self, entry: JournalEntry) -> str | None:
        """Gives the entry to its exchange. Returns a failure message if the bot is in a loop."""
        match entry:
            case MessageVersion() if entry.user == self._bot_user:
                return self._sort_version(entry)
            case MessageVersion() if (entry.channel, entry.ts) in self._versions:
                # Some bots show their progress only as reactions to the prompt.
                self._owner(entry.channel, entry.thread_ts or entry.ts).note_activity(entry.at)
            case MessageVersion():
                self._versions[entry.channel, entry.ts] = entry
            case RefusedCall():
                owner = self._by_message.get((entry.channel or "", entry.ts))
                owner = owner or self._owner(entry.channel, entry.thread_ts)
                owner.entries.append(entry)
                owner.note_activity(entry.at + (entry.retry_after or 0))
            case ThreadStatus():
                owner = self._owner(entry.channel, entry.thread_ts)
                self._statuses[entry.channel, entry.thread_ts] = owner, entry
                owner.entries.append(entry)
                owner.note_activity(entry.at)
            case Delivery():
                self._owner(entry.channel, entry.ts).entries.append(entry)
            case ViewVersion() if entry.kind == "modal":
                self.exchanges[-1].entries.append(entry)
                self.exchanges[-1].note_activity(entry.at)
            case JournalOverflow():
                return entry.reason
        return None

    def _owner(self, channel: str | None, thread_ts: str | None) -> Exchange:
        channel = channel or ""
        return (
            self._by_thread.get((channel, thread_ts))
            or self._by_message.get((channel, thread_ts))
            or self._by_thread.get((channel, None))
            or self.exchanges[-1]
        )

    def _sort_version(self, version: MessageVersion) -> str | None:
        address = (version.channel, version.ts)
        earlier = self._versions.get(address)
        self._versions[address] = version
        exchange = self._by_message.get(address) or self._owner(version.channel, version.thread_ts)
        if exchange.prompt.kind == "assistant" and version.at < exchange.prompt.at:
            # The greeting of a new assistant thread answers nothing.
            return None
        self._by_message[address] = exchange
        exchange.note_activity(version.at)
        if earlier and _content(earlier) == _content(version):
            return None
        frame = exchange.add_version(version)
        text = frame.reading.text
        if text and not earlier and frame.role in (Role.ANSWER, Role.OWN_WORDS) and version.stream == "none":
            self._copies[exchange, text] += 1
            if self._copies[exchange, text] == MOST_COPIES:
                return f'The bot posted "{shorten(text, 80)}" {MOST_COPIES} times in one reply. Is it in a loop?'
        return None


def _content(version: MessageVersion) -> tuple[object, ...]:
    return version.text, version.blocks, version.attachments, version.files, version.stream, version.deleted
