"""What a behaviour of the test bot has to work with."""

import json
import os
from dataclasses import dataclass

import aiohttp
from slack_sdk.web.async_client import AsyncWebClient

BEHAVIOURS = {}


def behaviour(function=None, *, hears=("mention",), acks=True):
    """Registers it under its name, with hyphens. `hears` lists the kinds of event that it acts on."""

    def register(function):
        function.hears, function.acks = hears, acks
        BEHAVIOURS[function.__name__.replace("_", "-")] = function
        return function

    return register(function) if function else register


def section(text):
    return {"type": "section", "text": {"type": "mrkdwn", "text": text}}


def escaped(text):
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


@dataclass
class Turn:
    client: AsyncWebClient
    kind: str
    channel: str
    thread: str | None
    user: str
    text: str
    memory: dict
    """Shared by the turns of one channel."""

    async def post(self, text=None, **fields):
        fields = {"thread_ts": self.thread, **fields}
        return (await self.client.chat_postMessage(channel=self.channel, text=text, **fields))["ts"]

    async def update(self, ts, text=None, **fields):
        await self.client.chat_update(channel=self.channel, ts=ts, text=text, **fields)

    async def edits(self, first, *later):
        ts = await self.post(first)
        for text in later:
            await self.update(ts, text)
        return ts

    async def delete(self, ts):
        await self.client.chat_delete(channel=self.channel, ts=ts)

    async def status(self, text):
        await self.client.assistant_threads_setStatus(channel_id=self.channel, thread_ts=self.thread, status=text)

    async def start_stream(self, text):
        team = (await self.client.auth_test())["team_id"]
        recipient = {"recipient_user_id": self.user, "recipient_team_id": team}
        started = await self.client.chat_startStream(
            channel=self.channel, thread_ts=self.thread, markdown_text=text, **recipient
        )
        return started["ts"]

    async def append(self, ts, text):
        await self.client.chat_appendStream(channel=self.channel, ts=ts, markdown_text=text)

    async def stop_stream(self, ts):
        await self.client.chat_stopStream(channel=self.channel, ts=ts)

    async def deltas(self):
        request = {"model": "any", "stream": True, "messages": [{"role": "user", "content": self.text}]}
        url = f"{os.environ['OPENAI_BASE_URL']}/chat/completions"
        async with aiohttp.ClientSession() as session, session.post(url, json=request) as response:
            async for line in response.content:
                if line.startswith(b"data: {"):
                    for choice in json.loads(line[6:])["choices"]:
                        yield choice["delta"]

    async def pieces(self):
        async for delta in self.deltas():
            if delta.get("content"):
                yield delta["content"]

    async def answer(self):
        return "".join([piece async for piece in self.pieces()])
