"""The events that Slack sends when something happens."""

import time

from onlooker_drivers.slack.local.server.entities import TEAM_ID, ScenarioSpace, SlackChannel, StoredMessage
from onlooker_drivers.slack.local.server.event_delivery import Envelope
from onlooker_drivers.slack.local.server.fault_injection import ArmedFault
from onlooker_drivers.slack.local.server.readback import message_json, untranslated_message_json
from onlooker_drivers.slack.local.server.state import APP, ServerState
from onlooker_drivers.slack.model.journal import Json, MessageVersion


def send_event(
    server: ServerState, space: ScenarioSpace, event: Json, *, echo: bool = False, redelivery: ArmedFault | None = None
) -> None:
    """Sends nothing that the app's manifest does not subscribe to."""
    name = event["type"]
    subscription = f"message.{'im' if event['channel_type'] == 'im' else 'channels'}" if name == "message" else name
    if not server.subscribes_to(subscription):
        return
    event_id = f"Ev{space.new_id('0')}"
    installation = {"team_id": TEAM_ID, "user_id": server.bot.id, "is_bot": True, "is_enterprise_install": False}
    payload = {
        "type": "event_callback",
        "token": server.delivery.verification_token,
        "team_id": TEAM_ID,
        "context_team_id": TEAM_ID,
        "api_app_id": APP.id,
        "event": {"event_ts": event.get("ts") or server.new_ts(), **event},
        "event_id": event_id,
        "event_time": int(time.time()),
        "event_context": f"4-{event_id}",
        "is_ext_shared_channel": False,
        "authorizations": [{"enterprise_id": None, **installation}],
    }
    kind = f"{name}.{event['subtype']}" if "subtype" in event else name
    envelope = Envelope(
        "events_api", payload, kind, event_id, event.get("channel"), event.get("message", event).get("ts")
    )
    if echo:
        server.delivery.echo_event(space, envelope)
    else:
        server.delivery.deliver_event(space, envelope, redelivery)


def announce_post(server: ServerState, message: StoredMessage) -> None:
    channel = message.channel
    if _is_own(server, message):
        if server.delivery.has_listener:
            send_event(
                server,
                channel.space,
                {**untranslated_message_json(message, message.current), **_channel_fields(channel)},
                echo=True,
            )
        return
    if redelivery := channel.space.faults.redelivery():
        redelivery.calls += 1
    send_event(
        server,
        channel.space,
        {**message_json(message, message.current), **_channel_fields(channel)},
        redelivery=redelivery,
    )
    _announce_mention(server, message, redelivery)


def announce_change(server: ServerState, message: StoredMessage, before: MessageVersion) -> None:
    own = _is_own(server, message)
    if own and not server.delivery.has_listener:
        return
    as_json = untranslated_message_json if own else message_json
    event = {"type": "message", "hidden": True, "ts": server.new_ts(), "previous_message": as_json(message, before)}
    if message.current.deleted:
        event |= {"subtype": "message_deleted", "deleted_ts": before.ts}
    else:
        event |= {"subtype": "message_changed", "message": as_json(message, message.current)}
    send_event(server, message.channel.space, event | _channel_fields(message.channel), echo=own)
    if not own and message.current.text != before.text:
        _announce_mention(server, message)


def _announce_mention(server: ServerState, message: StoredMessage, redelivery: ArmedFault | None = None) -> None:
    channel = message.channel
    body = message_json(message, message.current)
    if not channel.dm_of and f"<@{server.bot.id}" in body["text"]:
        event = {**body, "type": "app_mention", "channel": channel.id, "event_ts": message.edited_ts or body["ts"]}
        send_event(server, channel.space, event, redelivery=redelivery)


def _is_own(server: ServerState, message: StoredMessage) -> bool:
    return message.current.user == server.bot.id


def _channel_fields(channel: SlackChannel) -> Json:
    return {"channel": channel.id, "channel_type": "im" if channel.dm_of else "channel"}
