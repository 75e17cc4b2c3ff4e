"""Calls that name a space that has closed. They succeed, as a refusal could crash a bot that other scenarios share."""

import time
from contextlib import suppress

from onlooker_drivers.core.shared_resources import LateFault
from onlooker_drivers.slack.late_writes import BotWrite, describe_late_write, is_visible_write
from onlooker_drivers.slack.local.server.content import attempted_content
from onlooker_drivers.slack.local.server.encoding import CallArguments, WebApiError
from onlooker_drivers.slack.local.server.entities import ClosedSpace, SlackUser
from onlooker_drivers.slack.local.server.readback import user_json
from onlooker_drivers.slack.local.server.state import ServerState
from onlooker_drivers.slack.model.faults import WRITES
from onlooker_drivers.slack.model.journal import Json, MessageVersion, ThreadStatus, ViewVersion

_MESSAGE_METHODS = (*WRITES, "chat.delete", "chat.postEphemeral", "files.completeUploadExternal", "response_url")
_IDLE_SESSIONS = ("active", "suspended", "closed")


def answer_late(server: ServerState, number: str, method: str, arguments: CallArguments) -> Json:
    """Returns a successful response that suits any method, and records the space's first late write."""
    fields = arguments.fields
    if (closed := server.closed[number]) and closed.key not in server.late_faults:
        write = _as_journal_entry(closed, method, arguments)
        if write and is_visible_write(write, closed.fingerprints, closed.loading_forms):
            message = describe_late_write(write, closed.closed_at)
            server.late_faults[closed.key] = LateFault(closed.key, message, write.at - closed.closed_at)
    ts = fields.get("ts") or server.new_ts()
    channel = fields.get("channel") or f"D{number}00000"
    user = user_json(SlackUser(str(fields.get("user")), "Someone"))
    return {
        "ok": True,
        "channel": {"id": channel} if method.startswith("conversations.") else channel,
        "ts": ts,
        "message_ts": ts,
        "message": {"type": "message", "ts": ts, "text": attempted_content(arguments)[0], "user": server.bot.id},
        "user": user,
        "profile": user["profile"],
        "view": {"id": f"V{number}00000"},
        **{name: [] for name in ("messages", "members", "files")},
    }


def _as_journal_entry(closed: ClosedSpace, method: str, arguments: CallArguments) -> BotWrite | None:
    """The entry that the call would have made in an open space, as far as the rule for late writes reads it."""
    at, fields = time.time(), arguments.fields
    if method.endswith(".setStatus"):
        status = str(fields.get("status") or "")
        return ThreadStatus(at, "", None, "" if status in _IDLE_SESSIONS else status, method)
    if method in ("views.open", "views.push", "views.update"):
        return ViewVersion(at, str(fields.get("view_id") or ""), "", "modal", method)
    if method not in _MESSAGE_METHODS:
        return None
    ts = str(fields.get("ts")) if method == "chat.update" else ""
    text, blocks = attempted_content(arguments)
    attachments = closed.attachments.get(ts, ())
    with suppress(WebApiError):
        if (given := arguments.objects("attachments")) is not None:
            attachments = given
    deleted = method == "chat.delete"
    return MessageVersion(at, "", ts, "", None, method, text, blocks=blocks, attachments=attachments, deleted=deleted)
