"""What a person does with messages in a real client."""

import time
import uuid

from onlooker_drivers.core.errors import ProductFault
from onlooker_drivers.slack.local.server import messages
from onlooker_drivers.slack.local.server.entities import TEAM_ID, SlackChannel, SlackUser, StoredMessage
from onlooker_drivers.slack.local.server.events import announce_change, send_event
from onlooker_drivers.slack.local.server.state import ServerState
from onlooker_drivers.slack.markup.escaping import as_typed
from onlooker_drivers.slack.model.journal import Activity, ActivityKind, MessageVersion

_NEW_THREAD = "New Assistant Thread"


def note(
    channel: SlackChannel, kind: ActivityKind, text: str, user: str, ts: str | None = None, thread_ts: str | None = None
) -> None:
    channel.space.journal.add(Activity(time.time(), kind, text, user, channel.id, ts, thread_ts))


def post(server: ServerState, user: SlackUser, channel: SlackChannel, text: str, thread_ts: str | None) -> str:
    root = channel.root_of(thread_ts)
    if thread_ts and not root:
        raise LookupError(f"There is no message {thread_ts} in {channel.id} to reply to.")
    ts = server.new_ts()
    note(channel, "bot_posted" if user.app else "asked", text, user.id, ts, root)
    extras = {} if user.app else {"client_msg_id": str(uuid.uuid4())}
    messages.post(server, channel, user, "person", ts=ts, extras=extras, text=as_typed(text), thread_ts=root)
    return ts


def edit(server: ServerState, message: StoredMessage, text: str) -> None:
    current = message.current
    note(message.channel, "edited", text, current.user, current.ts, current.thread_ts)
    messages.edit(server, message, "person", text=as_typed(text), blocks=())


def revise(server: ServerState, message: StoredMessage) -> None:
    current = message.current
    note(message.channel, "revised", "", current.user, current.ts, current.thread_ts)
    announce_change(server, message, current)


def open_assistant_thread(server: ServerState, user: SlackUser, dm: SlackChannel) -> str:
    ts = server.new_ts()
    note(dm, "opened_assistant", "", user.id, ts, ts)
    extras = {"subtype": "assistant_app_thread", "assistant_app_thread": {"title": _NEW_THREAD}}
    # Slack credits the thread's first message to the bot. It is no answer, so the journal leaves it out.
    messages.store(
        StoredMessage(dm, MessageVersion(time.time(), dm.id, ts, server.bot.id, text=_NEW_THREAD), None, extras)
    )
    context = {"channel_id": dm.space.channel.id, "team_id": TEAM_ID, "enterprise_id": None}
    thread = {"user_id": user.id, "channel_id": dm.id, "thread_ts": ts, "context": context}
    send_event(server, dm.space, {"type": "assistant_thread_started", "assistant_thread": thread})
    return ts


def open_home(server: ServerState, user: SlackUser, dm: SlackChannel, tab: str) -> None:
    note(dm, "opened_home", tab, user.id)
    send_event(server, dm.space, {"type": "app_home_opened", "user": user.id, "channel": dm.id, "tab": tab})


def press_stop(server: ServerState, user: SlackUser, channel: SlackChannel, thread_ts: str) -> None:
    if not server.subscribes_to("agent_session_stopped"):
        raise ProductFault("There is no stop button: the app's manifest does not subscribe to agent_session_stopped.")
    root = channel.messages.get(thread_ts)
    streams = [message for message in (root, *root.replies) if message.stream] if root else []
    status = channel.thread(thread_ts).status
    if not streams and not (status and status.session):
        raise ProductFault("There is no stop button: the thread has no open stream, and its session is not processing.")
    note(channel, "stopped", "", user.id, None, thread_ts)
    for message in streams:
        messages.end_stream(server, message, "stop_button", "stopped_by_user")
    messages.clear_status(channel, thread_ts, "stop_button")
    event = {"type": "agent_session_stopped", "channel": channel.id, "user": user.id, "thread_ts": thread_ts}
    send_event(server, channel.space, {**event, "streaming_message_ts": [message.current.ts for message in streams]})
