"""Messages that answer a command or a click: through its `response_url`, or in its acknowledgement."""

import time

from aiohttp import web

from onlooker_drivers.slack.local.server import messages
from onlooker_drivers.slack.local.server.api import record_refusal
from onlooker_drivers.slack.local.server.content import read_content, require_content
from onlooker_drivers.slack.local.server.encoding import CallArguments, WebApiError, json_response, read_body
from onlooker_drivers.slack.local.server.entities import ResponseUrl, space_number
from onlooker_drivers.slack.local.server.late_calls import answer_late
from onlooker_drivers.slack.local.server.state import ServerState

MAX_USES = 5
_METHOD = "response_url"


async def serve_response(server: ServerState, request: web.Request) -> web.Response:
    secret = request.match_info["secret"]
    number = space_number(secret)
    arguments = CallArguments({})
    try:
        arguments.fields = await read_body(request)
        if number in server.closed:
            answer_late(server, number, _METHOD, arguments)
            return json_response({"ok": True})
        space = server.spaces.get(number)
        if not space or not (address := space.response_urls.get(secret)):
            raise WebApiError("invalid_token", "no such response_url was given out", status=404)
        arguments.fields["channel"] = address.channel.id
        if time.monotonic() > address.expires:
            raise WebApiError("expired_url", "a response_url lasts 30 minutes", status=404)
        if address.uses >= MAX_USES:
            raise WebApiError("used_url", f"a response_url works {MAX_USES} times", status=404)
        space.journal.count_content(request.content_length or 0)
        respond(server, address, arguments, _METHOD)
        address.uses += 1
    except WebApiError as refused:
        record_refusal(server, server.spaces.get(number), _METHOD, arguments, refused)
        refused.status = max(refused.status, 400)
        return refused.response()
    return json_response({"ok": True})


def respond(server: ServerState, address: ResponseUrl, arguments: CallArguments, cause: str) -> None:
    source = address.source if address.source and not address.source.current.deleted else None
    if source and source.stream and (arguments.flag("delete_original") or arguments.flag("replace_original")):
        raise WebApiError("streaming_state_conflict", "a message cannot be changed while it streams")
    content = read_content(arguments)
    if arguments.flag("delete_original"):
        if source:
            messages.delete(server, source, cause)
        if not any(content.values()):
            return
        source = None
    require_content(content)
    # After a click, Slack replaces the message unless it is told not to.
    if source and not source.stream and arguments.flag("replace_original", address.from_click):
        messages.change(server, source, cause, **{"text": "", "blocks": (), "attachments": (), **content})
        return
    channel = address.channel
    public = arguments.optional("response_type") == "in_channel"
    content |= {
        "thread_ts": channel.root_of(arguments.optional("thread_ts")),
        "ephemeral_to": None if public else address.user.id,
        "mrkdwn": arguments.flag("mrkdwn", True),
    }
    message = messages.post(server, channel, server.bot, cause, **content)
    if not address.from_click and cause == _METHOD:
        address.source = message
