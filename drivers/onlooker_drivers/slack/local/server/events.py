"""The events that Slack sends when something happens."""

import time

from onlooker_drivers.slack.local.server.entities import TEAM_ID, Channel, Message, Space
from onlooker_drivers.slack.local.server.event_delivery import Envelope
from onlooker_drivers.slack.local.server.fault_injection import ArmedFault
from onlooker_drivers.slack.local.server.readback import brief, shaped
from onlooker_drivers.slack.local.server.team import APP, Team
from onlooker_drivers.slack.model.journal import Json, MessageVersion


def send_event(team: Team, space: Space, event: Json, *, echo: bool = False, again: ArmedFault | None = None) -> None:
    """Sends nothing that the app's manifest does not subscribe to."""
    name = event["type"]
    subscription = f"message.{'im' if event['channel_type'] == 'im' else 'channels'}" if name == "message" else name
    if not team.subscribes_to(subscription):
        return
    event_id = f"Ev{space.new_id('0')}"
    installation = {"team_id": TEAM_ID, "user_id": team.bot.id, "is_bot": True, "is_enterprise_install": False}
    payload = {
        "type": "event_callback",
        "token": team.delivery.verification_token,
        "team_id": TEAM_ID,
        "context_team_id": TEAM_ID,
        "api_app_id": APP.id,
        "event": {"event_ts": event.get("ts") or team.new_ts(), **event},
        "event_id": event_id,
        "event_time": int(time.time()),
        "event_context": f"4-{event_id}",
        "is_ext_shared_channel": False,
        "authorizations": [{"enterprise_id": None, **installation}],
    }
    kind = f"{name}.{event['subtype']}" if "subtype" in event else name
    parcel = Envelope(
        "events_api", payload, kind, event_id, event.get("channel"), event.get("message", event).get("ts")
    )
    if echo:
        team.delivery.echo(space, parcel)
    else:
        team.delivery.deliver(space, parcel, again)


def announce_post(team: Team, message: Message) -> None:
    channel = message.channel
    if _is_own(team, message):
        if team.delivery.has_listener:
            send_event(team, channel.space, {**brief(message, message.now), **_where(channel)}, echo=True)
        return
    if again := channel.space.faults.redelivery():
        again.calls += 1
    send_event(team, channel.space, {**shaped(message, message.now), **_where(channel)}, again=again)
    _announce_mention(team, message, again)


def announce_change(team: Team, message: Message, before: MessageVersion) -> None:
    own = _is_own(team, message)
    if own and not team.delivery.has_listener:
        return
    shape = brief if own else shaped
    event = {"type": "message", "hidden": True, "ts": team.new_ts(), "previous_message": shape(message, before)}
    if message.now.deleted:
        event |= {"subtype": "message_deleted", "deleted_ts": before.ts}
    else:
        event |= {"subtype": "message_changed", "message": shape(message, message.now)}
    send_event(team, message.channel.space, event | _where(message.channel), echo=own)
    if not own and message.now.text != before.text:
        _announce_mention(team, message)


def _announce_mention(team: Team, message: Message, again: ArmedFault | None = None) -> None:
    channel = message.channel
    body = shaped(message, message.now)
    if not channel.dm_of and f"<@{team.bot.id}" in body["text"]:
        event = {**body, "type": "app_mention", "channel": channel.id, "event_ts": message.edited_ts or body["ts"]}
        send_event(team, channel.space, event, again=again)


def _is_own(team: Team, message: Message) -> bool:
    return message.now.user == team.bot.id


def _where(channel: Channel) -> Json:
    return {"channel": channel.id, "channel_type": "im" if channel.dm_of else "channel"}
