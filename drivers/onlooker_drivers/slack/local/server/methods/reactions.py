"""reactions.*"""

import re

from onlooker_drivers.slack.local.server import messages
from onlooker_drivers.slack.local.server.calls import ApiCall, method
from onlooker_drivers.slack.local.server.encoding import Refused
from onlooker_drivers.slack.local.server.entities import Message
from onlooker_drivers.slack.local.server.events import send_event
from onlooker_drivers.slack.local.server.rate_limits import TIER_2, TIER_3
from onlooker_drivers.slack.local.server.readback import shaped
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
    return {"type": "message", "channel": message.channel.id, "message": shaped(message, message.now)}


def _item(call: ApiCall) -> Message:
    if not (ts := call.optional("timestamp")) or not call.optional("channel"):
        raise Refused("no_item_specified", "it needs both channel and timestamp")
    if not _TS.fullmatch(ts):
        raise Refused("bad_timestamp")
    return call.message("timestamp")


def _react(call: ApiCall, adding: bool) -> Json:
    message, name, user = _item(call), call.required("name"), call.token.user
    if not _NAME.fullmatch(name):
        raise Refused("invalid_name", f"{name!r} is not the name of an emoji")
    now = message.now
    users = {reaction.name: reaction.users for reaction in now.reactions}
    before = users.get(name, ())
    if (user.id in before) == adding:
        raise Refused("already_reacted" if adding else "no_reaction")
    users[name] = (*before, user.id) if adding else tuple(other for other in before if other != user.id)
    reactions = tuple(Reaction(*each) for each in users.items() if each[1])
    messages.change(call.team, message, call.method, quietly=True, reactions=reactions)
    event = {
        "type": "reaction_added" if adding else "reaction_removed",
        "user": user.id,
        "reaction": name,
        "item": {"type": "message", "channel": now.channel, "ts": now.ts},
        "item_user": now.user,
    }
    send_event(call.team, message.channel.space, event, echo=user is call.team.bot)
    return {}
