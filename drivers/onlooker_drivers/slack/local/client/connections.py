"""The open pages of the web client: the requests that they send, and the updates that they are sent."""

import asyncio

from pydantic import TypeAdapter, ValidationError

from onlooker_drivers.core.errors import ProductFault
from onlooker_drivers.slack.local.client.client_state import ClientPane, ClientState
from onlooker_drivers.slack.local.server.info_types import GENERAL_SPACE
from onlooker_drivers.slack.local.server.local_slack import LocalSlack
from onlooker_drivers.slack.model import actions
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

_PAGE_ACTIONS: dict[str, type[actions.SlackAction]] = {
    action.__name__: action
    for action in (
        actions.PostMessage,
        actions.RunCommand,
        actions.ClickButton,
        actions.ChooseOption,
        actions.SubmitModal,
        actions.CloseModal,
        actions.PressStop,
        actions.OpenAssistantThread,
        actions.OpenAppHome,
    )
}


class PageConnection:
    """One open page: the updates that wait to be sent to it, and what each of its panes shows."""

    def __init__(self) -> None:
        self.outbox: asyncio.Queue[Json] = asyncio.Queue()
        self.panes: dict[str, ClientPane] = {}

    def send(self, kind: str, **fields: object) -> None:
        """`kind` names one of the `handlers` in client.js."""
        self.outbox.put_nowait({"kind": kind, **fields})


class PageConnections:
    """All open pages. Used on the server's event loop only."""

    def __init__(self, slack: LocalSlack) -> None:
        self._slack = slack
        self.state = ClientState(slack)
        self._open: set[PageConnection] = set()
        self._modal_page: PageConnection | None = None
        slack.subscribe(self._on_entry)

    def connect(self) -> PageConnection:
        page, state = PageConnection(), self.state
        self._open.add(page)
        conversations = [
            {"id": state.space.channel, "name": state.space.channel_name, "direct": False},
            {"id": state.space.person.dm, "name": state.bot.bot_name, "direct": True},
        ]
        page.send("hello", me=state.space.person.name, conversations=conversations, people=state.people())
        return page

    def disconnect(self, page: PageConnection) -> None:
        self._open.discard(page)

    def handle(self, page: PageConnection, request: Json) -> None:
        """A request changes what a pane shows, or is an action: its type's name as `do`, and its fields."""
        try:
            match request:
                case {"do": "show_pane", "pane": "main" | "thread" as name, "channel": str(channel)}:
                    pane = page.panes[name] = (channel, request.get("thread"))
                    page.send("list", pane=name, place=pane, rows=self.state.rows(pane))
                    page.send("decorations", pane=name, place=pane, **self.state.decorations(pane))
                case {"do": "hide_thread"}:
                    page.panes.pop("thread", None)
                case _:
                    self._perform(page, _parse_action(request))
        except (ProductFault, LookupError) as problem:
            page.send("problem", text=str(problem))

    def _perform(self, page: PageConnection, action: actions.SlackAction) -> None:
        if isinstance(action, actions.ControlAction | actions.RunCommand):
            # As on Slack, a modal opens only in the page whose action led to it.
            self._modal_page = page
        prompt = self._slack.perform(GENERAL_SPACE, action)
        if isinstance(action, actions.OpenAssistantThread):
            page.send("thread", thread=prompt.ts)
        elif isinstance(action, actions.OpenAppHome):
            page.send("home", html=self.state.home())

    def _on_entry(self, key: str, entry: JournalEntry) -> None:
        if key == GENERAL_SPACE:
            self.state.apply(entry)
            for page in self._open:
                self._send_update(page, entry)

    def _send_update(self, page: PageConnection, entry: JournalEntry) -> None:
        match entry:
            case MessageVersion() | ThreadStatus() | SuggestedPrompts() | ThreadTitle():
                for name, pane in page.panes.items():
                    if isinstance(entry, MessageVersion) and (rows := self.state.changed_rows(pane, entry)):
                        page.send("rows", pane=name, place=pane, rows=rows)
                    if pane == (entry.channel, entry.thread_ts):
                        page.send("decorations", pane=name, place=pane, **self.state.decorations(pane))
            case ViewVersion(kind="home"):
                page.send("home", html=self.state.home())
            case ViewVersion() if page is self._modal_page:
                page.send("modal", html=self.state.modal())
            case RefusedCall() if not entry.injected and entry.error != "ratelimited":
                page.send("problem", text=f"Slack refused {entry.method}: {entry.error}. {entry.detail}")
            case JournalOverflow():
                page.send("problem", text=f"Nothing more will show: {entry.reason}")


def _parse_action(request: Json) -> actions.SlackAction:
    try:
        # A page acts as the person who is signed in, and as nobody else.
        return TypeAdapter(_PAGE_ACTIONS[request["do"]]).validate_python({**request, "user": ""})
    except (KeyError, TypeError, ValidationError):
        raise ProductFault("The local Slack did not understand that.") from None
