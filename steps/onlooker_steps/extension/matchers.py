"""Matchers for an extension's badge, storage and files."""

import json

from onlooker_drivers.core.text import fold, shorten
from onlooker_drivers.extension.observations import FileMatches, Storage
from onlooker_steps.matchers.check import Check, listing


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


def are_absent(name: str) -> Check[FileMatches]:
    def fault(mentions: FileMatches) -> str | None:
        if mentions.files_read < 2:
            return "the build holds only a manifest, so nothing was checked"
        return f"it is in:{listing(mentions.files)}" if mentions.files else None

    return Check(f'a production build with no trace of "{name}"', fault)
