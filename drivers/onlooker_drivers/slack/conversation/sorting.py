"""Sorts a scenario's journal into replies."""

from collections.abc import Iterable
from typing import Literal

from onlooker_drivers.core.errors import ProductFault
from onlooker_drivers.core.text import fold, shorten
from onlooker_drivers.slack.conversation.exchange import Address, Exchange
from onlooker_drivers.slack.model.journal import (
    Delivery,
    JournalEntry,
    JournalOverflow,
    MessageVersion,
    RefusedCall,
    ThreadStatus,
    ViewVersion,
)

MOST_COPIES = 10


class Conversation:
    """A new message answers the latest prompt of its thread, or else of its channel. Its edits stay with that reply."""

    def __init__(self, bot_user: str) -> None:
        self._bot_user = bot_user
        self.journal: list[JournalEntry] = []
        self.exchanges: list[Exchange] = []
        self._by_place: dict[Address, Exchange] = {}
        self._by_message: dict[Address, Exchange] = {}
        self._by_status: dict[Address, Exchange] = {}
        self._versions: dict[Address, MessageVersion] = {}

    def begin(self, exchange: Exchange) -> None:
        prompt = exchange.prompt
        self.exchanges.append(exchange)
        self._by_place[prompt.channel, None] = self._by_place[prompt.channel, prompt.root] = exchange
        if prompt.kind == "control":
            self._by_message[prompt.channel, prompt.ts] = exchange
        elif prompt.kind == "noise":
            self._by_message = dict.fromkeys(self._by_message, exchange)

    def take(self, entries: Iterable[JournalEntry]) -> None:
        """Raises ProductFault, once it has taken them all, for a bot in a loop."""
        runaway = None
        for entry in entries:
            self.journal.append(entry)
            if self.exchanges:
                runaway = self._sort(entry) or runaway
        if runaway:
            raise ProductFault(runaway)

    def control(self, label: str, noun: Literal["button", "option"]) -> tuple[MessageVersion, str]:
        """The newest message that still offers it, and its label as the bot wrote it."""
        offered = []
        for address in reversed(self._by_message):
            frame = next((each.latest[address] for each in reversed(self.exchanges) if address in each.latest), None)
            if frame and noun == "button":
                offered += [(frame.version, button.label) for button in frame.reading.buttons]
            elif frame:
                offered += [(frame.version, each.label) for menu in frame.reading.selects for each in menu.options]
        for message, shown in offered:
            if fold(shown) == fold(label):
                return message, shown
        others = ", ".join(f'"{shown}"' for _, shown in offered) or "none"
        raise ProductFault(f'The reply has no {noun} "{label}". It has {others}.')

    def _sort(self, entry: JournalEntry) -> str | None:
        match entry:
            case MessageVersion() if entry.user == self._bot_user:
                return self._sort_version(entry)
            case MessageVersion() if (entry.channel, entry.ts) in self._versions:
                # Some bots show their progress only as reactions to the prompt.
                self._owner(entry.channel, entry.thread_ts or entry.ts).touch(entry.at)
            case MessageVersion():
                self._versions[entry.channel, entry.ts] = entry
            case RefusedCall():
                owner = self._by_message.get((entry.channel or "", entry.ts))
                (owner or self._owner(entry.channel, entry.thread_ts)).add_refusal(entry)
            case ThreadStatus():
                self._sort_status(entry)
            case Delivery():
                self._owner(entry.channel, entry.ts).deliveries.append(entry)
            case ViewVersion() if entry.kind == "modal":
                self.exchanges[-1].views.append(entry)
                self.exchanges[-1].touch(entry.at)
            case JournalOverflow():
                return entry.reason
        return None

    def _owner(self, channel: str | None, thread_ts: str | None) -> Exchange:
        place = channel or ""
        return (
            self._by_place.get((place, thread_ts))
            or self._by_message.get((place, thread_ts))
            or self._by_place.get((place, None))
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
        exchange.touch(version.at)
        if earlier and _content(earlier) == _content(version):
            return None
        exchange.add_version(version)
        text = exchange.frames[-1].reading.text
        if exchange.copies[text] == MOST_COPIES and not earlier:
            return f'The bot posted "{shorten(text, 80)}" {MOST_COPIES} times in one reply. Is it in a loop?'
        return None

    def _sort_status(self, status: ThreadStatus) -> None:
        address = (status.channel, status.thread_ts)
        exchange = self._owner(*address)
        self._by_status.get(address, exchange).showing.pop(address, None)
        self._by_status[address] = exchange
        exchange.statuses.append(status)
        exchange.touch(status.at)
        if status.text:
            exchange.showing[address] = status


def _content(version: MessageVersion) -> tuple[object, ...]:
    return version.text, version.blocks, version.attachments, version.files, version.stream, version.deleted
