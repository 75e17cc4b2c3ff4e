"""What the web client shows now, kept up to date from the journal."""

from collections import defaultdict
from collections.abc import Mapping

from onlooker_drivers.core.text import counted
from onlooker_drivers.reply.evidence.html import tag
from onlooker_drivers.slack.local.server.info_types import GENERAL_SPACE
from onlooker_drivers.slack.local.server.local_slack import LocalSlack
from onlooker_drivers.slack.model.journal import (
    JournalEntry,
    Json,
    MessageVersion,
    SuggestedPrompts,
    ThreadStatus,
    ThreadTitle,
    ViewVersion,
)
from onlooker_drivers.slack.render.message_html import draw_message, draw_modal, draw_prompts, draw_status

ClientPane = tuple[str, str | None]
"""A channel, and a thread in it or None for its top level."""


class ClientState:
    def __init__(self, slack: LocalSlack) -> None:
        self._slack = slack
        self.space = slack.space_info(GENERAL_SPACE)
        self.bot = slack.credentials()
        self._messages: dict[ClientPane, dict[str, MessageVersion]] = defaultdict(dict)
        self._decorations: dict[tuple[ClientPane, type], ThreadStatus | SuggestedPrompts | ThreadTitle] = {}
        self._modals: dict[str, ViewVersion] = {}
        self._home: ViewVersion | None = None

    def apply(self, entry: JournalEntry) -> None:
        match entry:
            case MessageVersion() if entry.ephemeral_to in (None, self.space.person.id):
                for pane in _panes_listing(entry):
                    self._messages[pane][entry.ts] = entry
                    if entry.deleted:
                        del self._messages[pane][entry.ts]
            case ThreadStatus() | SuggestedPrompts() | ThreadTitle():
                self._decorations[(entry.channel, entry.thread_ts), type(entry)] = entry
            case ViewVersion(kind="home") if entry.user == self.space.person.id:
                self._home = entry
            case ViewVersion() if entry.user == self.space.person.id:
                self._modals[entry.id] = entry
                if entry.closed:
                    del self._modals[entry.id]

    def rows(self, pane: ClientPane) -> list[Json]:
        _, thread = pane
        timestamps = [*([thread] if thread else []), *self._messages[pane]]
        return [self.row(pane, ts) for ts in timestamps]

    def changed_rows(self, pane: ClientPane, version: MessageVersion) -> list[Json]:
        """A reply also changes the count under its thread's first message."""
        timestamps = [version.ts] if pane in [*_panes_listing(version), (version.channel, version.ts)] else []
        if pane == (version.channel, None) and version.thread_ts:
            timestamps.append(version.thread_ts)
        return [self.row(pane, ts) for ts in timestamps]

    def row(self, pane: ClientPane, ts: str) -> Json:
        """It has no HTML once the message is gone."""
        channel, thread = pane
        version = self._messages[pane].get(ts) or self._messages[channel, None].get(ts)
        if not version:
            return {"ts": ts, "html": None}
        footer = "" if thread or version.ephemeral_to or version.thread_ts else self._thread_buttons(version)
        return {"ts": ts, "html": draw_message(version, self._names(), [self.bot.bot_user_id], footer=footer)}

    def decorations(self, pane: ClientPane) -> Json:
        """A thread's title, and what shows between its messages and its composer."""
        title, status, prompts = (
            self._decorations.get((pane, kind)) for kind in (ThreadTitle, ThreadStatus, SuggestedPrompts)
        )
        status_html = draw_status(status, self.bot.bot_name) if isinstance(status, ThreadStatus) else ""
        messages = self._messages[pane].values()
        is_busy = status_html or any(message.stream == "open" for message in messages)
        can_stop = pane[1] and is_busy and self._slack.subscribes_to("agent_session_stopped") is not False
        is_new = all(message.user == self.bot.bot_user_id for message in messages)
        parts = [
            draw_prompts(prompts) if isinstance(prompts, SuggestedPrompts) and is_new else "",
            status_html,
            tag("button", "c-button stop", "■ Stop", type="button", data_do="PressStop") if can_stop else "",
        ]
        return {"title": title.text if isinstance(title, ThreadTitle) else "", "html": "".join(parts)}

    def modal(self) -> str:
        return draw_modal([*self._modals.values()][-1], self._names()) if self._modals else ""

    def home(self) -> str:
        return draw_modal(self._home, self._names()) if self._home else ""

    def people(self) -> list[Json]:
        return [{"id": id, "name": name} for id, name in self._names().items() if id[0] in "UW"]

    def _names(self) -> Mapping[str, str]:
        return self._slack.names(GENERAL_SPACE)

    def _thread_buttons(self, version: MessageVersion) -> str:
        start = tag("button", "c-button start", "Reply in thread", type="button", data_qa="start_thread")
        if replies := len(self._messages.get((version.channel, version.ts), ())):
            count = counted(replies, "reply", "replies")
            return start + tag("button", "replies", count, type="button", data_qa="reply_bar_count")
        return start


def _panes_listing(version: MessageVersion) -> list[ClientPane]:
    """The panes that list it."""
    return [(version.channel, version.thread_ts), *([(version.channel, None)] if version.broadcast else [])]
