"""chat.startStream, appendStream and stopStream."""

import time
from collections.abc import Sequence

from onlooker_drivers.slack.local.server import messages
from onlooker_drivers.slack.local.server.blockkit import MAX_BLOCKS, check_chunks
from onlooker_drivers.slack.local.server.calls import ApiCall, method
from onlooker_drivers.slack.local.server.content import MAX_MARKDOWN, checked_blocks, markdown_block
from onlooker_drivers.slack.local.server.encoding import WebApiError, missing
from onlooker_drivers.slack.local.server.entities import TEAM_ID, OpenStream, StoredMessage
from onlooker_drivers.slack.local.server.methods.assistant import session_status
from onlooker_drivers.slack.local.server.methods.chat import read_extras
from onlooker_drivers.slack.local.server.rate_limits import TIER_2, TIER_4
from onlooker_drivers.slack.local.server.readback import untranslated_message_json
from onlooker_drivers.slack.model.journal import Json, ThreadStatus

STREAM_SECONDS = 300.0


@method("chat.startStream", TIER_2, "chat:write", tokens=("bot",))
def start(call: ApiCall) -> Json:
    server, channel = call.server, call.channel()
    thread_ts = channel.root_of(call.optional("thread_ts"))
    if call.optional("thread_ts") and not thread_ts:
        raise WebApiError("invalid_thread_ts", "there is no such message to reply to")
    if not channel.dm_of:
        for name in ("recipient_team_id", "recipient_user_id"):
            if not call.optional(name):
                raise WebApiError(f"missing_{name}", f"a stream outside a DM needs {name}")
        if call.optional("recipient_team_id") != TEAM_ID:
            raise WebApiError("team_not_found")
        call.user("recipient_user_id")
    mode, chunks = _chunks(call, None)
    as_plan = call.optional("task_display_mode") == "plan"
    content: Json = {"thread_ts": thread_ts, "blocks": _extended((), chunks, as_plan), "stream": "open"}
    message = messages.post(server, channel, server.bot, call.method, extras=read_extras(call), **content)
    expiry = channel.space.after(STREAM_SECONDS, lambda: messages.end_stream(server, message, "expiry", "expired"))
    message.stream = OpenStream(message.current, expiry, as_plan, mode)
    channel.thread(thread_ts).has_session = True
    return {"channel": channel.id, "ts": message.current.ts}


@method("chat.appendStream", TIER_4, "chat:write", tokens=("bot",))
def append(call: ApiCall) -> Json:
    message, stream = _open_stream(call)
    if call.fields.get("markdown_text") is None and call.fields.get("chunks") is None:
        raise missing("markdown_text")
    mode, chunks = _chunks(call, stream.mode)
    blocks = _extended(message.current.blocks, chunks, stream.as_plan)
    stream.mode = mode
    # Each version holds all the text so far, however little this call added.
    message.channel.space.journal.count_content(_markdown_length(blocks))
    messages.change(call.server, message, call.method, without_event=True, blocks=blocks)
    return {"channel": message.channel.id, "ts": message.current.ts}


@method("chat.stopStream", TIER_2, "chat:write", tokens=("bot",))
def stop(call: ApiCall) -> Json:
    message, stream = _open_stream(call)
    _, chunks = _chunks(call, stream.mode)
    blocks = _extended(message.current.blocks, chunks, stream.as_plan) + (checked_blocks(call) or ())
    session = session_status(call.optional("session_status") or "active")
    message.extras |= read_extras(call)
    messages.end_stream(call.server, message, call.method, "stopped", blocks=blocks)
    current = message.current
    if session == "processing":
        status = ThreadStatus(time.time(), current.channel, current.thread_ts, session, call.method, session)
        messages.set_status(message.channel, status)
    return {"channel": current.channel, "ts": current.ts, "message": untranslated_message_json(message, current)}


def _open_stream(call: ApiCall) -> tuple[StoredMessage, OpenStream]:
    message = call.message()
    if message.current.user != call.token.user.id:
        raise WebApiError("message_not_owned_by_app")
    if message.stream:
        return message, message.stream
    state = message.current.stream
    if state == "stopped_by_user" and call.method == "chat.appendStream":
        raise WebApiError("stopped_by_user", "the person pressed stop")
    detail = "the message is not a stream" if state == "none" else f"the stream was {state.replace('_', ' ')}"
    raise WebApiError("message_not_in_streaming_state", detail)


def _chunks(call: ApiCall, mode_so_far: str | None) -> tuple[str | None, Sequence[Json]]:
    text, chunks = call.optional("markdown_text"), call.objects("chunks", "invalid_chunks")
    if text and chunks:
        raise WebApiError("cannot_provide_both_markdown_text_and_chunks")
    if not text and not chunks:
        return mode_so_far, ()
    mode = "chunks" if chunks else "markdown_text"
    if mode_so_far not in (None, mode):
        raise WebApiError("streaming_mode_mismatch", f"the stream began with {mode_so_far}, and this call sent {mode}")
    if chunks:
        check_chunks(chunks)
    return mode, chunks or [{"type": "markdown_text", "text": text}]


def _extended(so_far: Sequence[Json], chunks: Sequence[Json], as_plan: bool) -> tuple[Json, ...]:
    blocks = list(so_far)
    for chunk in chunks:
        match chunk["type"]:
            case "markdown_text" if chunk["text"]:
                before = blocks.pop()["text"] if blocks and blocks[-1]["type"] == "markdown" else ""
                blocks.append(markdown_block(before + chunk["text"]))
            case "blocks":
                blocks += chunk["blocks"]
            case "plan_update":
                _change_plan(blocks, title=chunk["title"])
            case "task_update" if as_plan:
                tasks = next((list(block.get("tasks") or ()) for block in blocks if block["type"] == "plan"), [])
                _change_task(tasks, chunk)
                _change_plan(blocks, tasks=tasks)
            case "task_update":
                _change_task(blocks, chunk)
        if len(blocks) > MAX_BLOCKS:
            raise WebApiError("msg_blocks_too_many", f"a message holds {MAX_BLOCKS} blocks")
        if (length := _markdown_length(blocks)) > MAX_MARKDOWN:
            raise WebApiError(
                "msg_too_long", f"the stream would hold {length:,} characters; the limit is {MAX_MARKDOWN:,}"
            )
    return tuple(blocks)


def _markdown_length(blocks: Sequence[Json]) -> int:
    return sum(len(block["text"]) for block in blocks if block["type"] == "markdown")


def _change_plan(blocks: list[Json], **fields: object) -> None:
    _merge(blocks, "type", {"type": "plan", **fields}, {"title": "Plan", "tasks": []})


def _change_task(cards: list[Json], chunk: Json) -> None:
    card = {"type": "task_card", "block_id": f"task-{chunk['id']}", "task_id": chunk["id"]}
    card |= {name: chunk[name] for name in ("title", "status", "sources") if chunk.get(name)}
    for name in ("details", "output"):
        if chunk.get(name):
            section = {"type": "rich_text_section", "elements": [{"type": "text", "text": chunk[name]}]}
            card[name] = {"type": "rich_text", "elements": [section]}
    _merge(cards, "task_id", card, {})


def _merge(blocks: list[Json], key: str, fields: Json, defaults: Json) -> None:
    """Replaces the block that has the same value for `key`, or adds one. Earlier versions keep the old block."""
    for index, block in enumerate(blocks):
        if block.get(key) == fields[key]:
            blocks[index] = block | fields
            return
    blocks.append(defaults | fields)
