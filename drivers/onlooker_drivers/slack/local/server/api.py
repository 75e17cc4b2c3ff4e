"""Handles each Web API call: checks its token, scope, space, faults and rate limit, then runs the method."""

import asyncio
import time

from aiohttp import web

from onlooker_drivers.core.text import shorten
from onlooker_drivers.slack.local.server import methods  # noqa: F401 (fills METHODS)
from onlooker_drivers.slack.local.server.calls import METHODS, ApiCall, ApiMethod
from onlooker_drivers.slack.local.server.content import attempted_content
from onlooker_drivers.slack.local.server.encoding import (
    FORM_CONTENT_TYPES,
    CallArguments,
    WebApiError,
    json_response,
    rate_limited,
    read_body,
)
from onlooker_drivers.slack.local.server.entities import IssuedToken, ScenarioSpace, space_number
from onlooker_drivers.slack.local.server.fault_injection import ArmedFault
from onlooker_drivers.slack.local.server.info_types import GENERAL_SPACE
from onlooker_drivers.slack.local.server.late_calls import answer_late
from onlooker_drivers.slack.local.server.messages import end_stream
from onlooker_drivers.slack.local.server.state import ServerState
from onlooker_drivers.slack.model.faults import (
    WRITES,
    ClosedMessage,
    DroppedSocket,
    ExpiredStream,
    FailedCall,
    RateLimit,
    SlowCall,
)
from onlooker_drivers.slack.model.journal import Json, RefusedCall

_ID_FIELDS = ("channel", "channel_id", "channels", "trigger_id", "view_id", "user", "user_id", "users")
_CONNECTION_METHODS = ("auth.test", "apps.connections.open")


async def serve_call(server: ServerState, request: web.Request) -> web.Response:
    # SLACK_API_URL ends in a slash, and a bot may add its own.
    name = request.path.removeprefix("/api/").lstrip("/")
    fields: Json = dict(request.query) if request.query_string else {}
    fields.pop("token", None)
    space = None
    try:
        body = await read_body(request)
        number = _space_number_in(server, body) or _space_number_in(server, fields)
        space = server.spaces.get(number)
        method, is_json = METHODS.get(name), bool(body) and request.content_type not in FORM_CONTENT_TYPES
        if not (method and is_json and not method.takes_json):
            fields |= body
        if not method:
            raise WebApiError("unknown_method", "the local Slack does not have this method", extra={"req_method": name})
        in_body = None if is_json or method.tokens == ("app",) else body.get("token")
        call = ApiCall(server, name, _token(server, method, request.headers.get("Authorization"), in_body), fields)
        if method.scopes:
            call.require_scope(*method.scopes)
        if space:
            space.called_at = time.monotonic()
            space.journal.count_content(request.content_length or 0)
            if space.faults.armed:
                await _apply_faults(call, space)
        if number in server.closed:
            return json_response(answer_late(server, number, name, call))
        if space:
            _apply_rate_limit(call, method, space)
        if is_json and not request.charset:
            call.warnings.append("missing_charset")
        result = {"ok": True, **method.handle(call)}
    except WebApiError as refused:
        record_refusal(server, space, name, CallArguments(fields), refused)
        return refused.response()
    if call.warnings:
        result["warning"] = ",".join(call.warnings)
        result.setdefault("response_metadata", {})["warnings"] = call.warnings
    return json_response(result, headers={"x-oauth-scopes": ",".join(call.scopes)})


def record_refusal(
    server: ServerState, space: ScenarioSpace | None, method: str, arguments: CallArguments, refused: WebApiError
) -> None:
    def field(*names: str) -> str | None:
        return next((value for name in names if isinstance(value := arguments.fields.get(name), str)), None)

    channel_id, ts = field("channel", "channel_id"), field("ts", "timestamp")
    channel = server.find_channel(channel_id or "")
    target = channel.messages.get(ts or "") if channel else None
    thread_ts = field("thread_ts") or (target.current.thread_ts if target else None)
    text, blocks = attempted_content(arguments) if space else ("", ())
    refusal = RefusedCall(
        time.time(),
        shorten(method),
        refused.error,
        shorten(refused.detail, 1000),
        channel_id,
        ts,
        thread_ts,
        text,
        blocks,
        refused.injected,
        refused.retry_after,
    )
    if space:
        space.journal.add(refusal)
    if not space or refused.error == "unknown_method":
        server.add_unattributed_refusal(refusal)
    if method in _CONNECTION_METHODS:
        server.delivery.problem = f"Its call to {method} was refused with {refused.error}: {refused.detail}."


def drop_sockets(server: ServerState, space: ScenarioSpace, armed: ArmedFault) -> None:
    if server.delivery.sockets.open and isinstance(armed.fault, DroppedSocket):
        space.faults.fired(armed)
        server.delivery.sockets.drop(armed.fault.warned)


def _space_number_in(server: ServerState, fields: Json) -> str:
    """The number of the space that a call is about, or nothing. Other names are replaced by ids."""
    if external_id := fields.get("external_id"):
        views = (view for space in server.spaces.values() for view in space.views.values())
        fields["view_id"] = max((view.id for view in views if view.body.get("external_id") == external_id), default="?")
    for name in _ID_FIELDS:
        value = fields.get(name)
        if not isinstance(value, str):
            continue
        if name == "channel" and not value[:1].isupper():
            value = fields[name] = server.id_of_channel_named(value) or value
        if (number := space_number(value)) in server.spaces or number in server.closed:
            return number
    return ""


def _token(server: ServerState, method: ApiMethod, header: str | None, in_body: str | None) -> IssuedToken:
    secret = header.rpartition(" ")[2] if header else in_body
    if not secret:
        raise WebApiError("not_authed", "it carried no token")
    if not (token := server.tokens.get(secret)):
        raise WebApiError("invalid_auth", "its token is not one that the local Slack gave out")
    if token.kind not in method.tokens:
        raise WebApiError(
            "not_allowed_token_type", f"it takes the {method.tokens[0]} token, not the {token.kind} token"
        )
    return token


def _apply_rate_limit(call: ApiCall, method: ApiMethod, space: ScenarioSpace) -> None:
    if space.journal.full:
        raise rate_limited(60)
    server = call.server
    # Where scenarios have spaces of their own, all of them share the general one, and none may use up its budget.
    shared = space.key == GENERAL_SPACE and len(server.spaces) + len(server.closed) > 1
    if server.rate_limits and not shared:
        channel = str(call.fields.get("channel")) if method.tier.per_channel else ""
        space.rate_limiter.spend(method.tier, call.method, channel)


async def _apply_faults(call: ApiCall, space: ScenarioSpace) -> None:
    if call.token.kind == "user" and call.method in WRITES:
        return
    faults = space.faults
    faults.refuse_if_blocked(call.method)
    for armed in faults.due(call.method):
        match fault := armed.fault:
            case RateLimit():
                faults.fired(armed)
                faults.block(call.method, fault.retry_after)
                raise rate_limited(fault.retry_after, injected=True)
            case FailedCall():
                faults.fired(armed)
                raise WebApiError(fault.error, status=fault.http_status, injected=True)
            case SlowCall():
                faults.fired(armed)
                space.calls_in_flight += 1
                await asyncio.sleep(fault.seconds)
                space.calls_in_flight -= 1
                if space.closed:
                    return
            case ClosedMessage() if call.method == "chat.update":
                faults.fired(armed)
                raise WebApiError("edit_window_closed", "the message can no longer be edited", injected=True)
            case ExpiredStream() if (message := call.message()).stream:
                faults.fired(armed)
                end_stream(call.server, message, "expiry", "expired")
                raise WebApiError("message_not_in_streaming_state", "the stream has expired", injected=True)
            case DroppedSocket():
                drop_sockets(call.server, space, armed)
