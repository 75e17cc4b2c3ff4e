"""Asks the language model."""

import os
from dataclasses import dataclass, field
from typing import Any

from drafts import SILENCE
from openai import AsyncOpenAI
from slack_api import Json
from tools import DESCRIPTIONS

_INSTRUCTIONS = (
    "You are a helpful assistant in Slack. Write Markdown. Mention a person as <@THEIR_ID>. "
    f"If a message needs no answer from you, say only {SILENCE}."
)
_completions: Any = AsyncOpenAI(timeout=float(os.environ.get("MODEL_TIMEOUT", 15))).chat.completions


@dataclass
class ToolCall:
    id: str
    name: str
    arguments: str = ""

    def with_result(self, result: str) -> list[Json]:
        """The two messages that tell the model of this call."""
        call = {"id": self.id, "type": "function", "function": {"name": self.name, "arguments": self.arguments}}
        return [
            {"role": "assistant", "tool_calls": [call]},
            {"role": "tool", "tool_call_id": self.id, "content": result},
        ]


@dataclass
class Answer:
    text: str = ""
    tool_calls: dict[int, ToolCall] = field(default_factory=dict)

    async def listen(self, conversation: list[Json]) -> None:
        """Fills this answer as the model speaks. Cancelling it hangs up."""
        stream = await _completions.create(
            model=os.environ.get("MODEL", "gpt-4.1-mini"),
            messages=[{"role": "system", "content": _INSTRUCTIONS}, *conversation],
            tools=DESCRIPTIONS,
            stream=True,
        )
        finished = False
        async with stream:
            async for chunk in stream:
                for choice in chunk.choices:
                    self.text += choice.delta.content or ""
                    for piece in choice.delta.tool_calls or ():
                        call = self.tool_calls.setdefault(piece.index, ToolCall(piece.id, piece.function.name))
                        call.arguments += piece.function.arguments or ""
                    finished = finished or choice.finish_reason is not None
        if not finished:
            raise ConnectionError("The model's answer broke off.")
