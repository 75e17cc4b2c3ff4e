"""Turns keys as people write them into Playwright's names."""

import re

_NAMES = {
    **dict.fromkeys(["cmd", "command", "meta"], "Meta"),
    **dict.fromkeys(["mod", "cmdorctrl", "commandorcontrol", "controlormeta"], "ControlOrMeta"),
    "ctrl": "Control",
    "option": "Alt",
    "esc": "Escape",
    "return": "Enter",
    "del": "Delete",
    "pageup": "PageUp",
    "pagedown": "PageDown",
    **{prefix + way: f"Arrow{way.title()}" for way in ("up", "down", "left", "right") for prefix in ("", "arrow")},
}


def chord(keys: str) -> str:
    """In "Ctrl+K" the letter is a key, not a capital: it is upper case only with Shift."""
    *held, key = [_name(part) for part in re.split(r"(?<=[^+\s])\s*\+\s*(?=.)", keys.strip() or "Space")]
    if held and len(key) == 1:
        key = key.upper() if "Shift" in held else key.lower()
    return "+".join([*held, key])


def _name(key: str) -> str:
    if len(key) == 1:
        return key
    return _NAMES.get(key.lower().replace(" ", ""), key.title() if key.islower() or key.isupper() else key)
