"""Every change to a message or a status passes through here, to be recorded and announced."""

import time
from dataclasses import replace
from typing import Any

from onlooker_drivers.slack.local.server.entities import App, Channel, Message, User
from onlooker_drivers.slack.local.server.events import announce_change, announce_post
from onlooker_drivers.slack.local.server.team import Team
from onlooker_drivers.slack.model.journal import Json, MessageVersion, StreamState, ThreadStatus

STATUS_SECONDS = 120.0
SESSION_SECONDS = 3600.0


def post(
    team: Team,
    channel: Channel,
    author: User,
    cause: str,
    *,
    ts: str = "",
    app: App | None = None,
    extras: Json | None = None,
    quietly: bool = False,
    **content: Any,
) -> Message:
    """`content` holds fields of a `MessageVersion`. `app` is for a person who posts through one."""
    version = MessageVersion(time.time(), channel.id, ts or team.new_ts(), author.id, cause=cause, **content)
    message = Message(channel, version, app or author.app, extras or {})
    place(message)
    channel.space.journal.add(version)
    if version.ephemeral_to:
        return message
    thread = channel.threads.get(version.thread_ts)
    # A reply clears the older kind of status; a session stays `processing` until it is told otherwise.
    if author is team.bot and thread and thread.status and not thread.status.session:
        clear_status(channel, version.thread_ts, cause)
    if not quietly:
        announce_post(team, message)
    return message


def place(message: Message) -> None:
    message.channel.messages[message.now.ts] = message
    for listing in _listings(message):
        listing.append(message)


def change(team: Team, message: Message, cause: str, *, quietly: bool = False, **content: Any) -> None:
    before = message.now
    message.now = replace(before, at=time.time(), cause=cause, **content)
    message.channel.space.journal.add(message.now)
    if not quietly and not before.ephemeral_to:
        announce_change(team, message, before)


def rewrite(team: Team, message: Message, cause: str, **content: Any) -> None:
    """An edit. One that leaves blocks gets no "edited" label."""
    edited = not content.get("blocks", message.now.blocks)
    message.edited_ts = team.new_ts() if edited else ""
    change(team, message, cause, edited=edited, **content)


def delete(team: Team, message: Message, cause: str) -> None:
    if not message.replies:
        for listing in _listings(message):
            listing.remove(message)
    change(team, message, cause, deleted=True)


def end_stream(team: Team, message: Message, cause: str, state: StreamState, **content: Any) -> None:
    assert message.stream
    message.stream.expiry.cancel()
    message.stream = None
    change(team, message, cause, stream=state, **content)
    clear_status(message.channel, message.now.thread_ts, cause)


def set_status(channel: Channel, status: ThreadStatus) -> None:
    thread = channel.thread(status.thread_ts)
    if thread.expiry:
        thread.expiry.cancel()
    thread.status = status if status.text else None
    channel.space.journal.add(status)
    if status.text:
        seconds = SESSION_SECONDS if status.session else STATUS_SECONDS
        thread.expiry = channel.space.after(seconds, lambda: clear_status(channel, status.thread_ts, "expiry"))


def clear_status(channel: Channel, thread_ts: str | None, cause: str) -> None:
    if showing := channel.thread(thread_ts).status:
        set_status(
            channel, ThreadStatus(time.time(), channel.id, thread_ts, "", cause, "active" if showing.session else None)
        )


def _listings(message: Message) -> list[list[Message]]:
    channel, version = message.channel, message.now
    if version.ephemeral_to:
        return []
    if not version.thread_ts:
        return [channel.history]
    replies = channel.messages[version.thread_ts].replies
    return [replies, channel.history] if version.broadcast else [replies]
