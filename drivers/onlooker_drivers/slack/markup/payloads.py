"""Accessors for unvalidated JSON: a value of the wrong type reads as absent."""

from collections.abc import Mapping
from typing import Any

Json = Mapping[str, Any]


def objects(value: object) -> list[Json]:
    return [each for each in value if isinstance(each, Mapping)] if isinstance(value, list | tuple) else []


def object_at(parent: Json, key: str) -> Json:
    value = parent.get(key)
    return value if isinstance(value, Mapping) else {}


def text_at(parent: Json, key: str) -> str:
    """A string or number, or the text of a text object."""
    value = object_at(parent, key).get("text", parent.get(key))
    return str(value) if isinstance(value, str | int | float) else ""
