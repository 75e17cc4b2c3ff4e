"""Calls to a space that has closed. They succeed, as a refusal could crash a bot that other scenarios share."""

import time

from onlooker_drivers.core.shared_resources import LateFault
from onlooker_drivers.core.text import shorten
from onlooker_drivers.slack.local.server.content import attempted_content
from onlooker_drivers.slack.local.server.encoding import CallArguments
from onlooker_drivers.slack.local.server.entities import ClosedSpace, SlackUser, fingerprint
from onlooker_drivers.slack.local.server.readback import user_json
from onlooker_drivers.slack.local.server.state import ServerState
from onlooker_drivers.slack.model.faults import WRITES
from onlooker_drivers.slack.model.journal import Json

_SHOWING = (
    *WRITES,
    "chat.delete",
    "chat.postEphemeral",
    "files.completeUploadExternal",
    "response_url",
    "views.open",
    "views.push",
    "views.update",
)
_SETTLED = (None, "", "active", "suspended", "closed")


def answer_late(server: ServerState, number: str, method: str, arguments: CallArguments) -> Json:
    fields = arguments.fields
    text, blocks = attempted_content(arguments)
    watch = server.closed[number]
    if watch and watch.key not in server.late and _would_show(watch, method, fields, fingerprint(text, blocks)):
        said = next((block["text"] for block in blocks if isinstance(block.get("text"), str)), text)
        said = said or str(fields.get("status") or "")
        when = f"{time.time() - watch.closed_at:.1f} s after the scenario was judged"
        excerpt = f": {shorten(said)!r}" if said else ""
        server.late[watch.key] = LateFault(watch.key, f"The bot called {method} {when}{excerpt}.")
    ts = fields.get("ts") or server.new_ts()
    channel = fields.get("channel") or f"D{number}00000"
    user = user_json(SlackUser(str(fields.get("user")), "Someone"))
    return {
        "ok": True,
        "channel": {"id": channel} if method.startswith("conversations.") else channel,
        "ts": ts,
        "message_ts": ts,
        "message": {"type": "message", "ts": ts, "text": text, "user": server.bot.id},
        "user": user,
        "profile": user["profile"],
        "view": {"id": f"V{number}00000"},
        **{name: [] for name in ("messages", "members", "files")},
    }


def _would_show(watch: ClosedSpace, method: str, fields: Json, content: int) -> bool:
    if method == "chat.update":
        return watch.last_shown.get(str(fields.get("ts"))) != content
    return method in _SHOWING or (method.endswith(".setStatus") and fields.get("status") not in _SETTLED)
