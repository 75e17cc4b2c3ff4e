"""What the model APIs have in common: a conversation comes in, and blocks of output go out."""

import secrets
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar, Literal

import orjson

from onlooker_drivers.scripted_model.record import ModelMessage

Json = dict[str, Any]
StreamEvents = Iterator[Json]

_CHARACTERS_A_TOKEN = 4


@dataclass
class OutputBlock:
    kind: Literal["text", "reasoning", "tool"]
    text: str = ""
    """For a tool, its arguments as JSON."""
    tool: str = ""
    call_id: str = ""


def text_of(content: str | list[Json] | None) -> str:
    """The text of a message's content. Every API takes either a string or a list of parts, of which some are text."""
    if isinstance(content, str):
        return content
    return "\n".join(part["text"] for part in content or () if "text" in part)


def estimate_tokens(text: str) -> int:
    return len(text) // _CHARACTERS_A_TOKEN + 1


class ApiFormat(ABC):
    """Parses one request and formats its answer for one API. Stream events describe the last of `blocks`."""

    name: ClassVar[str]
    id_prefix: ClassVar[str]
    end_marker: ClassVar[bytes] = b""

    def __init__(self, request: Json) -> None:
        self.request = request
        self.id = self.id_prefix + secrets.token_hex(12)
        self.model = request.get("model", "scripted")
        self.blocks: list[OutputBlock] = []
        self.messages = tuple(self._read_messages())
        # Chat completions nest the name; built-in tools have only a type.
        self.tools = tuple(
            tool.get("function", tool).get("name") or tool["type"] for tool in request.get("tools") or ()
        )

    @property
    def index(self) -> int:
        return len(self.blocks) - 1

    @property
    def calls_a_tool(self) -> bool:
        return any(block.kind == "tool" for block in self.blocks)

    @property
    def input_tokens(self) -> int:
        return sum(estimate_tokens(message.text) for message in self.messages)

    @property
    def output_tokens(self) -> int:
        return sum(estimate_tokens(block.text) for block in self.blocks)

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

    @abstractmethod
    def begin(self) -> StreamEvents: ...

    @abstractmethod
    def open_block(self, block: OutputBlock) -> StreamEvents: ...

    @abstractmethod
    def add(self, block: OutputBlock, piece: str) -> StreamEvents: ...

    @abstractmethod
    def close_block(self, block: OutputBlock) -> StreamEvents: ...

    @abstractmethod
    def end(self) -> StreamEvents: ...
