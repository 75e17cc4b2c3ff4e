"""The open browser tabs: what each is told, and what it may do."""

import asyncio

from onlooker_drivers.errors import ProductFault
from onlooker_drivers.local_slack.client.board import Board, Pane
from onlooker_drivers.local_slack.facts import STANDING
from onlooker_drivers.local_slack.workspace import LocalSlack
from onlooker_drivers.slack.journal import (
    Entry,
    Json,
    Overflow,
    Refusal,
    Status,
    SuggestedPrompts,
    Title,
    Version,
    View,
)

_INTERACTIONS = ("click", "choose", "command")


class Tab:
    def __init__(self) -> None:
        self.outbox: asyncio.Queue[Json] = asyncio.Queue()
        self.panes: dict[str, Pane] = {}

    def tell(self, kind: str, **news: object) -> None:
        self.outbox.put_nowait({"kind": kind, **news})


class Tabs:
    """Used on the server's loop only."""

    def __init__(self, slack: LocalSlack) -> None:
        self._slack = slack
        self.board = Board(slack)
        self._open: set[Tab] = set()
        self._acted_last: Tab | None = None
        slack.subscribe(self._announce)

    def join(self) -> Tab:
        tab, board = Tab(), self.board
        self._open.add(tab)
        conversations = [
            {"id": board.place.channel, "name": board.place.channel_name, "direct": False},
            {"id": board.place.person.dm, "name": board.bot.bot_name, "direct": True},
        ]
        tab.tell("hello", me=board.place.person.name, conversations=conversations, people=board.people())
        return tab

    def leave(self, tab: Tab) -> None:
        self._open.discard(tab)

    def obey(self, tab: Tab, wish: Json) -> None:
        try:
            if wish["do"] in _INTERACTIONS:
                # As on Slack, a modal opens only in the tab whose action led to it.
                self._acted_last = tab
            self._carry_out(tab, wish)
        except ProductFault as fault:
            tab.tell("problem", text=str(fault))

    def _carry_out(self, tab: Tab, wish: Json) -> None:
        slack, place = self._slack, self.board.place
        me = place.person.id
        if wish.get("channel") not in (None, place.channel, place.person.dm):
            raise ProductFault("There is no such conversation.")
        match wish:
            case {"do": "look", "pane": "main" | "thread" as name, "channel": str(channel)}:
                pane = tab.panes[name] = (channel, wish.get("thread"))
                tab.tell("list", pane=name, place=pane, rows=self.board.rows(pane))
                tab.tell("surroundings", pane=name, place=pane, **self.board.surroundings(pane))
            case {"do": "look_away"}:
                tab.panes.pop("thread", None)
            case {"do": "post", "channel": str(channel), "text": str(text)}:
                slack.post(me, channel, text, wish.get("thread"))
            case {"do": "command", "channel": str(channel), "command": str(command), "text": str(text)}:
                slack.slash_command(me, channel, command, text)
            case {"do": "click", "label": str(label)}:
                slack.click(me, label, **_whereabouts(wish))
            case {"do": "choose", "option": str(option)}:
                slack.choose(me, option, **_whereabouts(wish))
            case {"do": "submit", "values": dict(values)}:
                slack.submit_modal(me, values)
            case {"do": "close"}:
                slack.close_modal(me)
            case {"do": "stop", "channel": str(channel), "thread": str(thread)}:
                slack.press_stop(me, channel, thread)
            case {"do": "new_chat"}:
                tab.tell("thread", thread=slack.open_assistant_thread(me))
            case {"do": "home", "tab": "home" | "messages" as name}:
                slack.open_home(me, name)
                tab.tell("home", html=self.board.home())
            case _:
                raise ProductFault("The local Slack did not understand that.")

    def _announce(self, key: str, entry: Entry) -> None:
        if key == STANDING:
            self.board.take(entry)
            for tab in self._open:
                self._update(tab, entry)

    def _update(self, tab: Tab, entry: Entry) -> None:
        match entry:
            case Version() | Status() | SuggestedPrompts() | Title():
                for name, pane in tab.panes.items():
                    if isinstance(entry, Version) and (rows := self.board.changed_rows(pane, entry)):
                        tab.tell("rows", pane=name, place=pane, rows=rows)
                    if pane == (entry.channel, entry.thread_ts):
                        tab.tell("surroundings", pane=name, place=pane, **self.board.surroundings(pane))
            case View(kind="home"):
                tab.tell("home", html=self.board.home())
            case View() if tab is self._acted_last:
                tab.tell("modal", html=self.board.modal())
            case Refusal() if not entry.injected and entry.error != "ratelimited":
                tab.tell("problem", text=f"Slack refused {entry.method}: {entry.error}. {entry.detail}")
            case Overflow():
                tab.tell("problem", text=f"Nothing more will show: {entry.reason}")


def _whereabouts(wish: Json) -> dict[str, str]:
    """Which control was used, as far as the page knows."""
    return {name: str(wish[name]) for name in ("channel", "ts", "block_id", "action_id") if wish.get(name)}
