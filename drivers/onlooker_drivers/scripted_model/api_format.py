"""What the model APIs have in common: a conversation comes in, and blocks of output go out."""

import secrets
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from math import ceil
from typing import Any, ClassVar, Literal

import orjson

from onlooker_drivers.scripted_model.record import ModelCall, ModelMessage

Json = dict[str, Any]
StreamEvents = Iterator[Json]

CHARACTERS_A_TOKEN = 4


@dataclass
class OutputBlock:
    kind: Literal["text", "reasoning", "tool"]
    text: str = ""
    """For a tool, its arguments as JSON."""
    tool: str = ""
    call_id: str = ""

    @property
    def arguments(self) -> object:
        """A tool's arguments. There are none until all of their JSON has been written."""
        with suppress(ValueError):
            return orjson.loads(self.text)
        return {}


def text_of(content: str | list[Json] | None) -> str:
    """The text of a message's content. Every API takes either a string or a list of parts, of which some are text."""
    if isinstance(content, str):
        return content
    return "\n".join(part["text"] for part in content or () if "text" in part)


def estimate_tokens(text: str) -> int:
    return ceil(len(text) / CHARACTERS_A_TOKEN)


class ApiFormat(ABC):
    """Parses one request and formats its answer for one API. Stream events describe the last of `blocks`."""

    name: ClassVar[str]
    id_prefix: ClassVar[str]
    end_marker: ClassVar[bytes] = b""
    content_type: ClassVar[str] = "text/event-stream"
    vendor_hosts: ClassVar[tuple[str, ...]] = ()
    """The endings of the hosts at which `faults` are known to be refused."""

    def __init__(self, request: Json) -> None:
        self.request = request
        self.id = self.id_prefix + secrets.token_hex(12)
        self.model = request.get("model", "scripted")
        self.blocks: list[OutputBlock] = []
        self.messages = tuple(self._read_messages())
        self.truncated = False
        """Whether the answer has reached `max_tokens`."""
        choice, allowed = self._read_tool_choice()
        self.must_call_a_tool = choice == "required"
        self.tools = {
            name: schema for name, schema in self._read_tools() if choice != "none" and name in (allowed or [name])
        }
        """The tools that it may call, each with the schema of its arguments."""

    def _read_tools(self) -> Iterator[tuple[str, Json]]:
        for tool in self.request.get("tools") or ():
            # Chat completions nest the name; built-in tools have only a type.
            function = tool.get("function", tool)
            yield function.get("name") or tool["type"], function.get("parameters") or function.get("input_schema") or {}

    def _read_tool_choice(self) -> tuple[str, list[str]]:
        """auto, none or required; and the only tools that are allowed, if any are named."""
        choice = self.request.get("tool_choice") or "auto"
        if isinstance(choice, str):
            return {"any": "required"}.get(choice, choice), []
        if choice["type"] == "allowed_tools":
            allowed = choice.get("allowed_tools", choice)
            return allowed["mode"], [
                each.get("function", each).get("name") or each["type"] for each in allowed["tools"]
            ]
        if name := choice.get("function", choice).get("name"):
            return "required", [name]
        return {"any": "required", "none": "none"}.get(choice["type"], "auto"), []

    @property
    def streaming(self) -> bool:
        return bool(self.request.get("stream"))

    @property
    def max_tokens(self) -> int | None:
        limits = (self.request.get(name) for name in ("max_completion_tokens", "max_output_tokens", "max_tokens"))
        return next((int(limit) for limit in limits if limit and limit > 0), None)

    @property
    @abstractmethod
    def schema(self) -> Json | None:
        """The JSON schema that the answer has to fit, if the request demands JSON."""

    def faults(self) -> Iterator[str]:
        """Each reason for which the vendor would refuse the request."""
        yield from ()

    def follow(self, earlier: ModelCall) -> None:
        """Puts an earlier call's conversation before this one's, for `previous_response_id`."""
        self.messages = (*earlier.messages, ModelMessage("assistant", earlier.sent), *self.messages)

    def immediate_answer(self) -> Json | None:
        """The answer to a request that asks the model nothing."""
        return None

    @property
    def index(self) -> int:
        return len(self.blocks) - 1

    @property
    def calls_a_tool(self) -> bool:
        return any(block.kind == "tool" for block in self.blocks)

    @cached_property
    def input_tokens(self) -> int:
        return sum(estimate_tokens(message.text) for message in self.messages)

    @property
    def output_tokens(self) -> int:
        return ceil(sum(len(block.text) for block in self.blocks) / CHARACTERS_A_TOKEN)

    def encode_event(self, event: Json) -> bytes:
        return b"event: %s\ndata: %s\n\n" % (event["type"].encode(), orjson.dumps(event))

    @staticmethod
    def error(status: int, message: str) -> Json:
        """The body of an HTTP error."""
        kind = "server_error" if status >= 500 else "invalid_request_error"
        code = "rate_limit_exceeded" if status == 429 else None
        return {"error": {"message": message, "type": kind, "param": None, "code": code}}

    def fail(self, status: int, message: str) -> StreamEvents:
        yield self.error(status, message)

    @abstractmethod
    def _read_messages(self) -> Iterator[ModelMessage]: ...

    @abstractmethod
    def response_body(self) -> Json:
        """The answer to a request that does not stream."""

    def begin(self) -> StreamEvents:
        yield from ()

    def open_block(self, block: OutputBlock) -> StreamEvents:
        yield from ()

    @abstractmethod
    def add(self, block: OutputBlock, piece: str) -> StreamEvents: ...

    def close_block(self, block: OutputBlock) -> StreamEvents:
        yield from ()

    @abstractmethod
    def end(self) -> StreamEvents: ...


class ChunkedFormat(ApiFormat):
    """An API whose stream is a series of partial responses. Text comes piece by piece, and a tool call whole."""

    @abstractmethod
    def _chunk(self, blocks: list[OutputBlock]) -> Json: ...

    def add(self, block: OutputBlock, piece: str) -> StreamEvents:
        if block.kind != "tool":
            yield self._chunk([OutputBlock(block.kind, piece)])

    def close_block(self, block: OutputBlock) -> StreamEvents:
        if block.kind == "tool":
            yield self._chunk([block])
