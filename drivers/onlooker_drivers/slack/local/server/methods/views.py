"""views.*"""

import time

from onlooker_drivers.slack.local.server.calls import ApiCall, method
from onlooker_drivers.slack.local.server.encoding import WebApiError
from onlooker_drivers.slack.local.server.entities import IssuedTrigger, OpenView, ScenarioSpace, space_number
from onlooker_drivers.slack.local.server.rate_limits import TIER_4
from onlooker_drivers.slack.local.server.views import (
    add_view,
    checked_view,
    close_views,
    replace_view,
    view_json,
    views_of,
)
from onlooker_drivers.slack.model.journal import Json


@method("views.open", TIER_4, tokens=("bot",))
@method("views.push", TIER_4, tokens=("bot",))
def open_modal(call: ApiCall) -> Json:
    body = checked_view(call.structure("view"), "modal")
    space, trigger = _trigger(call)
    stack = views_of(space, trigger.user, "modal")
    # Only this space's: other scenarios run the same bot, which may well use the same id in each.
    external_id = body.get("external_id")
    if external_id and any(view.body.get("external_id") == external_id for view in space.views.values()):
        raise WebApiError("duplicate_external_id")
    if call.method == "views.open":
        close_views(space, stack, call.method)
    elif not stack:
        raise WebApiError("not_found", "no modal is open to push onto")
    trigger.used = True
    return {"view": view_json(add_view(space, trigger.user, body, call.method))}


@method("views.update", TIER_4, tokens=("bot",))
def update(call: ApiCall) -> Json:
    view_id = call.required("view_id")
    space = call.server.spaces.get(space_number(view_id))
    if not space or view_id not in space.views:
        raise WebApiError("not_found", "no such view is open")
    return _replace(call, space, space.views[view_id])


@method("views.publish", TIER_4, tokens=("bot",))
def publish(call: ApiCall) -> Json:
    user = call.user("user_id")
    if not (space := call.server.spaces.get(space_number(user.id))):
        raise WebApiError("user_not_found", "a bot has no Home tab")
    for home in views_of(space, user, "home"):
        return _replace(call, space, home)
    return {"view": view_json(add_view(space, user, checked_view(call.structure("view"), "home"), call.method))}


def _replace(call: ApiCall, space: ScenarioSpace, view: OpenView) -> Json:
    body = checked_view(call.structure("view"), view.body["type"])
    if call.optional("hash") not in (None, "", view.hash):
        raise WebApiError("hash_conflict", "the view has changed since that hash was read")
    return {"view": view_json(replace_view(space, view, body, call.method))}


def _trigger(call: ApiCall) -> tuple[ScenarioSpace, IssuedTrigger]:
    trigger_id = call.required("trigger_id")
    space = call.server.spaces.get(space_number(trigger_id))
    if not space or not (trigger := space.triggers.get(trigger_id)):
        raise WebApiError("invalid_trigger_id")
    if trigger.used:
        raise WebApiError("exchanged_trigger_id", "a trigger works once")
    if time.monotonic() > trigger.expires:
        raise WebApiError("expired_trigger_id", "a trigger lasts 3 s")
    return space, trigger
