"""Performs a person's actions in the local Slack, for scenarios and for the web client alike."""

import time
import uuid
from dataclasses import replace

from onlooker_drivers.core.errors import ProductFault
from onlooker_drivers.slack.capabilities import without_hint
from onlooker_drivers.slack.local.server import messages
from onlooker_drivers.slack.local.server.entities import TEAM_ID, ScenarioSpace, SlackChannel, SlackUser, StoredMessage
from onlooker_drivers.slack.local.server.events import announce_change, send_event
from onlooker_drivers.slack.local.server.interactions import Interactions
from onlooker_drivers.slack.local.server.state import ServerState
from onlooker_drivers.slack.markup.escaping import as_typed
from onlooker_drivers.slack.model import actions
from onlooker_drivers.slack.model.journal import MessageVersion
from onlooker_drivers.slack.model.timeline import Prompt

_NEW_THREAD = "New Assistant Thread"


def perform(server: ServerState, space: ScenarioSpace, action: actions.SlackAction) -> Prompt:
    """Changes the workspace as Slack would, and starts sending the bot its events. It does not wait for the bot.

    Raises ProductFault for what Slack's client would not offer, such as a button that is not there, and LookupError
    for an id that the space does not have.
    """
    at = time.time()
    user = space.user(action.user)
    channel = space.channel_with_id(action.channel or (user.dm if action.is_direct else space.channel.id))
    ts, thread_ts = action.ts, action.thread_ts
    interactions = Interactions(server, space, user)
    match action:
        case actions.PostMessage():
            ts = _post(server, user, channel, action.full_text(server.bot.id), thread_ts)
        case actions.PostAsOtherBot():
            thread_ts = thread_ts or ts
            ts = _post(server, server.other_bot, channel, action.full_text(server.bot.id), thread_ts)
        case actions.EditMessage():
            message, text = channel.message(ts), action.full_text(server.bot.id)
            channel.record("edited", text, user, ts, message.current.thread_ts)
            messages.edit(server, message, "person", text=as_typed(text), blocks=())
        case actions.AddPreview():
            message = channel.message(ts)
            channel.record("revised", "", user, ts, message.current.thread_ts)
            announce_change(server, message, message.current)
        case actions.RunCommand():
            interactions.run_command(action, channel)
        case actions.ClickButton():
            interactions.click(action, channel)
        case actions.ChooseOption():
            interactions.choose(action, channel)
        case actions.SubmitModal():
            interactions.submit_modal(action.values)
        case actions.CloseModal():
            interactions.close_modal()
        case actions.PressStop():
            _press_stop(server, user, channel, thread_ts or ts or "")
        case actions.OpenAssistantThread():
            ts = _open_assistant_thread(server, user, channel)
        case actions.OpenAppHome():
            space.channels[user.dm].record("opened_home", action.tab, user)
            event = {"type": "app_home_opened", "user": user.id, "channel": user.dm, "tab": action.tab}
            send_event(server, space, event)
        case _:
            raise NotImplementedError(f"The local Slack cannot perform {action!r}.")
    return replace(action, user=user.id, channel=channel.id, ts=ts, thread_ts=thread_ts).as_prompt(at)


def _post(server: ServerState, user: SlackUser, channel: SlackChannel, text: str, thread_ts: str | None) -> str:
    root = channel.root_of(thread_ts)
    if thread_ts and not root:
        raise LookupError(f"There is no message {thread_ts} in {channel.id} to reply to.")
    ts = server.new_ts()
    channel.record("bot_posted" if user.app else "asked", text, user, ts, root)
    extras = {} if user.app else {"client_msg_id": str(uuid.uuid4())}
    messages.post(server, channel, user, "person", ts=ts, extras=extras, text=as_typed(text), thread_ts=root)
    return ts


def _open_assistant_thread(server: ServerState, user: SlackUser, dm: SlackChannel) -> str:
    ts = server.new_ts()
    dm.record("opened_assistant", "", user, ts, ts)
    extras = {"subtype": "assistant_app_thread", "assistant_app_thread": {"title": _NEW_THREAD}}
    # Slack credits the thread's first message to the bot. It is no answer, so the journal leaves it out.
    first = MessageVersion(time.time(), dm.id, ts, server.bot.id, text=_NEW_THREAD)
    messages.store(StoredMessage(dm, first, None, extras))
    context = {"channel_id": dm.space.channel.id, "team_id": TEAM_ID, "enterprise_id": None}
    thread = {"user_id": user.id, "channel_id": dm.id, "thread_ts": ts, "context": context}
    send_event(server, dm.space, {"type": "assistant_thread_started", "assistant_thread": thread})
    return ts


def _press_stop(server: ServerState, user: SlackUser, channel: SlackChannel, thread_ts: str) -> None:
    if not server.subscribes_to("agent_session_stopped"):
        raise ProductFault("There is no stop button: the app's manifest does not subscribe to agent_session_stopped.")
    root = channel.messages.get(thread_ts)
    streams = [message for message in (root, *root.replies) if message.stream] if root else []
    status = channel.thread(thread_ts).status
    if not streams and not (status and status.session):
        raise ProductFault(
            "There is no stop button: the thread has no open stream, and its session is not processing.\n"
            + without_hint("stop-button")
        )
    channel.record("stopped", "", user, None, thread_ts)
    for message in streams:
        messages.end_stream(server, message, "stop_button", "stopped_by_user")
    messages.clear_status(channel, thread_ts, "stop_button")
    event = {"type": "agent_session_stopped", "channel": channel.id, "user": user.id, "thread_ts": thread_ts}
    send_event(server, channel.space, {**event, "streaming_message_ts": [message.current.ts for message in streams]})
