"""Ollama's chat and generate, which stream one line of JSON at a time."""

from collections.abc import Iterator
from datetime import UTC, datetime

import orjson

from onlooker_drivers.scripted_model.api_format import ChunkedFormat, Json, OutputBlock, StreamEvents
from onlooker_drivers.scripted_model.record import ModelMessage
from onlooker_drivers.scripted_model.structured_output import ANY_OBJECT

_NANOSECONDS_A_TOKEN = 5_000_000


class OllamaChat(ChunkedFormat):
    name = "Ollama chat"
    id_prefix = "ollama-"
    content_type = "application/x-ndjson"

    def _read_messages(self) -> Iterator[ModelMessage]:
        for message in self.request.get("messages") or ():
            yield ModelMessage(message["role"].lower(), message.get("content") or "", message.get("tool_call_id") or "")

    def _read_tool_choice(self) -> tuple[str, list[str]]:
        return "auto", []

    @property
    def streaming(self) -> bool:
        return self.request.get("stream") is not False

    @property
    def max_tokens(self) -> int | None:
        limit = (self.request.get("options") or {}).get("num_predict")
        return limit if limit and limit > 0 else None

    @property
    def schema(self) -> Json | None:
        wanted = self.request.get("format")
        return ANY_OBJECT if wanted == "json" else wanted or None

    def immediate_answer(self) -> Json | None:
        """A request with nothing to answer loads the model, as apps do when they start."""
        return None if self.messages else {**self._chunk([]), "done": True, "done_reason": "load"}

    @staticmethod
    def error(status: int, message: str) -> Json:
        return {"error": message}

    def encode_event(self, event: Json) -> bytes:
        return orjson.dumps(event) + b"\n"

    def response_body(self) -> Json:
        return self._chunk(self.blocks) | self._ending()

    def end(self) -> StreamEvents:
        yield self._chunk([]) | self._ending()

    def _chunk(self, blocks: list[OutputBlock]) -> Json:
        now = datetime.now(UTC).isoformat().replace("+00:00", "Z")
        return {"model": self.model, "created_at": now, **self._output(blocks), "done": False}

    def _output(self, blocks: list[OutputBlock]) -> Json:
        calls = [
            {"id": each.call_id, "function": {"name": each.tool, "arguments": each.arguments}}
            for each in blocks
            if each.kind == "tool"
        ]
        message = {"role": "assistant", "content": _joined(blocks, "text"), **_thinking(blocks)}
        return {"message": message | ({"tool_calls": calls} if calls else {})}

    def _ending(self) -> Json:
        reading, writing = self.input_tokens * _NANOSECONDS_A_TOKEN, self.output_tokens * _NANOSECONDS_A_TOKEN
        return {
            "done": True,
            "done_reason": "length" if self.truncated else "stop",
            "total_duration": reading + writing,
            "load_duration": 0,
            "prompt_eval_count": self.input_tokens,
            "prompt_eval_duration": reading,
            "eval_count": self.output_tokens,
            "eval_duration": writing,
        }


class OllamaGenerate(OllamaChat):
    """Its `context`, which a client sends back to go on with a conversation, holds characters here, not tokens."""

    name = "Ollama generate"

    def _read_messages(self) -> Iterator[ModelMessage]:
        if not self.request.get("prompt"):
            return
        if system := self.request.get("system"):
            yield ModelMessage("system", system)
        earlier = "".join(map(chr, self.request.get("context") or ())).split("\0")
        for index, text in enumerate(earlier[:-1]):
            yield ModelMessage("assistant" if index % 2 else "user", text)
        yield ModelMessage("user", self.request["prompt"])

    def _output(self, blocks: list[OutputBlock]) -> Json:
        return {"response": _joined(blocks, "text"), **_thinking(blocks)}

    def _ending(self) -> Json:
        turn = f"{self.request['prompt']}\0{_joined(self.blocks, 'text')}\0"
        return super()._ending() | {"context": [*(self.request.get("context") or ()), *map(ord, turn)]}


def _joined(blocks: list[OutputBlock], kind: str) -> str:
    return "".join(block.text for block in blocks if block.kind == kind)


def _thinking(blocks: list[OutputBlock]) -> Json:
    return {"thinking": text} if (text := _joined(blocks, "reasoning")) else {}
