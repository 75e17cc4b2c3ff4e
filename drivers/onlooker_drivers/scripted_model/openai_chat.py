"""OpenAI's chat completions."""

import time
from collections.abc import Iterator

import orjson

from onlooker_drivers.scripted_model.api_format import ApiFormat, Json, OutputBlock, StreamEvents, text_of
from onlooker_drivers.scripted_model.record import ModelMessage

# OpenAI itself sends no reasoning here. This field is the one that compatible servers use.
_FIELDS = {"text": "content", "reasoning": "reasoning_content"}


def openai_message(item: Json) -> ModelMessage:
    role = "system" if item["role"] == "developer" else item["role"]
    return ModelMessage(role, text_of(item.get("content")), item.get("tool_call_id") or "")


class OpenAIChat(ApiFormat):
    name = "OpenAI chat completions"
    id_prefix = "chatcmpl-"
    end_marker = b"data: [DONE]\n\n"

    def _read_messages(self) -> Iterator[ModelMessage]:
        return map(openai_message, self.request["messages"])

    def encode_event(self, event: Json) -> bytes:
        return b"data: %s\n\n" % orjson.dumps(event)

    def response_body(self) -> Json:
        message: Json = {"role": "assistant", "content": None, "refusal": None}
        for block in self.blocks:
            if block.kind == "tool":
                message.setdefault("tool_calls", []).append(_tool_call(block))
            else:
                message[_FIELDS[block.kind]] = (message.get(_FIELDS[block.kind]) or "") + block.text
        choice = {"index": 0, "message": message, "logprobs": None, "finish_reason": self._finish_reason}
        return {**self._envelope("chat.completion"), "choices": [choice], "usage": self._usage}

    def begin(self) -> StreamEvents:
        yield self._chunk({"role": "assistant", "content": ""})

    def open_block(self, block: OutputBlock) -> StreamEvents:
        if block.kind == "tool":
            yield self._tool_chunk(_tool_call(block))

    def add(self, block: OutputBlock, piece: str) -> StreamEvents:
        if block.kind == "tool":
            yield self._tool_chunk({"function": {"arguments": piece}})
        else:
            yield self._chunk({_FIELDS[block.kind]: piece})

    def close_block(self, block: OutputBlock) -> StreamEvents:
        yield from ()

    def end(self) -> StreamEvents:
        yield self._chunk({}, self._finish_reason)
        if (self.request.get("stream_options") or {}).get("include_usage"):
            yield {**self._chunk({}), "choices": [], "usage": self._usage}

    @property
    def _finish_reason(self) -> str:
        return "tool_calls" if self.calls_a_tool else "stop"

    @property
    def _usage(self) -> Json:
        prompt, completion = self.input_tokens, self.output_tokens
        return {"prompt_tokens": prompt, "completion_tokens": completion, "total_tokens": prompt + completion}

    def _envelope(self, kind: str) -> Json:
        return {"id": self.id, "object": kind, "created": int(time.time()), "model": self.model}

    def _chunk(self, delta: Json, finish_reason: str | None = None) -> Json:
        choice = {"index": 0, "delta": delta, "finish_reason": finish_reason}
        return {**self._envelope("chat.completion.chunk"), "choices": [choice]}

    def _tool_chunk(self, call: Json) -> Json:
        index = sum(block.kind == "tool" for block in self.blocks) - 1
        return self._chunk({"tool_calls": [{"index": index, **call}]})


def _tool_call(block: OutputBlock) -> Json:
    return {"id": block.call_id, "type": "function", "function": {"name": block.tool, "arguments": block.text}}
