"""OpenAI's Responses API."""

import time
from collections.abc import Iterator
from itertools import count

from onlooker_drivers.scripted_model.api_format import ApiFormat, Json, OutputBlock, StreamEvents, text_of
from onlooker_drivers.scripted_model.histories import responses_faults
from onlooker_drivers.scripted_model.openai_chat import OpenAIChat, json_mode_faults, openai_message, schema_of
from onlooker_drivers.scripted_model.record import ModelCall, ModelMessage

_ITEM_PREFIXES = {"text": "msg", "reasoning": "rs", "tool": "fc"}
_CONTENT_EVENTS = {"text": "output_text", "reasoning": "reasoning_summary_text", "tool": "function_call_arguments"}
_PART_EVENTS = {"text": "content_part", "reasoning": "reasoning_summary_part"}
_POSITION_FIELDS: dict[str, Json] = {
    "text": {"content_index": 0, "logprobs": []},
    "reasoning": {"summary_index": 0},
    "tool": {},
}


class OpenAIResponses(ApiFormat):
    name = "OpenAI Responses"
    id_prefix = "resp_"
    vendor_hosts = OpenAIChat.vendor_hosts

    def __init__(self, request: Json) -> None:
        super().__init__(request)
        self._sequence = count()
        self._earlier_calls: tuple[str, ...] = ()

    def _read_messages(self) -> Iterator[ModelMessage]:
        if instructions := self.request.get("instructions"):
            yield ModelMessage("system", instructions)
        for item in self._items:
            if item.get("type") == "function_call_output":
                yield ModelMessage("tool", text_of(item["output"]), item["call_id"])
            elif "role" in item:
                yield openai_message(item)

    @property
    def _items(self) -> list[Json]:
        items = self.request.get("input") or []
        return [{"role": "user", "content": items}] if isinstance(items, str) else items

    @property
    def schema(self) -> Json | None:
        return schema_of((self.request.get("text") or {}).get("format"))

    def follow(self, earlier: ModelCall) -> None:
        super().follow(earlier)
        self._earlier_calls = earlier.tool_calls

    def faults(self) -> Iterator[str]:
        is_stored = self.request.get("conversation") or any(
            each.get("type", "item_reference") == "item_reference" and "role" not in each for each in self._items
        )
        yield from responses_faults(self._items, None if is_stored else self._earlier_calls)
        yield from json_mode_faults((self.request.get("text") or {}).get("format"), self.messages)

    def encode_event(self, event: Json) -> bytes:
        return super().encode_event({**event, "sequence_number": next(self._sequence)})

    def fail(self, status: int, message: str) -> StreamEvents:
        error = {"code": "rate_limit_exceeded" if status == 429 else "server_error", "message": message}
        yield {"type": "error", **error, **self.error(status, message)}
        yield {"type": "response.failed", "response": {**self.response_body(), "status": "failed", "error": error}}

    def response_body(self) -> Json:
        prompt, completion = self.input_tokens, self.output_tokens
        return {
            "id": self.id,
            "object": "response",
            "created_at": int(time.time()),
            "status": "incomplete" if self.truncated else "completed",
            "error": None,
            "incomplete_details": {"reason": "max_output_tokens"} if self.truncated else None,
            "model": self.model,
            "output": [self._item(index, done=True) for index in range(len(self.blocks))],
            "parallel_tool_calls": True,
            "tool_choice": self.request.get("tool_choice") or "auto",
            "tools": self.request.get("tools") or [],
            "usage": {
                "input_tokens": prompt,
                "input_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 0},
                "output_tokens": completion,
                "output_tokens_details": {"reasoning_tokens": 0},
                "total_tokens": prompt + completion,
            },
        }

    def begin(self) -> StreamEvents:
        response = {**self.response_body(), "status": "in_progress", "usage": None}
        yield {"type": "response.created", "response": response}
        yield {"type": "response.in_progress", "response": response}

    def open_block(self, block: OutputBlock) -> StreamEvents:
        yield self._item_event("added")
        if block.kind != "tool":
            yield self._event(block, f"{_PART_EVENTS[block.kind]}.added", part=_part(block))

    def add(self, block: OutputBlock, piece: str) -> StreamEvents:
        yield self._event(block, f"{_CONTENT_EVENTS[block.kind]}.delta", delta=piece)

    def close_block(self, block: OutputBlock) -> StreamEvents:
        done = f"{_CONTENT_EVENTS[block.kind]}.done"
        if block.kind == "tool":
            yield self._event(block, done, name=block.tool, arguments=block.text)
        else:
            yield self._event(block, done, text=block.text)
            yield self._event(block, f"{_PART_EVENTS[block.kind]}.done", part=_part(block))
        yield self._item_event("done")

    def end(self) -> StreamEvents:
        response = self.response_body()
        yield {"type": f"response.{response['status']}", "response": response}

    def _item_id(self, index: int) -> str:
        return f"{_ITEM_PREFIXES[self.blocks[index].kind]}_{self.id.removeprefix(self.id_prefix)}{index}"

    def _item(self, index: int, *, done: bool) -> Json:
        block = self.blocks[index]
        item = {"id": self._item_id(index), "status": "completed" if done else "in_progress"}
        if block.kind == "tool":
            call = {"call_id": block.call_id, "name": block.tool, "arguments": block.text}
            return {**item, "type": "function_call", **call}
        parts = [_part(block)] if done else []
        if block.kind == "reasoning":
            return {**item, "type": "reasoning", "summary": parts}
        return {**item, "type": "message", "role": "assistant", "content": parts}

    def _item_event(self, suffix: str) -> Json:
        item = self._item(self.index, done=suffix == "done")
        return {"type": f"response.output_item.{suffix}", "output_index": self.index, "item": item}

    def _event(self, block: OutputBlock, kind: str, **fields: object) -> Json:
        position = {"item_id": self._item_id(self.index), "output_index": self.index, **_POSITION_FIELDS[block.kind]}
        return {"type": f"response.{kind}", **position, **fields}


def _part(block: OutputBlock) -> Json:
    if block.kind == "reasoning":
        return {"type": "summary_text", "text": block.text}
    return {"type": "output_text", "text": block.text, "annotations": [], "logprobs": []}
