"""Anthropic's Messages API."""

from collections.abc import Iterator

from onlooker_drivers.scripted_model.api_format import ApiFormat, Json, OutputBlock, StreamEvents, text_of
from onlooker_drivers.scripted_model.histories import anthropic_faults
from onlooker_drivers.scripted_model.record import ModelMessage

_SIGNATURE = "scripted"
_DELTAS = {
    "text": ("text_delta", "text"),
    "reasoning": ("thinking_delta", "thinking"),
    "tool": ("input_json_delta", "partial_json"),
}
_ERRORS = {
    400: "invalid_request_error",
    401: "authentication_error",
    403: "permission_error",
    404: "not_found_error",
    413: "request_too_large",
    429: "rate_limit_error",
    529: "overloaded_error",
}


class AnthropicMessages(ApiFormat):
    name = "Anthropic Messages"
    id_prefix = "msg_"
    vendor_hosts = ("api.anthropic.com",)

    def _read_messages(self) -> Iterator[ModelMessage]:
        if system := self.request.get("system"):
            yield ModelMessage("system", text_of(system))
        for message in self.request["messages"]:
            content = message["content"]
            for part in () if isinstance(content, str) else content:
                if part["type"] == "tool_result":
                    yield ModelMessage("tool", text_of(part.get("content")), part["tool_use_id"])
            if text := text_of(content):
                yield ModelMessage(message["role"], text)

    @property
    def schema(self) -> Json | None:
        wanted = (self.request.get("output_config") or {}).get("format") or self.request.get("output_format")
        return wanted["schema"] if wanted else None

    def faults(self) -> Iterator[str]:
        if "max_tokens" not in self.request:
            yield "max_tokens: Field required"
        yield from anthropic_faults(self.request["messages"])

    @staticmethod
    def error(status: int, message: str) -> Json:
        return {"type": "error", "error": {"type": _ERRORS.get(status, "api_error"), "message": message}}

    def response_body(self) -> Json:
        return {
            "id": self.id,
            "type": "message",
            "role": "assistant",
            "model": self.model,
            "content": [_content(block) for block in self.blocks],
            **self._stop,
            "usage": {"input_tokens": self.input_tokens, "output_tokens": self.output_tokens},
        }

    def begin(self) -> StreamEvents:
        yield {"type": "message_start", "message": {**self.response_body(), "stop_reason": None}}

    def open_block(self, block: OutputBlock) -> StreamEvents:
        yield {"type": "content_block_start", "index": self.index, "content_block": _content(block)}

    def add(self, block: OutputBlock, piece: str) -> StreamEvents:
        kind, field = _DELTAS[block.kind]
        yield self._delta({"type": kind, field: piece})

    def close_block(self, block: OutputBlock) -> StreamEvents:
        if block.kind == "reasoning":
            yield self._delta({"type": "signature_delta", "signature": _SIGNATURE})
        yield {"type": "content_block_stop", "index": self.index}

    def end(self) -> StreamEvents:
        yield {"type": "message_delta", "delta": self._stop, "usage": {"output_tokens": self.output_tokens}}
        yield {"type": "message_stop"}

    @property
    def _stop(self) -> Json:
        reason = "max_tokens" if self.truncated else "tool_use" if self.calls_a_tool else "end_turn"
        return {"stop_reason": reason, "stop_sequence": None}

    def _delta(self, delta: Json) -> Json:
        return {"type": "content_block_delta", "index": self.index, "delta": delta}


def _content(block: OutputBlock) -> Json:
    if block.kind == "tool":
        return {"type": "tool_use", "id": block.call_id, "name": block.tool, "input": block.arguments}
    if block.kind == "reasoning":
        return {"type": "thinking", "thinking": block.text, "signature": _SIGNATURE if block.text else ""}
    return {"type": "text", "text": block.text}
