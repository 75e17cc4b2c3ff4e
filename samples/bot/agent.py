"""Decides what deserves an answer, and keeps one turn going for each person in each thread."""

import json
import re
from collections.abc import Awaitable, Callable
from html import escape, unescape

import tools
from model import ToolCall
from slack_api import Json, Place, call, read_thread
from slack_sdk.web.async_client import AsyncWebClient
from turns import INTERRUPTED, STOPPED, Turn

_REMEMBERED = 10_000


class Agent:
    def __init__(self, client: AsyncWebClient, bot_user: str) -> None:
        self._client = client
        self._me = bot_user
        self._mention = f"<@{bot_user}>"
        self._handled: dict[str, None] = {}
        self._turns: dict[Place, Turn] = {}

    async def hear(self, event: Json, team: str) -> None:
        """Takes both `message` and `app_mention`, which may come twice and in any order."""
        is_new_post = event.get("subtype") in (None, "file_share", "thread_broadcast") and "edited" not in event
        if not (is_new_post and "user" in event and self._is_first(f"{event['channel']} {event['ts']}")):
            return
        place = Place(event["channel"], event.get("thread_ts", event["ts"]), event["user"], team)
        if not await self._is_for_me(event, place) or await self._is_from_a_bot(event):
            return

        async def conversation() -> list[Json]:
            earlier = await self._history(place, before=event["ts"]) if "thread_ts" in event else []
            return [*earlier, self._as_model_message(event)]

        await self._take_turn(place, conversation)

    async def command(self, place: Place, text: str) -> None:
        async def conversation() -> list[Json]:
            return [self._as_model_message({"user": place.user, "text": text})]

        await Turn(self._client, place).run(conversation)

    async def respond(self, place: Place, question: Json, response: str) -> None:
        """A person has answered a tool's question: its message's `ts` and `text`, the `tool` and the `call`."""
        if not self._is_first(f"{place.channel} {question['ts']} response"):
            return
        text = f"{question['text']}\n<@{place.user}> answered: {escape(response, quote=False)}"
        blocks = [tools.section(text)]
        await call(self._client.chat_update, channel=place.channel, ts=question["ts"], text=text, blocks=blocks)
        asked = ToolCall(question["call"], question["tool"], json.dumps({"question": question["text"]}))

        async def conversation() -> list[Json]:
            return [*await self._history(place, before=question["ts"]), *asked.with_result(response)]

        await self._take_turn(place, conversation)

    def stop(self, channel: str, thread: str) -> None:
        for place, turn in self._turns.items():
            if (place.channel, place.thread) == (channel, thread):
                turn.cut_short(STOPPED)

    async def _take_turn(self, place: Place, conversation: Callable[[], Awaitable[list[Json]]]) -> None:
        previous = self._turns.get(place)
        turn = self._turns[place] = Turn(self._client, place)
        try:
            if previous:
                previous.cut_short(INTERRUPTED)
                await previous.over.wait()
            await turn.run(conversation)
        finally:
            turn.over.set()
            if self._turns[place] is turn:
                del self._turns[place]

    def _is_first(self, key: str) -> bool:
        if key in self._handled:
            return False
        self._handled[key] = None
        if len(self._handled) > _REMEMBERED:
            del self._handled[next(iter(self._handled))]
        return True

    async def _is_for_me(self, event: Json, place: Place) -> bool:
        text = event.get("text", "")
        if self._mention in text or event.get("channel_type") == "im":
            return True
        if "thread_ts" not in event or re.match(r"\s*<@", text):
            return False
        return place in self._turns or any(
            message.get("user") == self._me or self._mention in message.get("text", "")
            for message in await read_thread(self._client, place)
        )

    async def _is_from_a_bot(self, event: Json) -> bool:
        """A `bot_id` alone does not tell: a person's post made through an app carries one too."""
        return "bot_id" in event and (await call(self._client.users_info, user=event["user"]))["user"]["is_bot"]

    async def _history(self, place: Place, before: str) -> list[Json]:
        thread = await read_thread(self._client, place)
        return [self._as_model_message(message) for message in thread if message["ts"] < before and message.get("text")]

    def _as_model_message(self, message: Json) -> Json:
        text = unescape(message.get("text", "").replace(self._mention, "")).strip()
        if message.get("user") == self._me:
            return {"role": "assistant", "content": text}
        return {"role": "user", "content": f"<@{message.get('user')}>: {text}"}
