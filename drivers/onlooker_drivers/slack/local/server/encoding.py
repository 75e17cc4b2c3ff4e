"""Reads arguments in every encoding that Slack's clients use, and writes answers."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import orjson
from aiohttp import web

from onlooker_drivers.slack.model.journal import Json

MAX_REQUEST_BYTES = 2_000_000
MAX_NESTING = 40
FORM_CONTENT_TYPES = ("application/x-www-form-urlencoded", "multipart/form-data")


class WebApiError(Exception):
    """Slack's answer is `ok: false`. `detail` is for the report; `extra` goes to the caller."""

    def __init__(
        self,
        error: str,
        detail: str = "",
        *,
        status: int = 200,
        retry_after: int | None = None,
        injected: bool = False,
        extra: Json | None = None,
    ) -> None:
        super().__init__(error)
        self.error = error
        self.detail = detail
        self.status = status
        self.retry_after = retry_after
        self.injected = injected
        self.extra = extra or {}

    def response(self) -> web.Response:
        headers = {"Retry-After": str(self.retry_after)} if self.retry_after else None
        return json_response({"ok": False, "error": self.error, **self.extra}, self.status, headers)


def invalid(error: str, reasons: Sequence[str]) -> WebApiError:
    """A refusal that lists its reasons, as Slack's schema checks do."""
    metadata = {"messages": [f"[ERROR] {reason}" for reason in reasons]}
    return WebApiError(error, "; ".join(reasons), extra={"errors": list(reasons), "response_metadata": metadata})


def missing(name: str) -> WebApiError:
    return invalid("invalid_arguments", [f"missing required field: {name}"])


def rate_limited(seconds: int, *, injected: bool = False) -> WebApiError:
    return WebApiError("ratelimited", f"Retry-After: {seconds}", status=429, retry_after=seconds, injected=injected)


def dumps(value: object) -> bytes:
    try:
        return orjson.dumps(value)
    except TypeError:
        # orjson refuses half an emoji, which is a fault of bots that must reach the journal.
        return json.dumps(value).encode()


def loads(source: str | bytes, error: str = "invalid_json") -> Any:
    try:
        try:
            value = orjson.loads(source)
        except orjson.JSONDecodeError:
            value = json.loads(source)
    except RecursionError:
        raise _too_deep() from None
    except ValueError as cause:
        raise WebApiError(error, f"not JSON: {cause}") from None
    # Counting brackets is far quicker than the walk, and clears nearly every request.
    brackets = (
        source.count("{") + source.count("[") if isinstance(source, str) else source.count(b"{") + source.count(b"[")
    )
    if brackets <= MAX_NESTING:
        return value
    level = [value]
    for _ in range(MAX_NESTING + 1):
        level = [
            child
            for parent in level
            if isinstance(parent, (dict, list))
            for child in (parent.values() if isinstance(parent, dict) else parent)
        ]
        if not level:
            return value
    raise _too_deep()


def _too_deep() -> WebApiError:
    return WebApiError("request_too_deep", f"JSON nested more than {MAX_NESTING} levels deep", status=400)


def json_response(body: object, status: int = 200, headers: Mapping[str, str] | None = None) -> web.Response:
    return web.Response(
        body=dumps(body), status=status, headers={"Content-Type": "application/json; charset=utf-8", **(headers or {})}
    )


def too_large(limit: int) -> WebApiError:
    return WebApiError("request_too_large", f"a request of more than {limit:,} bytes", status=413)


async def read_body(request: web.Request) -> Json:
    """The fields of a form, or else of JSON."""
    if (request.content_length or 0) > MAX_REQUEST_BYTES:
        raise too_large(MAX_REQUEST_BYTES)
    try:
        if request.content_type in FORM_CONTENT_TYPES:
            return {name: value for name, value in (await request.post()).items() if isinstance(value, str)}
        body = await request.read()
    except web.HTTPRequestEntityTooLarge:
        raise too_large(MAX_REQUEST_BYTES) from None
    except (ValueError, LookupError) as cause:
        raise WebApiError("invalid_form_data", str(cause)) from None
    fields = loads(body) if body else {}
    if not isinstance(fields, dict):
        raise WebApiError("json_not_object")
    return fields


class CallArguments:
    """Typed access to fields that may have come as JSON values or as form strings."""

    __slots__ = ("fields",)

    def __init__(self, fields: Json) -> None:
        self.fields = fields

    def optional(self, name: str) -> str | None:
        value = self.fields.get(name)
        if value is None or isinstance(value, str):
            return value
        if isinstance(value, (dict, list)):
            raise invalid("invalid_arguments", [f"must provide a string [json-pointer:/{name}]"])
        return json.dumps(value)

    def required(self, name: str) -> str:
        if value := self.optional(name):
            return value
        raise missing(name)

    def flag(self, name: str, default: bool = False) -> bool:
        value = self.optional(name)
        return value.lower() in ("1", "true") if value else default

    def number(self, name: str, default: float, error: str = "invalid_arguments") -> float:
        value = self.optional(name)
        if not value:
            return default
        if len(value) > 30 or not value.replace(".", "", 1).isdecimal():
            raise WebApiError(error, f"{name} is not a number")
        return float(value)

    def structure(self, name: str, error: str = "invalid_arguments") -> Any:
        value = self.fields.get(name)
        if isinstance(value, str):
            return loads(value, error) if value else None
        return value

    def objects(self, name: str, error: str = "invalid_arguments") -> tuple[Json, ...] | None:
        value = self.structure(name, error)
        if value is None:
            return None
        if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
            raise WebApiError(error, f"{name} is not a list of objects")
        return tuple(value)
