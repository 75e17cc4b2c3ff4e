"""Answers one model request from a script, part by part."""

import asyncio
import re
import secrets
import time
from collections.abc import Callable, Sequence

import orjson
from aiohttp import web

from onlooker_drivers.scripted_model.api_format import CHARACTERS_A_TOKEN, ApiFormat, OutputBlock, StreamEvents
from onlooker_drivers.scripted_model.deltas import batches, deltas, split_in_a_character, split_in_markup
from onlooker_drivers.scripted_model.record import CallOutcome, ModelCall, ModelMessage
from onlooker_drivers.scripted_model.script import CallTool, CutOff, Die, Failure, Hold, Part, Pause, Refuse, Say, Think
from onlooker_drivers.scripted_model.script_registry import CallRecorder, Match
from onlooker_drivers.scripted_model.structured_output import Envelope, envelope_for, escaped

_POLL_INTERVAL = 0.02
_WRITES_A_SECOND = 20
_PAUSE_IN_A_CHARACTER = 0.01
"""So that the two halves reach the client in separate reads."""
_REFUSAL = "The scripted model was told to fail."
_CALL_NUMBER = re.compile(r"call_[0-9a-f]{16}n(\d+)")
_FINAL_TOOL = re.compile("final|answer|result|respon|output", re.IGNORECASE)


class ScriptPlayback:
    def __init__(self, request: web.Request, api: ApiFormat, match: Match) -> None:
        self._request = request
        self._api = api
        self._registered = match.registered
        self._streaming = api.streaming
        self._stream = web.StreamResponse(headers={"Content-Type": api.content_type, "Cache-Control": "no-cache"})
        self._recorder = CallRecorder(
            api.id,
            ModelCall(api.name, api.messages, tuple(api.tools), self._streaming, time.time(), guessed=match.guessed),
        )
        self._length = 0
        self._unsent = ""
        self._tools_done = _tools_done(match.tool_results)
        self._room = api.max_tokens * CHARACTERS_A_TOKEN if api.max_tokens else None
        self._envelope_opened = False
        self._answer, self._envelope = self._form_of_answer()
        self._registered.recorders.append(self._recorder)

    def _form_of_answer(self) -> tuple[OutputBlock, Envelope | None]:
        """The block that takes the answer's text, and the JSON around it if the request demands JSON or a tool call."""
        api, script = self._api, self._registered.script
        to_come = [part.name for part in script.parts if isinstance(part, CallTool)][self._tools_done :]
        if api.must_call_a_tool and api.tools and not api.tools.keys() & to_come:
            tool = next(filter(_FINAL_TOOL.search, api.tools), next(iter(api.tools)))
            schema = {"type": "object", **api.tools[tool]}
            return OutputBlock("tool", tool=tool, call_id=_call_id(0)), envelope_for(schema, script.text)
        return OutputBlock("text"), envelope_for(api.schema, script.text) if api.schema else None

    def refuse(self, status: int, reason: str) -> web.Response:
        self._recorder.update(outcome="refused", remark=reason, ended=time.time())
        return web.json_response(self._api.error(status, reason), status=status)

    async def play(self) -> web.StreamResponse:
        outcome: CallOutcome = "hung up"
        response = self._stream
        try:
            outcome, response = await self._play_parts()
        except ConnectionError:
            pass
        finally:
            self._recorder.update(outcome=outcome, ended=time.time(), held=False)
            self._recorder.update(tool_calls=tuple(block.call_id for block in self._api.blocks if block.call_id))
        return response

    async def _play_parts(self) -> tuple[CallOutcome, web.StreamResponse]:
        parts = self._registered.script.parts
        tool_indexes = [index for index, part in enumerate(parts) if isinstance(part, CallTool)]
        done = tool_indexes[: self._tools_done]
        for index in range(done[-1] + 1 if done else 0, len(parts)):
            part = parts[index]
            is_over = self._registered.forgotten or self._api.truncated
            if is_over or (self._called_a_scripted_tool and not isinstance(part, CallTool)):
                break
            if isinstance(part, CallTool):
                await self._call_tool(part, tool_indexes.index(index) + 1)
            elif not isinstance(part, Failure):
                await self._play_part(part)
            elif self._should_fail(part, index) and (response := await self._fail(part)) is not None:
                return "failed", response
        if self._called_a_scripted_tool:
            return "called a tool", await self._finish()
        if self._envelope:
            await self._say("")
            await self._write(self._answer, self._envelope.after)
        return "answered", await self._finish()

    @property
    def _called_a_scripted_tool(self) -> bool:
        return any(block.kind == "tool" and block is not self._answer for block in self._api.blocks)

    async def _say(self, text: str) -> None:
        if self._envelope and not self._envelope_opened:
            self._envelope_opened = True
            await self._write(self._answer, self._envelope.before)
        if not self._envelope:
            await self._write(self._answer if self._answer.tool else OutputBlock("text"), text, is_answer=True)
        elif self._envelope.holds_the_answer:
            await self._write(self._answer, text, is_answer=True)

    async def _play_part(self, part: Part) -> None:
        match part:
            case Say(text):
                pause = self._registered.script.pause_in_markup if self._streaming else 0
                *openings, rest = split_in_markup(text) if pause else [text]
                for opening in openings:
                    await self._say(opening)
                    await self._play_part(Pause(pause))
                await self._say(rest)
            case Think(text):
                await self._write(OutputBlock("reasoning"), text)
            case Pause(seconds):
                end = time.monotonic() + seconds
                await self._wait(lambda: time.monotonic() >= end)
            case Hold(name):
                await self._hold(lambda: name in self._registered.released)

    async def _call_tool(self, part: CallTool, number: int) -> None:
        if part.name in self._api.tools:
            block = OutputBlock("tool", tool=part.name, call_id=_call_id(number))
            await self._write(block, orjson.dumps(dict(part.arguments)).decode())
        else:
            self._recorder.update(tools_lacking=(*self._recorder.call.tools_lacking, part.name))

    def _should_fail(self, failure: Failure, index: int) -> bool:
        self._registered.failures[index] += 1
        return failure.times is None or self._registered.failures[index] <= failure.times

    async def _fail(self, failure: Failure) -> web.StreamResponse | None:
        self._recorder.update(failure=failure)
        if isinstance(failure, Refuse):
            if not self._stream.prepared:
                return web.json_response(self._api.error(failure.status, _REFUSAL), status=failure.status)
            await self._send(self._api.fail(failure.status, _REFUSAL))
            return self._stream
        if isinstance(failure, Die):
            await self._begin()
            self._connection().close()
            return self._stream
        if isinstance(failure, CutOff):
            if not self._streaming:
                self._api.truncated = True
                return await self._finish()
            await self._begin()
            await self._stream.write_eof()
            return self._stream
        await self._hold(lambda: False)
        return None

    async def _write(self, block: OutputBlock, text: str, *, is_answer: bool = False) -> None:
        """The record gets the answer's own text, without any JSON around it."""
        api, script = self._api, self._registered.script
        text = self._within_limit(text)
        encode = escaped if is_answer and self._envelope else str
        await self._begin()
        if api.blocks and (api.blocks[-1] is block or api.blocks[-1].kind == block.kind != "tool"):
            block = api.blocks[-1]
        else:
            await self._close_block()
            api.blocks.append(block)
            await self._send(api.open_block(block))
        if not self._streaming:
            block.text += encode(text)
            self._unsent += text if is_answer else ""
            return
        began, sent = time.monotonic(), 0
        for batch in batches(deltas(text, script.piece), script.pace / _WRITES_A_SECOND):
            # Counted from the beginning, so that a busy machine does not stretch the answer.
            await asyncio.sleep(max(0, began + sent / script.pace - time.monotonic()))
            await self._send(event for delta in batch for event in api.add(block, encode(delta)))
            written = "".join(batch)
            sent += len(written)
            block.text += encode(written)
            if is_answer:
                self._record_sent(written)

    def _within_limit(self, text: str) -> str:
        if self._room is None:
            return text
        if len(text) > self._room:
            self._api.truncated = True
            self._recorder.update(
                remark=f"The answer ends early, at the request's limit of {self._api.max_tokens} tokens."
            )
        text = text[: self._room]
        self._room -= len(text)
        return text

    async def _finish(self) -> web.StreamResponse:
        if not self._streaming:
            self._connection()
            self._record_sent(self._unsent)
            return web.json_response(self._api.response_body())
        await self._begin()
        await self._close_block()
        # In one write: a client may leave as soon as it has the finish reason, and has then missed nothing.
        await self._stream.write_eof(b"".join(map(self._api.encode_event, self._api.end())) + self._api.end_marker)
        return self._stream

    def _record_sent(self, piece: str) -> None:
        self._length += len(piece)
        self._recorder.pieces.append(piece)
        self._recorder.progress.append((time.time(), self._length))

    async def _hold(self, is_over: Callable[[], bool]) -> None:
        await self._begin()
        self._recorder.update(held=not is_over())
        await self._wait(is_over)
        self._recorder.update(held=False)

    async def _wait(self, is_over: Callable[[], bool]) -> None:
        while self._connection() and not (is_over() or self._registered.forgotten):
            await asyncio.sleep(_POLL_INTERVAL)

    def _connection(self) -> asyncio.Transport:
        transport = self._request.transport
        if transport is None or transport.is_closing():
            raise ConnectionResetError("the bot hung up")
        return transport

    async def _begin(self) -> None:
        if self._streaming and not self._stream.prepared:
            await self._stream.prepare(self._request)
            await self._send(self._api.begin())

    async def _close_block(self) -> None:
        if self._api.blocks:
            await self._send(self._api.close_block(self._api.blocks[-1]))

    async def _send(self, events: StreamEvents) -> None:
        if self._streaming and (data := b"".join(map(self._api.encode_event, events))):
            first, rest = split_in_a_character(data)
            await self._stream.write(first)
            if rest:
                await asyncio.sleep(_PAUSE_IN_A_CHARACTER)
                await self._stream.write(rest)


def _call_id(number: int) -> str:
    """The number is the call's place among the script's, or 0 for one that only `tool_choice` brought about."""
    return f"call_{secrets.token_hex(8)}n{number}"


def _tools_done(results: Sequence[ModelMessage]) -> int:
    """How many of the script's tool calls have been answered.

    A bot may send only the latest result, or change the call ids, so both the results and their ids are counted.
    """
    numbers = [int(found[1]) for result in results if (found := _CALL_NUMBER.fullmatch(result.tool_call))]
    return max([len(results) - numbers.count(0), *numbers])
