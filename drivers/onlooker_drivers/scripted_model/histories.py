"""The conversations that each real API refuses. Each function yields the reasons, and nothing for a sound one."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

Json = dict[str, Any]

_CHAT_ROLES = ("system", "developer", "user", "assistant", "tool", "function")


def chat_faults(messages: Sequence[Json]) -> Iterator[str]:
    if not messages:
        yield "messages is empty."
    awaited: list[str] = []
    called: list[str] = []
    for index, message in enumerate([*messages, {"role": "user", "content": ""}]):
        role, where = message["role"], f"messages[{index}]"
        if role not in _CHAT_ROLES:
            yield f"{where} has the unknown role '{role}'."
        if message.get("content") is None and role not in ("assistant", "function"):
            yield f"{where} has no content."
        if message.get("tool_calls") == []:
            yield f"{where}.tool_calls is an empty array."
        if role == "tool":
            if message.get("tool_call_id") not in called:
                yield f"{where} has the role 'tool', and answers none of the 'tool_calls' just before it."
            awaited = [each for each in awaited if each != message.get("tool_call_id")]
            continue
        if awaited:
            yield f"A message with 'tool_calls' must be followed by a tool message for each: {', '.join(awaited)}."
        called = awaited = [call["id"] for call in message.get("tool_calls") or ()]


def responses_faults(items: Sequence[Json], earlier_calls: Sequence[str] | None) -> Iterator[str]:
    """`earlier_calls` are those of the previous response. With None, part of the history is stored and unknown."""
    called = [*(earlier_calls or ()), *(item["call_id"] for item in items if item.get("type") == "function_call")]
    answered = [item["call_id"] for item in items if item.get("type") == "function_call_output"]
    yield from (f"No tool output found for function call {each}." for each in called if each not in answered)
    for each in answered if earlier_calls is not None else ():
        if each not in called:
            yield f"No tool call found for function call output with call_id {each}."


def anthropic_faults(messages: Sequence[Json]) -> Iterator[str]:
    if not messages:
        yield "messages is empty."
    for index, message in enumerate(messages):
        is_prefill = index == len(messages) - 1 and message["role"] == "assistant"
        if message["role"] not in ("user", "assistant", "system"):
            yield f"messages.{index} has the unknown role '{message['role']}'."
        elif message["role"] == "system":
            if index == 0:
                yield "messages.0 has the role 'system'. The system prompt goes in the top-level `system`."
        elif not is_prefill and (not message["content"] or any(each.get("text") == "" for each in _blocks(message))):
            yield f"messages.{index} has empty content, which only a final assistant message may."
    awaited: set[str] = set()
    # Neighbours with one role count as one turn.
    for _, turn in groupby((each for each in messages if each["role"] != "system"), key=lambda each: each["role"]):
        blocks = [block for message in turn for block in _blocks(message)]
        answered = {block["tool_use_id"] for block in blocks if block["type"] == "tool_result"}
        yield from (f"The tool_use {each} has no tool_result in the next message." for each in awaited - answered)
        yield from (f"The tool_result {each} has no tool_use in the previous message." for each in answered - awaited)
        awaited = {block["id"] for block in blocks if block["type"] == "tool_use"}


def gemini_faults(turns: Sequence[tuple[str, int, int]]) -> Iterator[str]:
    """Each turn is its role, and its numbers of function calls and of function responses."""
    if not turns:
        yield "contents is not specified."
    yield from (f"The role '{role}' is not valid." for role, _, _ in turns if role in ("system", "assistant"))
    awaited = 0
    for _, group in groupby(turns, key=lambda turn: turn[0] == "model"):
        calls, responses = map(sum, zip(*(turn[1:] for turn in group), strict=True))
        if responses and not awaited:
            yield "A function response turn has to come immediately after a function call turn."
        elif responses and responses < awaited:
            yield "The number of function response parts has to equal that of the function call parts before them."
        awaited = calls


def _blocks(message: Json) -> list[Json]:
    return [] if isinstance(message["content"], str) else list(message["content"])
