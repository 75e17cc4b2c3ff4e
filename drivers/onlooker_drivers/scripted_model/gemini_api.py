"""Gemini's generateContent and streamGenerateContent."""

import re
from collections.abc import Iterator
from typing import Any

import orjson

from onlooker_drivers.scripted_model.api_format import ChunkedFormat, Json, OutputBlock, StreamEvents
from onlooker_drivers.scripted_model.histories import gemini_faults
from onlooker_drivers.scripted_model.record import ModelMessage
from onlooker_drivers.scripted_model.structured_output import ANY_OBJECT

_STATUSES = {
    400: "INVALID_ARGUMENT",
    403: "PERMISSION_DENIED",
    404: "NOT_FOUND",
    429: "RESOURCE_EXHAUSTED",
    503: "UNAVAILABLE",
    504: "DEADLINE_EXCEEDED",
}


def _field(message: Json | None, name: str) -> Any:
    """Google's APIs take a name in camel case or with underscores."""
    given = message or {}
    return given.get(name, given.get(re.sub("[A-Z]", lambda found: f"_{found[0].lower()}", name)))


def _listed(value: Any) -> list[Any]:
    """They also take one item in place of a list."""
    return value if isinstance(value, list) else [value] if value else []


class Gemini(ChunkedFormat):
    name = "Gemini"
    id_prefix = "gemini-"
    vendor_hosts = ("googleapis.com",)

    def _read_messages(self) -> Iterator[ModelMessage]:
        if system := _field(self.request, "systemInstruction"):
            yield ModelMessage("system", _text(system))
        for content in self._contents:
            for result in _parts(content, "functionResponse"):
                yield ModelMessage("tool", orjson.dumps(result.get("response")).decode(), result.get("id") or "")
            if text := _text(content):
                yield ModelMessage("assistant" if content.get("role") == "model" else "user", text)

    def _read_tools(self) -> Iterator[tuple[str, Json]]:
        for tool in _listed(self.request.get("tools")):
            for each in _listed(_field(tool, "functionDeclarations")):
                yield each["name"], each.get("parameters") or _field(each, "parametersJsonSchema") or {}

    def _read_tool_choice(self) -> tuple[str, list[str]]:
        config = _field(_field(self.request, "toolConfig"), "functionCallingConfig")
        mode = {"ANY": "required", "NONE": "none"}.get((_field(config, "mode") or "").upper(), "auto")
        return mode, _listed(_field(config, "allowedFunctionNames"))

    @property
    def streaming(self) -> bool:
        return False

    @property
    def max_tokens(self) -> int | None:
        return self._config("maxOutputTokens") or None

    @property
    def schema(self) -> Json | None:
        if self._config("responseMimeType") != "application/json":
            return None
        return self._config("responseSchema") or self._config("responseJsonSchema") or ANY_OBJECT

    def faults(self) -> Iterator[str]:
        return gemini_faults(
            [
                (each.get("role") or "user", len(_parts(each, "functionCall")), len(_parts(each, "functionResponse")))
                for each in self._contents
            ]
        )

    @staticmethod
    def error(status: int, message: str) -> Json:
        return {"error": {"code": status, "message": message, "status": _STATUSES.get(status, "INTERNAL")}}

    def response_body(self) -> Json:
        return self._chunk(self.blocks, is_last=True)

    def end(self) -> StreamEvents:
        yield self._chunk([], is_last=True)

    @property
    def _contents(self) -> list[Json]:
        return _listed((_field(self.request, "generateContentRequest") or self.request).get("contents"))

    def _config(self, name: str) -> Any:
        return _field(_field(self.request, "generationConfig"), name)

    def _chunk(self, blocks: list[OutputBlock], *, is_last: bool = False) -> Json:
        # Thoughts are sent only on request, so clients that do not ask never have to tell them from the answer.
        shows_thoughts = _field(self._config("thinkingConfig"), "includeThoughts")
        parts = [_part(each) for each in blocks if each.kind != "reasoning" or shows_thoughts] or [{"text": ""}]
        candidate: Json = {"content": {"role": "model", "parts": parts}, "index": 0}
        if is_last:
            candidate["finishReason"] = "MAX_TOKENS" if self.truncated else "STOP"
        prompt, output = self.input_tokens, self.output_tokens
        usage = {"promptTokenCount": prompt, "candidatesTokenCount": output, "totalTokenCount": prompt + output}
        return {"candidates": [candidate], "usageMetadata": usage, "modelVersion": self.model, "responseId": self.id}


class GeminiEvents(Gemini):
    """A stream with `alt=sse`, as the SDKs ask for it."""

    @property
    def streaming(self) -> bool:
        return True

    def encode_event(self, event: Json) -> bytes:
        return b"data: %s\r\n\r\n" % orjson.dumps(event)


class GeminiArray(GeminiEvents):
    """A stream without it, which is one JSON array."""

    content_type = "application/json"
    end_marker = b"]"
    _separator = b"["

    def encode_event(self, event: Json) -> bytes:
        separator, self._separator = self._separator, b",\r\n"
        return separator + orjson.dumps(event, option=orjson.OPT_INDENT_2) + b"\n"


def _parts(content: Json, kind: str) -> list[Any]:
    return [value for part in _listed(content.get("parts")) if (value := _field(part, kind))]


def _text(content: Json) -> str:
    return "\n".join(_parts(content, "text"))


def _part(block: OutputBlock) -> Json:
    if block.kind == "tool":
        return {"functionCall": {"id": block.call_id, "name": block.tool, "args": block.arguments}}
    return {"text": block.text, **({"thought": True} if block.kind == "reasoning" else {})}
