"""OpenAI's chat completions."""

import time
from collections.abc import Iterator, Sequence

import orjson

from onlooker_drivers.scripted_model.api_format import ApiFormat, Json, OutputBlock, StreamEvents, text_of
from onlooker_drivers.scripted_model.histories import chat_faults
from onlooker_drivers.scripted_model.record import ModelMessage
from onlooker_drivers.scripted_model.structured_output import ANY_OBJECT

# OpenAI itself sends no reasoning here. This field is the one that compatible servers use.
_FIELDS = {"text": "content", "reasoning": "reasoning_content"}


def openai_message(item: Json) -> ModelMessage:
    role = "system" if item["role"] == "developer" else item["role"]
    return ModelMessage(role, text_of(item.get("content")), item.get("tool_call_id") or "")


def schema_of(wanted: Json | None) -> Json | None:
    """The schema that a `response_format` demands. Chat completions nest it one level deeper than Responses."""
    if not wanted or wanted.get("type") not in ("json_object", "json_schema"):
        return None
    return wanted.get("json_schema", wanted).get("schema") or ANY_OBJECT


def json_mode_faults(wanted: Json | None, messages: Sequence[ModelMessage]) -> Iterator[str]:
    if wanted and wanted.get("type") == "json_object" and not any("json" in each.text.lower() for each in messages):
        yield "The messages must contain the word 'json' in some form, to use a format of type 'json_object'."


class OpenAIChat(ApiFormat):
    name = "OpenAI chat completions"
    id_prefix = "chatcmpl-"
    end_marker = b"data: [DONE]\n\n"
    vendor_hosts = ("api.openai.com", "openai.azure.com")

    def _read_messages(self) -> Iterator[ModelMessage]:
        return map(openai_message, self.request["messages"])

    @property
    def schema(self) -> Json | None:
        return schema_of(self.request.get("response_format"))

    def faults(self) -> Iterator[str]:
        yield from chat_faults(self.request["messages"])
        yield from json_mode_faults(self.request.get("response_format"), self.messages)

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

    def end(self) -> StreamEvents:
        yield self._chunk({}, self._finish_reason)
        if (self.request.get("stream_options") or {}).get("include_usage"):
            yield {**self._chunk({}), "choices": [], "usage": self._usage}

    @property
    def _finish_reason(self) -> str:
        # A call of a tool that the request named ends as an answer does.
        is_named = self.must_call_a_tool and bool(self._read_tool_choice()[1])
        return "length" if self.truncated else "tool_calls" if self.calls_a_tool and not is_named else "stop"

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
