"""conversations.*: channels, and the messages in them."""

from collections.abc import Iterable
from operator import attrgetter

from onlooker_drivers.slack.local.server.calls import ApiCall, method
from onlooker_drivers.slack.local.server.encoding import WebApiError
from onlooker_drivers.slack.local.server.entities import SlackChannel, StoredMessage
from onlooker_drivers.slack.local.server.rate_limits import TIER_2, TIER_3, TIER_4
from onlooker_drivers.slack.local.server.readback import channel_json, message_json
from onlooker_drivers.slack.model.journal import Json

_KINDS = {"public_channel": "channels", "private_channel": "groups", "mpim": "mpim", "im": "im"}


@method("conversations.history", TIER_3, takes_json=False)
def history(call: ApiCall) -> Json:
    channel = _channel(call, "history")
    page, rest = call.page(_in_range(call, reversed(channel.history)), attrgetter("current.ts"), 100, 999)
    return {**_listing(call, page, rest), "pin_count": 0}


@method("conversations.replies", TIER_3, takes_json=False)
def replies(call: ApiCall) -> Json:
    named = _channel(call, "history").messages.get(call.required("ts"))
    if not named or named.current.ephemeral_to or (named.current.deleted and not named.replies):
        raise WebApiError("thread_not_found", "there is no such message in that channel")
    page, rest = call.page(_in_range(call, named.replies), attrgetter("current.ts"), 1000)
    # The first message heads every page, whatever the range.
    return _listing(call, [named, *page], rest)


@method("conversations.info", TIER_3, takes_json=False)
def info(call: ApiCall) -> Json:
    return {"channel": channel_json(_channel(call, "read"))}


@method("conversations.members", TIER_4, takes_json=False)
def members(call: ApiCall) -> Json:
    channel = _channel(call, "read")
    ids = [call.server.bot.id, channel.dm_of.id] if channel.dm_of else [*call.server.bots, *channel.space.users]
    page, rest = call.page(ids, str, 100)
    return {"members": page, **rest}


@method("users.conversations", TIER_3, takes_json=False)
@method("conversations.list", TIER_2, takes_json=False)
def list_channels(call: ApiCall) -> Json:
    kinds = [kind.strip() for kind in (call.optional("types") or "public_channel").split(",")]
    for kind in kinds:
        if kind not in _KINDS:
            raise WebApiError("invalid_types", f"{kind!r} is none of {', '.join(_KINDS)}")
        call.require_scope(f"{_KINDS[kind]}:read")
    every = (channel for space in call.server.spaces.values() for channel in space.channels.values())
    found = [each for each in every if call.can_see(each) and ("im" if each.dm_of else "public_channel") in kinds]
    page, rest = call.page(sorted(found, key=attrgetter("id")), attrgetter("id"), 100, 999)
    return {"channels": [channel_json(channel) for channel in page], **rest}


@method("conversations.open", TIER_3, "im:write")
def open_dm(call: ApiCall) -> Json:
    users = call.fields.get("users")
    if isinstance(users, list):
        users = call.fields["users"] = ",".join(map(str, users))
    if not users and not call.optional("channel"):
        raise WebApiError("users_list_not_supplied")
    if "," in str(users):
        raise WebApiError("too_many_users", "the local Slack has no group DMs")
    if users:
        call.user("users")
    channel = call.channel("users" if users else "channel", or_user=True)
    if not channel.dm_of:
        raise WebApiError("method_not_supported_for_channel_type")
    body = channel_json(channel) if call.flag("return_im") else {"id": channel.id}
    return {"no_op": True, "already_open": True, "channel": body}


@method("conversations.join", TIER_3, "channels:join")
def join(call: ApiCall) -> Json:
    channel = call.channel()
    if channel.dm_of:
        raise WebApiError("method_not_supported_for_channel_type")
    call.warnings.append("already_in_channel")
    return {"channel": channel_json(channel)}


def _channel(call: ApiCall, right: str) -> SlackChannel:
    channel = call.channel()
    call.require_scope(f"{'im' if channel.dm_of else 'channels'}:{right}")
    return channel


def _in_range(call: ApiCall, messages: Iterable[StoredMessage]) -> list[StoredMessage]:
    oldest = call.number("oldest", 0, "invalid_ts_oldest")
    latest = call.number("latest", 0, "invalid_ts_latest") or float("inf")
    if call.flag("inclusive"):
        return [message for message in messages if oldest <= float(message.current.ts) <= latest]
    return [message for message in messages if oldest < float(message.current.ts) < latest]


def _listing(call: ApiCall, page: list[StoredMessage], rest: Json) -> Json:
    hidden = not call.server.streams_readable
    bodies = [message_json(each, each.stream.first if hidden and each.stream else each.current) for each in page]
    if not call.flag("include_all_metadata"):
        for body in bodies:
            if "metadata" in body:
                body["metadata"] = {"event_type": body["metadata"].get("event_type")}
    return {"messages": bodies, "has_more": bool(rest["response_metadata"]["next_cursor"]), **rest}
