"""users.* and bots.info."""

from operator import attrgetter

from onlooker_drivers.slack.local.server.calls import ApiCall, method
from onlooker_drivers.slack.local.server.encoding import WebApiError
from onlooker_drivers.slack.local.server.entities import SlackUser
from onlooker_drivers.slack.local.server.rate_limits import TIER_2, TIER_3, TIER_4
from onlooker_drivers.slack.local.server.readback import bot_profile, user_json
from onlooker_drivers.slack.local.server.state import APP, OTHER_APP, USER_TOKEN_APP
from onlooker_drivers.slack.model.journal import Json


@method("users.info", TIER_4, "users:read", takes_json=False)
def info(call: ApiCall) -> Json:
    return {"user": _user_json(call, call.user())}


@method("users.profile.get", TIER_4, "users.profile:read", takes_json=False)
def profile(call: ApiCall) -> Json:
    return {"profile": _user_json(call, call.user() if call.optional("user") else call.token.user)["profile"]}


@method("users.list", TIER_2, "users:read", takes_json=False)
def list_users(call: ApiCall) -> Json:
    page, rest = call.page(_all_users(call), attrgetter("id"), 1000)
    return {"members": [_user_json(call, user) for user in page], **rest}


@method("users.lookupByEmail", TIER_3, "users:read.email", takes_json=False)
def lookup_by_email(call: ApiCall) -> Json:
    email = call.required("email").lower()
    for user in _all_users(call):
        if user.email == email and not user.app:
            return {"user": _user_json(call, user)}
    raise WebApiError("users_not_found")


@method("bots.info", TIER_3, "users:read", takes_json=False)
def bot_info(call: ApiCall) -> Json:
    if not (bot_id := call.optional("bot")):
        return {}
    for app, user in ((APP, call.server.bot), (USER_TOKEN_APP, call.server.bot), (OTHER_APP, call.server.other_bot)):
        if app.bot_id == bot_id:
            return {"bot": bot_profile(app, user.id)}
    raise WebApiError("bot_not_found")


def _all_users(call: ApiCall) -> list[SlackUser]:
    return [
        *call.server.bots.values(),
        *(user for space in call.server.spaces.values() for user in space.users.values()),
    ]


def _user_json(call: ApiCall, user: SlackUser) -> Json:
    return user_json(user, with_email="users:read.email" in call.scopes)
