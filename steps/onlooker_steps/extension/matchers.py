"""Matchers for an extension's badge, storage, tabs, requests and files."""

import json
from base64 import b64decode
from contextlib import suppress
from urllib.parse import unquote_plus, urlsplit

from onlooker_drivers.core.text import counted, fold, shorten
from onlooker_drivers.extension.observations import FileMatches, SentRequest, Storage
from onlooker_steps.matchers.check import Check, listing

_BROWSERS_OWN_HEADERS = ("user-agent", "accept-language", "accept-encoding", "sec-")


def badge_shows(text: str) -> Check[str]:
    def fault(badge: str) -> str | None:
        if fold(badge) == fold(text):
            return None
        return f'it shows "{badge}"' if badge else "it is empty"

    return Check(f'a badge that shows "{text}"' if text else "an empty badge", fault)


def _json(value: object) -> str:
    """Unlike Python's own equality, this tells true from 1."""
    whole = json.loads(json.dumps(value), parse_float=lambda text: int(n) if (n := float(text)).is_integer() else n)
    return json.dumps(whole, sort_keys=True, ensure_ascii=False)


def holds(area: str, key: str, value: object) -> Check[Storage]:
    def fault(storage: Storage) -> str | None:
        if key in storage[area]:
            held = _json(storage[area][key])
            return None if held == _json(value) else f"it is {shorten(held)}"
        keys = [f'"{name}" in {each} storage' for each, values in storage.items() for name in values]
        return f"there is no such key. Stored:{listing(keys, 'nothing')}"

    return Check(f'{_json(value)} as "{key}" in {area} storage', fault)


def lacks(key: str) -> Check[Storage]:
    def fault(storage: Storage) -> str | None:
        found = (f"{area} storage has {shorten(_json(held[key]))}" for area, held in storage.items() if key in held)
        return next(found, None)

    return Check(f'nothing stored as "{key}"', fault)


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


def are_absent(name: str) -> Check[FileMatches]:
    def fault(mentions: FileMatches) -> str | None:
        if mentions.files_read < 2:
            return "the build holds only a manifest, so nothing was checked"
        return f"it is in:{listing(mentions.files)}" if mentions.files else None

    return Check(f'a production build with no trace of "{name}"', fault)
