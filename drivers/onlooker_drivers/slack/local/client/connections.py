"""The open browser tabs: what each is told, and what it may do."""

import asyncio

from onlooker_drivers.core.errors import ProductFault
from onlooker_drivers.slack.local.client.client_state import ClientPane, ClientState
from onlooker_drivers.slack.local.server.info_types import GENERAL_SPACE
from onlooker_drivers.slack.local.server.local_slack import LocalSlack
from onlooker_drivers.slack.model.journal import (
    JournalEntry,
    JournalOverflow,
    Json,
    MessageVersion,
    RefusedCall,
    SuggestedPrompts,
    ThreadStatus,
    ThreadTitle,
    ViewVersion,
)

_INTERACTIONS = ("click", "choose", "command")


class PageConnection:
    def __init__(self) -> None:
        self.outbox: asyncio.Queue[Json] = asyncio.Queue()
        self.panes: dict[str, ClientPane] = {}

    def tell(self, kind: str, **news: object) -> None:
        self.outbox.put_nowait({"kind": kind, **news})


class PageConnections:
    """Used on the server's loop only."""

    def __init__(self, slack: LocalSlack) -> None:
        self._slack = slack
        self.state = ClientState(slack)
        self._open: set[PageConnection] = set()
        self._acted_last: PageConnection | None = None
        slack.subscribe(self._announce)

    def join(self) -> PageConnection:
        tab, state = PageConnection(), self.state
        self._open.add(tab)
        conversations = [
            {"id": state.place.channel, "name": state.place.channel_name, "direct": False},
            {"id": state.place.person.dm, "name": state.bot.bot_name, "direct": True},
        ]
        tab.tell("hello", me=state.place.person.name, conversations=conversations, people=state.people())
        return tab

    def leave(self, tab: PageConnection) -> None:
        self._open.discard(tab)

    def obey(self, tab: PageConnection, wish: Json) -> None:
        try:
            if wish["do"] in _INTERACTIONS:
                # As on Slack, a modal opens only in the tab whose action led to it.
                self._acted_last = tab
            self._carry_out(tab, wish)
        except ProductFault as fault:
            tab.tell("problem", text=str(fault))

    def _carry_out(self, tab: PageConnection, wish: Json) -> None:
        slack, place = self._slack, self.state.place
        me = place.person.id
        if wish.get("channel") not in (None, place.channel, place.person.dm):
            raise ProductFault("There is no such conversation.")
        match wish:
            case {"do": "look", "pane": "main" | "thread" as name, "channel": str(channel)}:
                pane = tab.panes[name] = (channel, wish.get("thread"))
                tab.tell("list", pane=name, place=pane, rows=self.state.rows(pane))
                tab.tell("surroundings", pane=name, place=pane, **self.state.surroundings(pane))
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
                tab.tell("home", html=self.state.home())
            case _:
                raise ProductFault("The local Slack did not understand that.")

    def _announce(self, key: str, entry: JournalEntry) -> None:
        if key == GENERAL_SPACE:
            self.state.apply(entry)
            for tab in self._open:
                self._update(tab, entry)

    def _update(self, tab: PageConnection, entry: JournalEntry) -> None:
        match entry:
            case MessageVersion() | ThreadStatus() | SuggestedPrompts() | ThreadTitle():
                for name, pane in tab.panes.items():
                    if isinstance(entry, MessageVersion) and (rows := self.state.changed_rows(pane, entry)):
                        tab.tell("rows", pane=name, place=pane, rows=rows)
                    if pane == (entry.channel, entry.thread_ts):
                        tab.tell("surroundings", pane=name, place=pane, **self.state.surroundings(pane))
            case ViewVersion(kind="home"):
                tab.tell("home", html=self.state.home())
            case ViewVersion() if tab is self._acted_last:
                tab.tell("modal", html=self.state.modal())
            case RefusedCall() if not entry.injected and entry.error != "ratelimited":
                tab.tell("problem", text=f"Slack refused {entry.method}: {entry.error}. {entry.detail}")
            case JournalOverflow():
                tab.tell("problem", text=f"Nothing more will show: {entry.reason}")


def _whereabouts(wish: Json) -> dict[str, str]:
    """Which control was used, as far as the page knows."""
    return {name: str(wish[name]) for name in ("channel", "ts", "block_id", "action_id") if wish.get(name)}
