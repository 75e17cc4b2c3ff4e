"""chat.*: posting, editing and deleting."""

from collections.abc import Iterator

from onlooker_drivers.slack.local.server import messages
from onlooker_drivers.slack.local.server.calls import ApiCall, method
from onlooker_drivers.slack.local.server.content import read_content, require_content
from onlooker_drivers.slack.local.server.encoding import Refused
from onlooker_drivers.slack.local.server.rate_limits import GENEROUS, POSTING, TIER_3, TIER_4
from onlooker_drivers.slack.local.server.readback import WORKSPACE_URL, brief, shaped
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
            raise Refused("invalid_metadata_format")
        extras["metadata"] = metadata
    if username := call.optional("username"):
        extras["username"] = username
    return extras


@method("chat.postMessage", POSTING, "chat:write")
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
        messages.post(call.team, channel, author, call.method, app=call.app, text=part, **bare)
    message = messages.post(call.team, channel, author, call.method, app=call.app, extras=extras, text=last, **content)
    return {"channel": channel.id, "ts": message.now.ts, "message": shaped(message, message.now)}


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
    now = message.now
    if now.user != call.token.user.id:
        raise Refused("cant_update_message", "only its author may edit a message")
    if message.stream:
        raise Refused("streaming_state_conflict", "a message cannot be edited while it streams")
    content = read_content(call)
    require_content(
        {"text": now.text, "blocks": now.blocks, "attachments": now.attachments, **content} if content else {}
    )
    if (size := len(content.get("text", "").encode(errors="surrogatepass"))) > MAX_UPDATE_BYTES:
        raise Refused("msg_too_long", f"{size:,} bytes of text; the limit for an edit is {MAX_UPDATE_BYTES:,}")
    message.extras |= read_extras(call)
    messages.rewrite(call.team, message, call.method, **content)
    body = brief(message, message.now)
    return {"channel": now.channel, "ts": now.ts, "text": body["text"], "message": body}


@method("chat.delete", TIER_3, "chat:write")
def delete(call: ApiCall) -> Json:
    message = call.message()
    if message.now.user != call.token.user.id:
        raise Refused("cant_delete_message", "only its author may delete a message")
    if message.stream:
        raise Refused("cant_delete_message", "a message cannot be deleted while it streams")
    messages.delete(call.team, message, call.method)
    return {"channel": message.channel.id, "ts": message.now.ts}


@method("chat.postEphemeral", TIER_4, "chat:write")
def post_ephemeral(call: ApiCall) -> Json:
    channel, user_id = call.channel(or_user=True), call.required("user")
    if user_id not in channel.space.users or (channel.dm_of and channel.dm_of.id != user_id):
        raise Refused("user_not_in_channel", f"{user_id!r} is not in that channel")
    content = read_content(call)
    require_content(content)
    if len(content.get("text", "")) > MAX_TEXT:
        raise Refused("msg_too_long", f"the limit is {MAX_TEXT:,} characters")
    content |= {"thread_ts": channel.root_of(call.optional("thread_ts")), "ephemeral_to": user_id}
    message = messages.post(call.team, channel, call.token.user, call.method, app=call.app, **content)
    return {"message_ts": message.now.ts}


@method("chat.getPermalink", GENEROUS, takes_json=False)
def get_permalink(call: ApiCall) -> Json:
    now = call.message("message_ts").now
    in_thread = f"?thread_ts={now.thread_ts}&cid={now.channel}" if now.thread_ts else ""
    path = f"archives/{now.channel}/p{now.ts.replace('.', '')}"
    return {"channel": now.channel, "permalink": f"{WORKSPACE_URL}{path}{in_thread}"}
