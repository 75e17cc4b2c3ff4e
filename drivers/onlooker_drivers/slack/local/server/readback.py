"""Messages, users and channels in the shape that Slack gives them back."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from onlooker_drivers.slack.local.server.entities import (
    DOMAIN,
    TEAM_ID,
    SlackApp,
    SlackChannel,
    SlackUser,
    StoredMessage,
)
from onlooker_drivers.slack.local.server.translation import translated
from onlooker_drivers.slack.markup.escaping import as_stored
from onlooker_drivers.slack.model.journal import Json, MessageVersion, SharedFile

WORKSPACE_URL = f"https://{DOMAIN}.slack.example/"
_TOMBSTONE = {"subtype": "tombstone", "text": "This message was deleted.", "user": "USLACKBOT", "hidden": True}
_NOT_INTERACTIVE = ("plain_text", "mrkdwn", "image")


def untranslated_message_json(message: StoredMessage, version: MessageVersion) -> Json:
    """With no text translated to blocks, which is too slow to do at every edit."""
    body = _without_content(message, version)
    body["text"] = as_stored(version.text)
    if version.blocks:
        body["blocks"] = with_block_defaults(version.blocks)
        body["text"] = body["text"] or "\n".join(b["text"] for b in version.blocks if b["type"] == "markdown")
    return body


def _without_content(message: StoredMessage, version: MessageVersion) -> Json:
    body: Json = {"type": "message", "user": version.user, "ts": version.ts, "team": TEAM_ID, **message.extras}
    if app := message.app:
        body |= {"bot_id": app.bot_id, "app_id": app.id, "bot_profile": bot_profile(app, version.user)}
    if version.attachments:
        body["attachments"] = [{"id": number, **each} for number, each in enumerate(version.attachments, 1)]
    if version.files:
        body |= {"subtype": "file_share", "files": [file_json(file) for file in version.files]}
    if version.reactions:
        body["reactions"] = [{"name": r.name, "users": r.users, "count": len(r.users)} for r in version.reactions]
    if version.edited:
        body["edited"] = {"user": version.user, "ts": message.edited_ts}
    if version.stream != "none":
        body["streaming_state"] = "in_progress" if version.stream == "open" else "completed"
    if version.thread_ts:
        body["thread_ts"] = version.thread_ts
        body["parent_user_id"] = message.channel.messages[version.thread_ts].current.user
    if version.broadcast:
        body["subtype"] = "thread_broadcast"
    return body


def message_json(message: StoredMessage, version: MessageVersion) -> Json:
    if version.deleted:
        body = {"type": "message", "ts": version.ts, **_TOMBSTONE}
    else:
        if not message.translation or message.translation[0] is not version:
            text, blocks = translated(version)
            message.translation = version, {"text": text, **({"blocks": with_block_defaults(blocks)} if blocks else {})}
        body = _without_content(message, version) | message.translation[1]
    if replies := message.replies:
        users = list(dict.fromkeys(reply.current.user for reply in replies))
        body |= {"thread_ts": version.ts, "reply_count": len(replies), "latest_reply": replies[-1].current.ts}
        body |= {"reply_users": users[:5], "reply_users_count": len(users)}
    return body


def with_block_defaults(blocks: Sequence[Json]) -> list[Json]:
    """With the ids and defaults that Slack fills in."""
    # Counted by type: one markdown block is read back as several, which must not change the id of a button after it.
    seen: Counter[str] = Counter()
    filled = []
    for block in blocks:
        seen[block["type"]] += 1
        filled.append(_completed_block(block, f"{block['type']}{seen[block['type']]}"))
    return filled


def _completed_block(block: Json, block_id: str) -> Json:
    if block["type"] in ("markdown", "rich_text", "table"):
        return {"block_id": block_id, **block}
    filled: Json = {"block_id": block_id, **_with_defaults(block)}
    elements = [filled.get("accessory"), filled.get("element")]
    if block["type"] in ("actions", "context_actions"):
        elements += filled["elements"]
    for number, element in enumerate(elements):
        if isinstance(element, dict) and element.get("type") not in _NOT_INTERACTIVE:
            element.setdefault("action_id", f"{block_id}-{number}")
    return filled


def _with_defaults(value: Any) -> Any:
    if isinstance(value, list):
        return [_with_defaults(item) for item in value]
    if not isinstance(value, dict):
        return value
    filled = {key: _with_defaults(item) for key, item in value.items() if item is not None}
    if filled.get("type") == "plain_text":
        filled.setdefault("emoji", True)
    elif filled.get("type") == "mrkdwn" and isinstance(filled.get("text"), str):
        filled["text"] = as_stored(filled["text"], link=not filled.setdefault("verbatim", False))
    return filled


def bot_profile(app: SlackApp, user_id: str) -> Json:
    names = {"id": app.bot_id, "app_id": app.id, "user_id": user_id, "name": app.name, "team_id": TEAM_ID}
    return {**names, "icons": {}, "deleted": False, "updated": 1700000000}


def file_json(file: SharedFile) -> Json:
    return {
        "id": file.id,
        "name": file.name,
        "title": file.title,
        "size": file.size,
        "filetype": file.name.rpartition(".")[2],
        "preview": file.text[:1000],
        "permalink": f"{WORKSPACE_URL}files/{file.id}",
    }


def user_json(user: SlackUser, with_email: bool = True) -> Json:
    profile = {"real_name": user.name, "display_name": user.name, "team": TEAM_ID}
    if user.app:
        profile |= {"bot_id": user.app.bot_id, "api_app_id": user.app.id}
    elif with_email:
        profile["email"] = user.email
    names = {"id": user.id, "team_id": TEAM_ID, "name": user.handle, "real_name": user.name}
    return {**names, "deleted": False, "tz": "UTC", "tz_offset": 0, "is_bot": bool(user.app), "profile": profile}


def channel_json(channel: SlackChannel) -> Json:
    body = {"id": channel.id, "created": channel.created, "is_archived": False, "context_team_id": TEAM_ID}
    if channel.dm_of:
        return {**body, "is_im": True, "is_open": True, "user": channel.dm_of.id}
    blank = {"value": "", "creator": "", "last_set": 0}
    absent = dict.fromkeys(("is_im", "is_mpim", "is_group", "is_private", "is_shared", "is_ext_shared"), False)
    names = {"name": channel.name, "name_normalized": channel.name, "topic": blank, "purpose": blank}
    return {**body, **names, **absent, "is_channel": True, "is_member": True}
