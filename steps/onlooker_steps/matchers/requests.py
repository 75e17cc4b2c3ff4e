"""Matchers for the requests that a product has sent."""

import json
from base64 import b64decode
from contextlib import suppress
from urllib.parse import unquote_plus, urlsplit

from onlooker_drivers.core.text import counted, fold
from onlooker_drivers.services.sent_request import SentRequest
from onlooker_steps.matchers.check import Check, listing

_BROWSERS_OWN_HEADERS = ("user-agent", "accept-language", "accept-encoding", "sec-")


def number_to(count: int, address: str) -> Check[tuple[SentRequest, ...]]:
    def goes_there(request: SentRequest) -> bool:
        return address in (request.url, request.url.partition("?")[0], urlsplit(request.url).path)

    def fault(requests: tuple[SentRequest, ...]) -> str | None:
        found = sum(map(goes_there, requests))
        return None if found == count else f"it sent {found}. All of its requests:{listing(requests)}"

    return Check(f'{counted(count, "request")} to "{address}"', fault)


def are_none() -> Check[tuple[SentRequest, ...]]:
    return Check("no requests", lambda requests: f"it sent:{listing(requests)}" if requests else None)


def _strings(value: object) -> list[str]:
    if isinstance(value, dict | list):
        return [text for each in (value.values() if isinstance(value, dict) else value) for text in _strings(each)]
    return [str(value)]


def _carries(request: SentRequest, text: str) -> bool:
    forms = [request.url, request.body, unquote_plus(request.url), unquote_plus(request.body)]
    with suppress(ValueError):
        forms += _strings(json.loads(request.body))
    for name, value in request.headers:
        if not name.lower().startswith(_BROWSERS_OWN_HEADERS):
            forms += [f"{name}: {value}", unquote_plus(value)]
        if value.startswith("Basic "):
            with suppress(ValueError):
                forms.append(b64decode(value.removeprefix("Basic ")).decode(errors="replace"))
    return any(fold(text) in fold(form) for form in forms)


def carry(text: str) -> Check[tuple[SentRequest, ...]]:
    def fault(requests: tuple[SentRequest, ...]) -> str | None:
        if any(_carries(request, text) for request in requests):
            return None
        return f"none has it. Its requests:{listing([f'{request} {request.body}' for request in requests])}"

    return Check(f'a request that carries "{text}"', fault)


def do_not_carry(text: str) -> Check[tuple[SentRequest, ...]]:
    def fault(requests: tuple[SentRequest, ...]) -> str | None:
        if not requests:
            return "it sent no requests, so nothing was checked"
        if unread := [request for request in requests if not request.is_whole]:
            return f"a body could not be read, so it was not checked:{listing(unread)}"
        found = [request for request in requests if _carries(request, text)]
        return f"it is in:{listing(found)}" if found else None

    return Check(f'requests that do not carry "{text}"', fault)
