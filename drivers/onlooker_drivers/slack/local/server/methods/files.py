"""files.*: the three steps of an upload."""

import secrets
from collections.abc import AsyncIterator
from dataclasses import replace

from aiohttp import BodyPartReader, web

from onlooker_drivers.slack.local.server import messages
from onlooker_drivers.slack.local.server.calls import ApiCall, method
from onlooker_drivers.slack.local.server.content import checked_blocks
from onlooker_drivers.slack.local.server.encoding import WebApiError, missing, too_large
from onlooker_drivers.slack.local.server.rate_limits import TIER_4
from onlooker_drivers.slack.local.server.readback import file_json
from onlooker_drivers.slack.local.server.state import ServerState
from onlooker_drivers.slack.model.journal import Json, SharedFile

MAX_UPLOAD_BYTES = 100_000_000
KEPT_BYTES = 200_000
_MAX_UNSHARED = 500


@method("files.getUploadURLExternal", TIER_4, "files:write", takes_json=False)
def get_upload_url(call: ApiCall) -> Json:
    name, length = call.required("filename"), int(call.number("length", 0))
    if not length:
        raise missing("length")
    if length > MAX_UPLOAD_BYTES:
        raise WebApiError("file_upload_size_restricted", f"the local Slack takes {MAX_UPLOAD_BYTES:,} bytes a file")
    uploads = call.server.uploads
    if len(uploads) >= _MAX_UNSHARED:
        del uploads[next(iter(uploads))]
    file_id, secret = f"F{secrets.token_hex(5).upper()}", secrets.token_hex(12)
    uploads[file_id] = SharedFile(file_id, name, name, length), secret
    return {"file_id": file_id, "upload_url": f"{call.server.url}/upload/{file_id}/{secret}"}


async def serve_upload(server: ServerState, request: web.Request) -> web.Response:
    file, secret = server.uploads.get(request.match_info["file"], (None, None))
    if not file or secret != request.match_info["secret"]:
        raise web.HTTPNotFound
    start, size = b"", 0
    async for part in _file_parts(request):
        start += part[: KEPT_BYTES - len(start)]
        size += len(part)
        if size > MAX_UPLOAD_BYTES:
            return too_large(MAX_UPLOAD_BYTES).response()
    server.uploads[file.id] = replace(file, size=size, text=start.decode(errors="replace")), None
    return web.Response(text=f"OK - {size}")


async def _file_parts(request: web.Request) -> AsyncIterator[bytes]:
    if request.content_type != "multipart/form-data":
        async for part in request.content.iter_any():
            yield part
        return
    async for field in await request.multipart():
        if isinstance(field, BodyPartReader) and (field.filename or field.name == "body"):
            while chunk := await field.read_chunk():
                yield chunk


@method("files.completeUploadExternal", TIER_4, "files:write")
def complete_upload(call: ApiCall) -> Json:
    server = call.server
    if not (wanted := call.objects("files")):
        raise missing("files")
    files = []
    for each in wanted:
        file, awaited = server.uploads.get(str(each.get("id")), (None, None))
        if not file or awaited:
            raise WebApiError("file_not_found", f"{each.get('id')!r} was not uploaded, or is complete already")
        files.append(replace(file, title=str(each.get("title") or file.name)))
    if name := next((name for name in ("channel_id", "channels") if call.optional(name)), None):
        channel = call.channel(name)
        text = call.optional("initial_comment") or ""
        content: Json = {"text": text, "blocks": () if text else checked_blocks(call) or (), "files": tuple(files)}
        thread_ts = channel.root_of(call.optional("thread_ts"))
        channel.space.journal.count_content(sum(len(file.text) for file in files))
        messages.post(server, channel, call.token.user, call.method, app=call.app, thread_ts=thread_ts, **content)
    for file in files:
        server.uploads.pop(file.id, None)
    return {"files": [file_json(file) for file in files]}
