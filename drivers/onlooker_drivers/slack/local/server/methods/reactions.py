"""reactions.*"""

import re

from onlooker_drivers.slack.local.server import messages
from onlooker_drivers.slack.local.server.calls import ApiCall, method
from onlooker_drivers.slack.local.server.encoding import WebApiError
from onlooker_drivers.slack.local.server.entities import StoredMessage
from onlooker_drivers.slack.local.server.events import send_event
from onlooker_drivers.slack.local.server.rate_limits import TIER_2, TIER_3
from onlooker_drivers.slack.local.server.readback import message_json
from onlooker_drivers.slack.model.journal import Json, Reaction

_NAME = re.compile(r"[a-z0-9_+'-]{1,100}(::skin-tone-[2-6])?")
_TS = re.compile(r"\d+\.\d+")


@method("reactions.add", TIER_3, "reactions:write")
def add(call: ApiCall) -> Json:
    return _react(call, adding=True)


@method("reactions.remove", TIER_2, "reactions:write")
def remove(call: ApiCall) -> Json:
    return _react(call, adding=False)


@method("reactions.get", TIER_3, "reactions:read", takes_json=False)
def get(call: ApiCall) -> Json:
    message = _item(call)
    return {"type": "message", "channel": message.channel.id, "message": message_json(message, message.current)}


def _item(call: ApiCall) -> StoredMessage:
    if not (ts := call.optional("timestamp")) or not call.optional("channel"):
        raise WebApiError("no_item_specified", "it needs both channel and timestamp")
    if not _TS.fullmatch(ts):
        raise WebApiError("bad_timestamp")
    return call.message("timestamp")


def _react(call: ApiCall, adding: bool) -> Json:
    message, name, user = _item(call), call.required("name"), call.token.user
    if not _NAME.fullmatch(name):
        raise WebApiError("invalid_name", f"{name!r} is not the name of an emoji")
    current = message.current
    users = {reaction.name: reaction.users for reaction in current.reactions}
    before = users.get(name, ())
    if (user.id in before) == adding:
        raise WebApiError("already_reacted" if adding else "no_reaction")
    users[name] = (*before, user.id) if adding else tuple(other for other in before if other != user.id)
    reactions = tuple(Reaction(*each) for each in users.items() if each[1])
    messages.change(call.server, message, call.method, without_event=True, reactions=reactions)
    event = {
        "type": "reaction_added" if adding else "reaction_removed",
        "user": user.id,
        "reaction": name,
        "item": {"type": "message", "channel": current.channel, "ts": current.ts},
        "item_user": current.user,
    }
    send_event(call.server, message.channel.space, event, echo=user is call.server.bot)
    return {}
