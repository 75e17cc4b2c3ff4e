"""chat.*: posting, editing and deleting."""

from collections.abc import Iterator

from onlooker_drivers.slack.local.server import messages
from onlooker_drivers.slack.local.server.calls import ApiCall, method
from onlooker_drivers.slack.local.server.content import read_content, require_content
from onlooker_drivers.slack.local.server.encoding import WebApiError
from onlooker_drivers.slack.local.server.rate_limits import POSTING_TIER, SPECIAL_TIER, TIER_3, TIER_4
from onlooker_drivers.slack.local.server.readback import WORKSPACE_URL, message_json, untranslated_message_json
from onlooker_drivers.slack.model.journal import Json

MAX_TEXT = 40_000
MAX_UPDATE_BYTES = 4_000
SPLIT_FROM = 4_046
SPLIT_SIZE = 4_000


def read_extras(call: ApiCall) -> Json:
    """What a message keeps without showing it."""
    extras: Json = {}
    if "metadata" in call.fields and (metadata := call.structure("metadata", "invalid_metadata_format")):
        if not isinstance(metadata, dict):
            raise WebApiError("invalid_metadata_format")
        extras["metadata"] = metadata
    if username := call.optional("username"):
        extras["username"] = username
    return extras


@method("chat.postMessage", POSTING_TIER, "chat:write")
def post_message(call: ApiCall) -> Json:
    channel = call.channel(or_user=True)
    content, extras = read_content(call), read_extras(call)
    require_content(content)
    text = content.pop("text", "")
    if len(text) > MAX_TEXT:
        text = text[:MAX_TEXT]
        call.warnings.append("message_truncated")
    thread_ts = channel.root_of(call.optional("thread_ts"))
    content |= {
        "thread_ts": thread_ts,
        "mrkdwn": call.flag("mrkdwn", True),
        "broadcast": bool(thread_ts) and call.flag("reply_broadcast"),
    }
    *leading, last = [text] if content.get("blocks") or len(text) < SPLIT_FROM else _split(text)
    author = call.token.user
    bare: Json = {**content, "attachments": ()}
    for part in leading:
        messages.post(call.server, channel, author, call.method, app=call.app, text=part, **bare)
    message = messages.post(
        call.server, channel, author, call.method, app=call.app, extras=extras, text=last, **content
    )
    return {"channel": channel.id, "ts": message.current.ts, "message": message_json(message, message.current)}


def _split(text: str) -> Iterator[str]:
    """At a line's end where there is one, with no regard for code blocks."""
    while len(text) > SPLIT_SIZE:
        end = text.rfind("\n", SPLIT_SIZE // 2, SPLIT_SIZE) + 1 or SPLIT_SIZE
        yield text[:end].removesuffix("\n")
        text = text[end:]
    yield text


@method("chat.update", TIER_3, "chat:write")
def update(call: ApiCall) -> Json:
    message = call.message()
    current = message.current
    if current.user != call.token.user.id:
        raise WebApiError("cant_update_message", "only its author may edit a message")
    if message.stream:
        raise WebApiError("streaming_state_conflict", "a message cannot be edited while it streams")
    content = read_content(call)
    require_content(
        {"text": current.text, "blocks": current.blocks, "attachments": current.attachments, **content}
        if content
        else {}
    )
    if (size := len(content.get("text", "").encode(errors="surrogatepass"))) > MAX_UPDATE_BYTES:
        raise WebApiError("msg_too_long", f"{size:,} bytes of text; the limit for an edit is {MAX_UPDATE_BYTES:,}")
    message.extras |= read_extras(call)
    messages.edit(call.server, message, call.method, **content)
    body = untranslated_message_json(message, message.current)
    return {"channel": current.channel, "ts": current.ts, "text": body["text"], "message": body}


@method("chat.delete", TIER_3, "chat:write")
def delete(call: ApiCall) -> Json:
    message = call.message()
    if message.current.user != call.token.user.id:
        raise WebApiError("cant_delete_message", "only its author may delete a message")
    if message.stream:
        raise WebApiError("cant_delete_message", "a message cannot be deleted while it streams")
    messages.delete(call.server, message, call.method)
    return {"channel": message.channel.id, "ts": message.current.ts}


@method("chat.postEphemeral", TIER_4, "chat:write")
def post_ephemeral(call: ApiCall) -> Json:
    channel, user_id = call.channel(or_user=True), call.required("user")
    if user_id not in channel.space.users or (channel.dm_of and channel.dm_of.id != user_id):
        raise WebApiError("user_not_in_channel", f"{user_id!r} is not in that channel")
    content = read_content(call)
    require_content(content)
    if len(content.get("text", "")) > MAX_TEXT:
        raise WebApiError("msg_too_long", f"the limit is {MAX_TEXT:,} characters")
    content |= {"thread_ts": channel.root_of(call.optional("thread_ts")), "ephemeral_to": user_id}
    message = messages.post(call.server, channel, call.token.user, call.method, app=call.app, **content)
    return {"message_ts": message.current.ts}


@method("chat.getPermalink", SPECIAL_TIER, takes_json=False)
def get_permalink(call: ApiCall) -> Json:
    current = call.message("message_ts").current
    in_thread = f"?thread_ts={current.thread_ts}&cid={current.channel}" if current.thread_ts else ""
    path = f"archives/{current.channel}/p{current.ts.replace('.', '')}"
    return {"channel": current.channel, "permalink": f"{WORKSPACE_URL}{path}{in_thread}"}
