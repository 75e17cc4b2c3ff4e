"""One answer, from the first status to the last word."""

import asyncio
import json
import logging
import os
from collections.abc import Awaitable, Callable

import drafts
import tools
from model import Answer
from recovery import CrashNote
from slack_api import Json, Place, post, set_status
from slack_sdk.web.async_client import AsyncWebClient
from writers import EditingWriter, StreamingWriter

INTERRUPTED = "_(interrupted)_"
STOPPED = "_(stopped)_"
FAILED = "_Sorry, something went wrong and I could not finish._"

_NATIVE = {"edit": False, "native": True}[os.environ.get("STREAM_STYLE", "edit")]
_MOST_ROUNDS = 10


class Turn:
    def __init__(self, client: AsyncWebClient, place: Place) -> None:
        self.over = asyncio.Event()
        self._client = client
        self._place = place
        self._note = CrashNote(client, place)
        self._mark = ""
        self._listening: asyncio.Task[None] | None = None

    def cut_short(self, mark: str) -> None:
        """Hangs up on the model. A call to Slack is never cancelled, as nobody would know whether it landed."""
        self._mark = self._mark or mark
        if self._listening:
            self._listening.cancel()

    async def run(self, read_conversation: Callable[[], Awaitable[list[Json]]]) -> None:
        self._note.save()
        try:
            await set_status(self._client, self._place, "processing")
            conversation = await read_conversation()
            for _ in range(_MOST_ROUNDS):
                answer = await self._stream(conversation)
                if self._mark or not await self._use_tools(answer, conversation):
                    break
        except Exception:
            logging.exception("Could not answer")
            await post(self._client, self._place, text=FAILED)
        finally:
            self._note.save(answered=True)
            await set_status(self._client, self._place, "active")
            self._note.discard()

    async def _stream(self, conversation: list[Json]) -> Answer:
        client, place, answer = self._client, self._place, Answer()
        writer = (
            StreamingWriter(client, place, self._note) if _NATIVE and place.thread else EditingWriter(client, place)
        )
        listening = self._listening = asyncio.create_task(answer.listen(conversation))
        if self._mark:
            listening.cancel()
        pause, written = 0.1, ""
        try:
            while not (await asyncio.wait([listening], timeout=pause))[0]:
                if answer.text != written:
                    written = answer.text
                    await writer.show(drafts.so_far(written), final=False)
                    # Slack sustains one update in 1.2 s, and allows a short burst.
                    pause = min(max(pause * 1.3, 0.3), 1.2) if writer.messages else pause
        finally:
            listening.cancel()
        if listening.cancelled() or listening.exception():
            if not listening.cancelled():
                logging.error("The model failed: %r", listening.exception())
            self.cut_short(FAILED)
            await writer.show([*drafts.cut_short(answer.text), drafts.Section(self._mark)], final=True)
        else:
            await writer.show(drafts.finished(answer.text), final=True)
        return answer

    async def _use_tools(self, answer: Answer, conversation: list[Json]) -> bool:
        """Whether the model has results to go on with."""
        if answer.text:
            conversation.append({"role": "assistant", "content": answer.text})
        go_on = bool(answer.tool_calls)
        for call in answer.tool_calls.values():
            result = await tools.use(self._client, self._place, call.id, call.name, json.loads(call.arguments))
            if result is None:
                go_on = False
            else:
                conversation += call.with_result(result)
        return go_on
