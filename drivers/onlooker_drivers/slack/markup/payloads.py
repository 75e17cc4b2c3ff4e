"""Looks into JSON that nobody has checked: a part of the wrong type reads as absent."""

from collections.abc import Mapping
from typing import Any

Json = Mapping[str, Any]


def objects(value: object) -> list[Json]:
    return [each for each in value if isinstance(each, Mapping)] if isinstance(value, list | tuple) else []


def part(parent: Json, key: str) -> Json:
    value = parent.get(key)
    return value if isinstance(value, Mapping) else {}


def words(parent: Json, key: str) -> str:
    """A string or number, or the text of a text object."""
    value = part(parent, key).get("text", parent.get(key))
    return str(value) if isinstance(value, str | int | float) else ""
