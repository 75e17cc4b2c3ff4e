"""Reads a thread or the top of a conversation, through Slack's API, within the run's rate limit."""

import threading
import time
from dataclasses import dataclass

from onlooker_drivers.slack.live.api import ApiRateLimited, ApiRefused, ApiUnreachable, WebApi, pages
from onlooker_drivers.slack.live.rate_limit import ReadRateLimit
from onlooker_drivers.slack.model.journal import Json, MessageVersion, Reaction, SharedFile, StreamState

_PAGE_SIZE = 200
_PAUSE_AFTER_A_FAILURE = 1


class PollingCancelled(Exception):
    """The scenario ended during a wait."""


@dataclass(frozen=True)
class Poll:
    """One complete reading of a thread or of a channel's top level."""

    asked_at: float
    answered_at: float
    messages: list[Json]
    """Oldest first."""


class Poller:
    def __init__(self, api: WebApi, rate_limit: ReadRateLimit, timeout: float, stop: threading.Event) -> None:
        """Waits out rate limits and outages for up to `timeout` seconds at a time."""
        self._api = api
        self._rate_limit = rate_limit
        self._timeout = timeout
        self._stop = stop
        self.delay_reason = ""
        """Why a poll was last held up. The caller clears it."""

    def thread(self, channel: str, root: str) -> Poll:
        return self._poll("conversations.replies", channel=channel, ts=root)

    def top_level(self, channel: str, after: str) -> Poll:
        return self._poll("conversations.history", channel=channel, oldest=after or None)

    def newest(self, channel: str) -> str:
        """The ts of the latest message at the top level, by Slack's own clock."""
        page = self._call("conversations.history", channel=channel, limit=1)
        return max((str(message["ts"]) for message in page["messages"]), default="")

    def _poll(self, method: str, **arguments: object) -> Poll:
        # A thread's first message heads every page.
        messages: dict[str, Json] = {}
        asked = []
        for page in pages(self._call, method, limit=_PAGE_SIZE, **arguments):
            asked.append(page["asked_at"])
            messages |= {message["ts"]: message for message in page["messages"]}
        return Poll(asked[0], time.time(), [messages[ts] for ts in sorted(messages)])

    def _call(self, method: str, **arguments: object) -> Json:
        """Slack's answer, with the time of the attempt that succeeded added as `asked_at`."""
        give_up_at = None
        while True:
            self._wait(self._rate_limit.reserve(method))
            if self._rate_limit.blocked_for(method):
                self.delay_reason = f"Slack rate-limited {method} (429)"
                continue
            asked_at = time.time()
            give_up_at = give_up_at or asked_at + self._timeout
            try:
                return {**self._api.call_once(method, **arguments), "asked_at": asked_at}
            except ApiRateLimited as limited:
                self._rate_limit.block(method, limited.retry_after)
                if time.time() + limited.retry_after > give_up_at:
                    raise
                self.delay_reason = f"Slack rate-limited {method} (429)"
            except ApiUnreachable:
                if time.time() > give_up_at:
                    raise
                self.delay_reason = f"Slack did not answer {method}"
                self._wait(_PAUSE_AFTER_A_FAILURE)
            except ApiRefused as refused:
                if refused.error != "thread_not_found":
                    raise
                return {"messages": [], "asked_at": asked_at}

    def _wait(self, seconds: float) -> None:
        if self._stop.wait(seconds):
            raise PollingCancelled


def version_from_api(message: Json, channel: str, at: float) -> MessageVersion:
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
