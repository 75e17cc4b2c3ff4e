"""Makes JSON that fits a schema and carries the scripted answer, for a request that demands JSON or a tool call."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from math import ceil, floor
from typing import Any

ANY_OBJECT = {"type": "object", "properties": {"answer": {"type": "string"}}}

_SLOT = "\0the answer\0"
_FILLER = "scripted"
_ANSWER_NAME = re.compile("answer|reply|response|text|content|message|output|result|summary", re.IGNORECASE)
_DEEPEST = 6
"""Below this, only what is required is made, so that a recursive schema ends."""
_FORMATS = {
    "date-time": "2000-01-01T00:00:00Z",
    "date": "2000-01-01",
    "time": "00:00:00Z",
    "duration": "P1D",
    "email": "someone@example.com",
    "hostname": "example.com",
    "ipv4": "192.0.2.1",
    "ipv6": "2001:db8::1",
    "uri": "https://example.com/",
    "uuid": "00000000-0000-4000-8000-000000000000",
}


@dataclass(frozen=True)
class Envelope:
    """The JSON before and after the answer's text."""

    before: str
    after: str = ""
    holds_the_answer: bool = False


def envelope_for(schema: dict[str, Any], answer: str) -> Envelope | None:
    """None if the answer is JSON already: it is then sent as the scenario wrote it."""
    with suppress(ValueError):
        if isinstance(json.loads(answer), dict | list):
            return None
    slots: list[_Slot] = []
    value = _Maker(schema, answer, slots).make(schema, "", 0)
    chosen = next((slot for slot in slots if _ANSWER_NAME.search(slot.name)), slots[0] if slots else None)
    text = json.dumps(value, default=lambda slot: _SLOT if slot is chosen else slot.filler, ensure_ascii=False)
    before, found, after = text.partition(escaped(_SLOT))
    return Envelope(before, after, bool(found))


def escaped(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)[1:-1]


@dataclass(eq=False)
class _Slot:
    """A string that could hold the answer."""

    name: str
    filler: str


@dataclass
class _Maker:
    root: dict[str, Any]
    answer: str
    slots: list[_Slot]

    def make(self, schema: Any, name: str, depth: int) -> object:
        if not isinstance(schema, dict) or depth > 4 * _DEEPEST:
            return None
        # Google's SDK for Python writes keywords with underscores.
        schema = {re.sub("_(.)", lambda found: found[1].upper(), key): value for key, value in schema.items()}
        if reference := schema.get("$ref"):
            target = self.root
            for key in reference.split("/")[1:]:
                target = target[key]
            return self.make(target, name, depth + 1)
        if options := schema.get("anyOf") or schema.get("oneOf") or schema.get("allOf"):
            ordered = sorted(options, key=lambda each: (_types(each) == ["null"]) != (depth > _DEEPEST))
            return self.make(ordered[0], name, depth + 1)
        if "const" in schema:
            return schema["const"]
        if options := schema.get("enum"):
            return next((each for each in options if str(each).casefold() == self.answer.casefold()), options[0])
        return self._of_type(schema, name, depth)

    def _of_type(self, schema: dict[str, Any], name: str, depth: int) -> object:
        match next((each for each in _types(schema) if each != "null"), "null"):
            case "object":
                properties = schema.get("properties") or {}
                names = properties if depth <= _DEEPEST else schema.get("required", ())
                return {each: self.make(properties.get(each), each, depth + 1) for each in names}
            case "array":
                length = max(int(schema.get("minItems", 0)), min(depth <= _DEEPEST, int(schema.get("maxItems", 1))))
                items = schema.get("prefixItems") or [schema.get("items")] * length
                return [self.make(each, name, depth + 1) for each in items]
            case "string":
                return self._string(schema, name)
            case "integer" | "number" as kind:
                return _number(schema, kind)
            case "boolean":
                return self.answer.casefold().strip(" .") in ("true", "yes")
        return None

    def _string(self, schema: dict[str, Any], name: str) -> object:
        if schema.get("format") in _FORMATS:
            return _FORMATS[schema["format"]]
        shortest, longest = int(schema.get("minLength", 0)), int(schema.get("maxLength", 10**9))
        filler = _FILLER.ljust(shortest, ".")[:longest]
        if not shortest <= len(self.answer) <= longest:
            return filler
        self.slots.append(_Slot(name, filler))
        return self.slots[-1]


def _types(schema: dict[str, Any]) -> list[str]:
    """Gemini writes them in capitals."""
    given = schema.get("type") or ("object" if "properties" in schema else "string")
    return [each.lower() for each in ([given] if isinstance(given, str) else given)]


def _number(schema: dict[str, Any], kind: str) -> float:
    low, high = (schema.get(key, schema.get(f"exclusive{key.title()}")) for key in ("minimum", "maximum"))
    if low is not None and high is not None:
        middle = (low + high) / 2
        return float(middle) if kind == "number" else (ceil if "exclusiveMinimum" in schema else floor)(middle)
    return floor(low) + 1 if low is not None else ceil(high) - 1 if high is not None else 1
