"""Reads a thread or the top of a conversation, whole, within the run's budget."""

import threading
import time
from dataclasses import dataclass

from onlooker_drivers.slack.live.api import ApiRateLimited, ApiRefused, ApiUnreachable, WebApi
from onlooker_drivers.slack.live.rate_limit import ReadRateLimit
from onlooker_drivers.slack.model.journal import Json, MessageVersion, Reaction, SharedFile, StreamState

_PAGE = 200
_PAUSE_AFTER_A_FAILURE = 1


class Stopped(Exception):
    """The scenario ended during a wait."""


@dataclass(frozen=True)
class Poll:
    asked_at: float
    answered_at: float
    messages: list[Json]
    """Oldest first."""


class Poller:
    def __init__(self, api: WebApi, budget: ReadRateLimit, patience: float, stop: threading.Event) -> None:
        """Waits out rate limits and outages for up to `patience` seconds at a time."""
        self._api = api
        self._budget = budget
        self._patience = patience
        self._stop = stop
        self.hindrance = ""
        """Why a poll was last held up. The caller clears it."""

    def thread(self, channel: str, root: str) -> Poll:
        return self._whole("conversations.replies", channel=channel, ts=root)

    def top_level(self, channel: str, after: str) -> Poll:
        return self._whole("conversations.history", channel=channel, oldest=after or None)

    def newest(self, channel: str) -> str:
        """The ts of the latest message at the top level, by Slack's own clock."""
        _, page = self._call("conversations.history", channel=channel, limit=1)
        return max((str(message["ts"]) for message in page["messages"]), default="")

    def _whole(self, method: str, **arguments: object) -> Poll:
        # A thread's first message heads every page.
        messages: dict[str, Json] = {}
        asked, cursor = [], None
        while cursor != "":
            asked_at, page = self._call(method, limit=_PAGE, cursor=cursor, **arguments)
            asked.append(asked_at)
            messages |= {message["ts"]: message for message in page["messages"]}
            cursor = page.get("response_metadata", {}).get("next_cursor", "")
        return Poll(asked[0], time.time(), [messages[ts] for ts in sorted(messages)])

    def _call(self, method: str, **arguments: object) -> tuple[float, Json]:
        give_up_at = None
        while True:
            self._wait(self._budget.reserve(method))
            if self._budget.blocked_for(method):
                self.hindrance = f"Slack rate-limited {method} (429)"
                continue
            asked_at = time.time()
            give_up_at = give_up_at or asked_at + self._patience
            try:
                return asked_at, self._api.call_once(method, **arguments)
            except ApiRateLimited as throttled:
                self._budget.block(method, throttled.retry_after)
                if time.time() + throttled.retry_after > give_up_at:
                    raise
                self.hindrance = f"Slack rate-limited {method} (429)"
            except ApiUnreachable:
                if time.time() > give_up_at:
                    raise
                self.hindrance = f"Slack did not answer {method}"
                self._wait(_PAUSE_AFTER_A_FAILURE)
            except ApiRefused as refused:
                if refused.error != "thread_not_found":
                    raise
                return asked_at, {"messages": []}

    def _wait(self, seconds: float) -> None:
        if self._stop.wait(seconds):
            raise Stopped


def as_polled(message: Json, channel: str, at: float) -> MessageVersion:
    thread_ts = message.get("thread_ts")
    streams: dict[str | None, StreamState] = {None: "none", "in_progress": "open"}
    return MessageVersion(
        at,
        channel,
        message["ts"],
        message.get("user", ""),
        thread_ts=None if thread_ts == message["ts"] else thread_ts,
        cause="sample",
        text=message.get("text", ""),
        mrkdwn=message.get("mrkdwn", True),
        blocks=tuple(message.get("blocks") or ()),
        attachments=tuple(message.get("attachments") or ()),
        files=tuple(
            SharedFile(
                each["id"], each.get("name", ""), each.get("title", ""), each.get("size", 0), each.get("preview", "")
            )
            for each in message.get("files") or ()
        ),
        reactions=tuple(Reaction(each["name"], tuple(each.get("users", ()))) for each in message.get("reactions", ())),
        stream=streams.get(message.get("streaming_state"), "stopped"),
        edited="edited" in message,
        broadcast=message.get("subtype") == "thread_broadcast",
    )
