"""auth.*, apps.* and team.*: who the caller is, and where it connects."""

from onlooker_drivers.slack.local.server.calls import ApiCall, method
from onlooker_drivers.slack.local.server.entities import DOMAIN, TEAM_ID, TEAM_NAME
from onlooker_drivers.slack.local.server.rate_limits import SPECIAL_TIER, TIER_3
from onlooker_drivers.slack.local.server.readback import WORKSPACE_URL
from onlooker_drivers.slack.model.journal import Json


@method("auth.test", SPECIAL_TIER)
def identify(call: ApiCall) -> Json:
    user = call.token.user
    identity = {"url": WORKSPACE_URL, "team": TEAM_NAME, "team_id": TEAM_ID, "user": user.handle, "user_id": user.id}
    return {**identity, "is_enterprise_install": False, **({"bot_id": user.app.bot_id} if user.app else {})}


@method("apps.connections.open", TIER_3, tokens=("app",))
def open_connection(call: ApiCall) -> Json:
    address = call.server.url.replace("http", "ws", 1)
    return {"url": f"{address}/link?ticket={call.server.delivery.sockets.ticket}&app_id={call.app.id}"}


@method("team.info", TIER_3, "team:read", takes_json=False)
def describe_team(call: ApiCall) -> Json:
    return {"team": {"id": TEAM_ID, "name": TEAM_NAME, "domain": DOMAIN, "url": WORKSPACE_URL}}
