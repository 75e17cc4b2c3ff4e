"""Rules for JSON that give their reasons in Slack's words, each with a JSON pointer."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

SchemaRule = Callable[[Any, str], Iterator[str]]


def reason(words: str, pointer: str) -> str:
    return f"{words} [json-pointer:{pointer}]"


def string(longest: int | None = None, *, empty: bool = False) -> SchemaRule:
    def rule(value: Any, pointer: str) -> Iterator[str]:
        if not isinstance(value, str):
            yield reason("must provide a string", pointer)
        elif not value and not empty:
            yield reason("must be more than 0 characters", pointer)
        elif longest and len(value) > longest:
            yield reason(f"must be less than {longest + 1} characters", pointer)

    return rule


def integer(least: int, most: int) -> SchemaRule:
    def rule(value: Any, pointer: str) -> Iterator[str]:
        if not isinstance(value, int) or not least <= value <= most:
            yield reason(f"must be a number from {least} to {most}", pointer)

    return rule


def one_of(*allowed: str) -> SchemaRule:
    def rule(value: Any, pointer: str) -> Iterator[str]:
        if value not in allowed:
            yield reason("must be a valid enum value", pointer)

    return rule


def array(item: SchemaRule, most: int | None = None, least: int = 1, unique: str = "") -> SchemaRule:
    """No two items may have the same value in the field `unique`."""

    def rule(value: Any, pointer: str) -> Iterator[str]:
        if not isinstance(value, (list, tuple)):
            yield reason("must provide an array", pointer)
        elif len(value) < least:
            yield reason(f"must provide at least {least} items", pointer)
        elif most and len(value) > most:
            yield reason(f"no more than {most} items allowed", pointer)
        else:
            seen = set()
            for index, each in enumerate(value):
                yield from item(each, f"{pointer}/{index}")
                name = each.get(unique) if unique and isinstance(each, dict) else None
                if name and isinstance(name, str):
                    if name in seen:
                        yield reason(f'`{unique}` "{name}" already exists', f"{pointer}/{index}/{unique}")
                    seen.add(name)

    return rule


def record(required: str = "", /, **fields: SchemaRule) -> SchemaRule:
    """`required` names fields, with spaces between them; `a|b` asks for either. Unknown fields pass."""
    needs = [names.split("|") for names in required.split()]

    def rule(value: Any, pointer: str) -> Iterator[str]:
        if not isinstance(value, dict):
            yield reason("must provide an object", pointer)
            return
        for names in needs:
            if all(value.get(name) is None for name in names):
                yield reason(f"missing required field: {' or '.join(names)}", pointer)
        for name, field in fields.items():
            if value.get(name) is not None:
                yield from field(value[name], f"{pointer}/{name}")

    return rule


def by_type(kinds: Mapping[str, SchemaRule], common: SchemaRule) -> SchemaRule:
    def rule(value: Any, pointer: str) -> Iterator[str]:
        if reasons := list(common(value, pointer)):
            yield from reasons
        elif str(value.get("type")) in kinds:
            yield from kinds[value["type"]](value, pointer)
        else:
            yield reason(f"unsupported type: {value.get('type')}", f"{pointer}/type")

    return rule


def any_schema(inner: SchemaRule) -> SchemaRule:
    """Where Slack allows several shapes, it first says that none fits."""

    def rule(value: Any, pointer: str) -> Iterator[str]:
        if reasons := list(inner(value, pointer)):
            yield reason("failed to match all allowed schemas", pointer)
            yield from reasons

    return rule
