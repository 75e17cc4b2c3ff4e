"""Keeps what watch.js reports of one page."""

import asyncio
import json
from dataclasses import replace

from onlooker_drivers.slack.live.drawn_message import DrawnMessage
from onlooker_drivers.slack.model.journal import Json, ViewVersion


class PageState:
    def __init__(self, channel: str) -> None:
        self.channel = channel
        self.thread: str | None = None
        """The ts of the thread that is open in the thread pane."""
        self.rows: dict[bool, dict[str, Json]] = {False: {}, True: {}}
        """The messages now in the page, by whether they are in the thread pane, then by ts."""
        self.changed = asyncio.Event()
        self.signed_out = asyncio.Event()
        self._drawn: list[DrawnMessage] = []
        self._views: list[ViewVersion] = []
        self._modal: ViewVersion | None = None
        self._modals_since: float | None = None
        self._last_report: Json = {}

    def receive(self, report: str) -> None:
        changes = self._last_report = json.loads(report)
        if changes["signedOut"]:
            self.signed_out.set()
        for row in changes["rows"]:
            self._record_row(changes["at"], row)
        self._record_dialog()
        self.changed.set()

    def expect_modals(self, since: float) -> None:
        """Counts dialogs from `since` on as the bot's modals. Before a click or a command, they are Slack's own."""
        self._modals_since = since
        self._record_dialog()

    def drain(self) -> tuple[list[DrawnMessage], list[ViewVersion]]:
        seen = self._drawn, self._views
        self._drawn, self._views = [], []
        return seen

    def _record_row(self, at: float, row: Json) -> None:
        ts, in_thread = row["ts"], row["inThread"]
        if "blocks" in row:
            thread = self.thread if in_thread else None
            drawn = DrawnMessage(
                at, self.channel, ts, thread, row["sender"], tuple(row["blocks"]), tuple(row["controls"])
            )
            self.rows[in_thread][ts] = {**row, "thread": thread}
        else:
            drawn = DrawnMessage(at, self.channel, ts, self.rows[in_thread].pop(ts, {}).get("thread"))
        if drawn.thread_ts != ts:
            self._drawn.append(drawn)

    def _record_dialog(self) -> None:
        at, dialog = self._last_report.get("at", 0), self._last_report.get("dialog")
        if self._modals_since is None or at < self._modals_since:
            return
        before = self._modal
        if dialog:
            errors = tuple(("", error) for error in dialog["errors"])
            identity = before.id if before else f"V{at}"
            blocks = tuple(dialog["blocks"])
            self._modal = ViewVersion(
                at, identity, "", "modal", "page", dialog["title"], blocks, dialog["submit"], errors
            )
            if not before or replace(before, at=at) != self._modal:
                self._views.append(self._modal)
        elif before:
            self._views.append(replace(before, at=at, closed=True))
            self._modal = None
