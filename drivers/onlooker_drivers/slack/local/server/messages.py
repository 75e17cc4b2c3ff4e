"""Every change to a message or a status passes through here, to be recorded and announced."""

import time
from dataclasses import replace
from typing import Any

from onlooker_drivers.slack.local.server.entities import SlackApp, SlackChannel, SlackUser, StoredMessage
from onlooker_drivers.slack.local.server.events import announce_change, announce_post
from onlooker_drivers.slack.local.server.state import ServerState
from onlooker_drivers.slack.model.journal import Json, MessageVersion, StreamState, ThreadStatus

STATUS_SECONDS = 120.0
SESSION_SECONDS = 3600.0


def post(
    server: ServerState,
    channel: SlackChannel,
    author: SlackUser,
    cause: str,
    *,
    ts: str = "",
    app: SlackApp | None = None,
    extras: Json | None = None,
    without_event: bool = False,
    **content: Any,
) -> StoredMessage:
    """`content` holds fields of a `MessageVersion`. `app` is for a person who posts through one."""
    version = MessageVersion(time.time(), channel.id, ts or server.new_ts(), author.id, cause=cause, **content)
    message = StoredMessage(channel, version, app or author.app, extras or {})
    store(message)
    channel.space.journal.add(version)
    if version.ephemeral_to:
        return message
    thread = channel.threads.get(version.thread_ts)
    # A reply clears the older kind of status; a session stays `processing` until it is told otherwise.
    if author is server.bot and thread and thread.status and not thread.status.session:
        clear_status(channel, version.thread_ts, cause)
    if not without_event:
        announce_post(server, message)
    return message


def store(message: StoredMessage) -> None:
    message.channel.messages[message.current.ts] = message
    for listing in _listings(message):
        listing.append(message)


def change(
    server: ServerState, message: StoredMessage, cause: str, *, without_event: bool = False, **content: Any
) -> None:
    before = message.current
    message.current = replace(before, at=time.time(), cause=cause, **content)
    message.channel.space.journal.add(message.current)
    if not without_event and not before.ephemeral_to:
        announce_change(server, message, before)


def edit(server: ServerState, message: StoredMessage, cause: str, **content: Any) -> None:
    """An edit. One that leaves blocks gets no "edited" label."""
    edited = not content.get("blocks", message.current.blocks)
    message.edited_ts = server.new_ts() if edited else ""
    change(server, message, cause, edited=edited, **content)


def delete(server: ServerState, message: StoredMessage, cause: str) -> None:
    if not message.replies:
        for listing in _listings(message):
            listing.remove(message)
    change(server, message, cause, deleted=True)


def end_stream(server: ServerState, message: StoredMessage, cause: str, state: StreamState, **content: Any) -> None:
    assert message.stream
    message.stream.expiry.cancel()
    message.stream = None
    change(server, message, cause, stream=state, **content)
    clear_status(message.channel, message.current.thread_ts, cause)


def set_status(channel: SlackChannel, status: ThreadStatus) -> None:
    thread = channel.thread(status.thread_ts)
    if thread.expiry:
        thread.expiry.cancel()
    thread.status = status if status.text else None
    channel.space.journal.add(status)
    if status.text:
        seconds = SESSION_SECONDS if status.session else STATUS_SECONDS
        thread.expiry = channel.space.after(seconds, lambda: clear_status(channel, status.thread_ts, "expiry"))


def clear_status(channel: SlackChannel, thread_ts: str | None, cause: str) -> None:
    if status := channel.thread(thread_ts).status:
        set_status(
            channel, ThreadStatus(time.time(), channel.id, thread_ts, "", cause, "active" if status.session else None)
        )


def _listings(message: StoredMessage) -> list[list[StoredMessage]]:
    channel, version = message.channel, message.current
    if version.ephemeral_to:
        return []
    if not version.thread_ts:
        return [channel.history]
    replies = channel.messages[version.thread_ts].replies
    return [replies, channel.history] if version.broadcast else [replies]
