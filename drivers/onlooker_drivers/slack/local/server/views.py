"""A person's modals and Home tab."""

import secrets
import time

from onlooker_drivers.slack.local.server.blockkit import check_view
from onlooker_drivers.slack.local.server.encoding import WebApiError, dumps
from onlooker_drivers.slack.local.server.entities import TEAM_ID, OpenView, ScenarioSpace, SlackUser
from onlooker_drivers.slack.local.server.readback import with_block_defaults
from onlooker_drivers.slack.local.server.state import APP
from onlooker_drivers.slack.model.journal import Json, ViewVersion

MAX_VIEW_BYTES = 250_000
MAX_STACK = 3


def views_of(space: ScenarioSpace, user: SlackUser, kind: str) -> list[OpenView]:
    """Bottom first."""
    return [view for view in space.views.values() if view.user is user and view.body["type"] == kind]


def checked_view(body: object, kind: str) -> Json:
    check_view(body, kind)
    assert isinstance(body, dict)
    if len(dumps(body)) > MAX_VIEW_BYTES:
        raise WebApiError("view_too_large", f"the limit is {MAX_VIEW_BYTES:,} bytes")
    return body


def add_view(space: ScenarioSpace, user: SlackUser, body: Json, cause: str) -> OpenView:
    stack = views_of(space, user, body["type"])
    if len(stack) >= MAX_STACK:
        raise WebApiError("push_limit_reached", f"{MAX_STACK} modals are open already")
    view = OpenView(space.new_id("V"), user, body, below=stack[-1] if stack else None)
    space.views[view.id] = view
    return replace_view(space, view, body, cause)


def replace_view(space: ScenarioSpace, view: OpenView, body: Json, cause: str) -> OpenView:
    view.body = body
    view.hash = f"{int(time.time())}.{secrets.token_hex(4)}"
    record_view(space, view, cause)
    return view


def close_views(space: ScenarioSpace, views: list[OpenView], cause: str) -> None:
    for view in reversed(views):
        if space.views.pop(view.id, None):
            record_view(space, view, cause, closed=True)


def record_view(
    space: ScenarioSpace, view: OpenView, cause: str, errors: tuple[tuple[str, str], ...] = (), closed: bool = False
) -> None:
    body = view.body
    title, submit = (
        body[name]["text"] if body["type"] == "modal" and body.get(name) else "" for name in ("title", "submit")
    )
    blocks = tuple(body["blocks"])
    space.journal.add(
        ViewVersion(time.time(), view.id, view.user.id, body["type"], cause, title, blocks, submit, errors, closed)
    )


def view_json(view: OpenView, values: Json | None = None) -> Json:
    root = view
    while root.below:
        root = root.below
    return {
        **dict.fromkeys(("private_metadata", "callback_id", "external_id"), ""),
        **dict.fromkeys(("clear_on_close", "notify_on_close"), False),
        **view.body,
        "id": view.id,
        "team_id": TEAM_ID,
        "blocks": with_block_defaults(view.body["blocks"]),
        "state": {"values": values or {}},
        "hash": view.hash,
        "root_view_id": root.id,
        "previous_view_id": view.below.id if view.below else None,
        "app_id": APP.id,
        "app_installed_team_id": TEAM_ID,
        "bot_id": APP.bot_id,
    }
