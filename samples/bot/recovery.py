"""Notes on disk of the answers under way, so that the next start can close those that a crash cut off."""

import json
import logging
import secrets
import tempfile
from dataclasses import asdict
from hashlib import sha256
from pathlib import Path

from slack_api import Place, call, post, read_thread, set_status
from slack_sdk.errors import SlackApiError
from slack_sdk.web.async_client import AsyncWebClient

RESTARTED = "_Sorry, I was restarted and could not finish._"

_FOLDER = Path(tempfile.gettempdir())


def _prefix(client: AsyncWebClient) -> str:
    return f"sample-bot-{sha256(str(client.token).encode()).hexdigest()[:16]}"


class CrashNote:
    def __init__(self, client: AsyncWebClient, place: Place) -> None:
        self._path = _FOLDER / f"{_prefix(client)}-{secrets.token_hex(8)}.json"
        self._place = place
        self._saved = ""

    def save(self, closer: str = "", *, answered: bool = False) -> None:
        """`closer` would close the code block that the stream has open."""
        note = json.dumps({"place": asdict(self._place), "closer": closer, "answered": answered})
        if note != self._saved:
            self._saved = note
            draft = self._path.with_suffix(".draft")
            draft.write_text(note)
            draft.replace(self._path)

    def discard(self) -> None:
        self._path.unlink(missing_ok=True)


async def close_abandoned_replies(client: AsyncWebClient, bot_user: str) -> None:
    for path in _FOLDER.glob(f"{_prefix(client)}-*.json"):
        note = json.loads(path.read_text())
        place = Place(**note["place"])
        try:
            for message in await read_thread(client, place):
                if message.get("user") == bot_user and message.get("streaming_state") == "in_progress":
                    closer = note["closer"] or None
                    await call(client.chat_stopStream, channel=place.channel, ts=message["ts"], markdown_text=closer)
            if not note["answered"]:
                await post(client, place, text=RESTARTED)
            await set_status(client, place, "active")
        except SlackApiError:
            logging.exception("Could not close an abandoned reply")
        path.unlink()
