"""What the model APIs have in common: a conversation comes in, and blocks of output go out."""

import secrets
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar, Literal

import orjson

from onlooker_drivers.scripted_model.record import ModelMessage

Json = dict[str, Any]
Events = Iterator[Json]

_CHARACTERS_A_TOKEN = 4


@dataclass
class OutputBlock:
    kind: Literal["text", "reasoning", "tool"]
    text: str = ""
    """For a tool, its arguments as JSON."""
    tool: str = ""
    call_id: str = ""


def text_of(content: str | list[Json] | None) -> str:
    """Every API takes either a string or a list of parts, of which some are text."""
    if isinstance(content, str):
        return content
    return "\n".join(part["text"] for part in content or () if "text" in part)


def tokens(text: str) -> int:
    return len(text) // _CHARACTERS_A_TOKEN + 1


class ApiFormat(ABC):
    """One request and its answer, in one API's words. The stream's events describe the last of `blocks`."""

    name: ClassVar[str]
    id_prefix: ClassVar[str]
    last_frame: ClassVar[bytes] = b""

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
        return sum(tokens(message.text) for message in self.messages)

    @property
    def output_tokens(self) -> int:
        return sum(tokens(block.text) for block in self.blocks)

    def frame(self, event: Json) -> bytes:
        return b"event: %s\ndata: %s\n\n" % (event["type"].encode(), orjson.dumps(event))

    @staticmethod
    def error(status: int, message: str) -> Json:
        """The body of an HTTP error."""
        kind = "server_error" if status >= 500 else "invalid_request_error"
        code = "rate_limit_exceeded" if status == 429 else None
        return {"error": {"message": message, "type": kind, "param": None, "code": code}}

    def fail(self, status: int, message: str) -> Events:
        yield self.error(status, message)

    @abstractmethod
    def _read_messages(self) -> Iterator[ModelMessage]: ...

    @abstractmethod
    def whole(self) -> Json:
        """The answer to a request that does not stream."""

    @abstractmethod
    def begin(self) -> Events: ...

    @abstractmethod
    def open_block(self, block: OutputBlock) -> Events: ...

    @abstractmethod
    def add(self, block: OutputBlock, piece: str) -> Events: ...

    @abstractmethod
    def close_block(self, block: OutputBlock) -> Events: ...

    @abstractmethod
    def end(self) -> Events: ...
