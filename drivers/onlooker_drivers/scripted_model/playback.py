"""Plays a script to one request."""

import asyncio
import re
import secrets
import time
from collections.abc import Callable, Sequence

import orjson
from aiohttp import web

from onlooker_drivers.scripted_model.api_format import ApiFormat, Events, OutputBlock
from onlooker_drivers.scripted_model.cues import Cued, Take
from onlooker_drivers.scripted_model.record import CallOutcome, ModelCall, ModelMessage
from onlooker_drivers.scripted_model.script import CallTool, Die, Failure, Hold, Part, Pause, Refuse, Say, Think

_GLANCE = 0.02
_REFUSAL = "The scripted model was told to fail."
_CALL_NUMBER = re.compile(r"call_[0-9a-f]{16}n(\d+)")


class Playback:
    def __init__(self, request: web.Request, wire: ApiFormat, cued: Cued, tool_results: Sequence[ModelMessage]) -> None:
        self._request = request
        self._wire = wire
        self._cued = cued
        self._streaming = bool(wire.request.get("stream"))
        self._stream = web.StreamResponse(headers={"Content-Type": "text/event-stream", "Cache-Control": "no-cache"})
        self._take = Take(wire.id, ModelCall(wire.name, wire.messages, wire.tools, self._streaming, time.time()))
        self._length = 0
        self._tools_done = _tools_done(tool_results)
        cued.takes.append(self._take)

    async def play(self) -> web.StreamResponse:
        outcome: CallOutcome = "hung up"
        response = self._stream
        try:
            outcome, response = await self._play_parts()
        except ConnectionError:
            pass
        finally:
            self._take.note(outcome=outcome, ended=time.time(), held=False)
        return response

    async def _play_parts(self) -> tuple[CallOutcome, web.StreamResponse]:
        parts = self._cued.script.parts
        tool_places = [place for place, part in enumerate(parts) if isinstance(part, CallTool)]
        done = tool_places[: self._tools_done]
        for place in range(done[-1] + 1 if done else 0, len(parts)):
            part = parts[place]
            if self._cued.forgotten or (self._wire.calls_a_tool and not isinstance(part, CallTool)):
                break
            if isinstance(part, CallTool):
                await self._call_tool(part, tool_places.index(place) + 1)
            elif not isinstance(part, Failure):
                await self._perform(part)
            elif self._strikes(part, place) and (response := await self._fail(part)) is not None:
                return "failed", response
        return "called a tool" if self._wire.calls_a_tool else "answered", await self._finish()

    async def _perform(self, part: Part) -> None:
        match part:
            case Say(text):
                await self._write(OutputBlock("text"), text)
            case Think(text):
                await self._write(OutputBlock("reasoning"), text)
            case Pause(seconds):
                end = time.monotonic() + seconds
                await self._wait(lambda: time.monotonic() >= end)
            case Hold(name):
                await self._hold(lambda: name in self._cued.released)

    async def _call_tool(self, part: CallTool, number: int) -> None:
        if part.name in self._wire.tools:
            block = OutputBlock("tool", tool=part.name, call_id=f"call_{secrets.token_hex(8)}n{number}")
            await self._write(block, orjson.dumps(dict(part.arguments)).decode())
        else:
            self._take.note(tools_lacking=(*self._take.call.tools_lacking, part.name))

    def _strikes(self, failure: Failure, place: int) -> bool:
        self._cued.failures[place] += 1
        return failure.times is None or self._cued.failures[place] <= failure.times

    async def _fail(self, failure: Failure) -> web.StreamResponse | None:
        self._take.note(failure=failure)
        if isinstance(failure, Refuse):
            if not self._stream.prepared:
                return web.json_response(self._wire.error(failure.status, _REFUSAL), status=failure.status)
            await self._send(self._wire.fail(failure.status, _REFUSAL))
            return self._stream
        if isinstance(failure, Die):
            await self._begin()
            self._connection().close()
            return self._stream
        await self._hold(lambda: False)
        return None

    async def _write(self, block: OutputBlock, text: str) -> None:
        wire, script = self._wire, self._cued.script
        await self._begin()
        if wire.blocks and wire.blocks[-1].kind == block.kind != "tool":
            block = wire.blocks[-1]
        else:
            await self._close_block()
            wire.blocks.append(block)
            await self._send(wire.open_block(block))
        size = script.piece if self._streaming else len(text) or 1
        began = time.monotonic()
        for start in range(0, len(text), size):
            # Counted from the beginning, so that a busy machine does not stretch the answer.
            await asyncio.sleep(max(0, began + start / script.pace - time.monotonic()))
            piece = text[start : start + size]
            await self._send(wire.add(block, piece))
            block.text += piece
            if block.kind == "text" and self._streaming:
                self._note_sent(piece)

    async def _finish(self) -> web.StreamResponse:
        if not self._streaming:
            self._connection()
            self._note_sent("".join(block.text for block in self._wire.blocks if block.kind == "text"))
            return web.json_response(self._wire.whole())
        await self._begin()
        await self._close_block()
        # In one write: a client may leave as soon as it has the finish reason, and has then missed nothing.
        await self._stream.write_eof(b"".join(map(self._wire.frame, self._wire.end())) + self._wire.last_frame)
        return self._stream

    def _note_sent(self, piece: str) -> None:
        self._length += len(piece)
        self._take.pieces.append(piece)
        self._take.progress.append((time.time(), self._length))

    async def _hold(self, over: Callable[[], bool]) -> None:
        await self._begin()
        self._take.note(held=not over())
        await self._wait(over)
        self._take.note(held=False)

    async def _wait(self, over: Callable[[], bool]) -> None:
        while self._connection() and not (over() or self._cued.forgotten):
            await asyncio.sleep(_GLANCE)

    def _connection(self) -> asyncio.Transport:
        transport = self._request.transport
        if transport is None or transport.is_closing():
            raise ConnectionResetError("the bot hung up")
        return transport

    async def _begin(self) -> None:
        if self._streaming and not self._stream.prepared:
            await self._stream.prepare(self._request)
            await self._send(self._wire.begin())

    async def _close_block(self) -> None:
        if self._wire.blocks:
            await self._send(self._wire.close_block(self._wire.blocks[-1]))

    async def _send(self, events: Events) -> None:
        if self._streaming and (frames := b"".join(map(self._wire.frame, events))):
            await self._stream.write(frames)


def _tools_done(results: Sequence[ModelMessage]) -> int:
    """A bot may bring only the latest result, or rename the calls; one of the two counts is then still right."""
    numbers = [int(found[1]) for result in results if (found := _CALL_NUMBER.fullmatch(result.tool_call))]
    return max([len(results), *numbers])
