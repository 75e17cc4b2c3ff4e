"""Presses a shortcut so that the browser itself receives it, as from a keyboard."""

import re
import sys
from dataclasses import dataclass

from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.extension.devtools import DevTools, Json

_MODIFIERS = {"alt": 1, "option": 1, "ctrl": 2, "control": 2, "macctrl": 2, "command": 4, "cmd": 4, "shift": 8}
_MAC_SIGNS = str.maketrans({"⌥": "Alt+", "⌃": "Ctrl+", "⌘": "Command+", "⇧": "Shift+"})
_MAC_KEYS = {"↑": "up", "↓": "down", "←": "left", "→": "right", ",": "comma", ".": "period"}
# Each key that a manifest may name: its code in the DOM, and in Windows.
_KEYS = {
    **{letter.lower(): (f"Key{letter}", ord(letter)) for letter in "ABCDEFGHIJKLMNOPQRSTUVWXYZ"},
    **{digit: (f"Digit{digit}", ord(digit)) for digit in "0123456789"},
    **{name.lower(): (name, code) for code, name in enumerate(["Space", "PageUp", "PageDown", "End", "Home"], 32)},
    **{way.lower(): (f"Arrow{way}", code) for code, way in enumerate(["Left", "Up", "Right", "Down"], 37)},
    **{name.lower(): (name, code) for name, code in [("Insert", 45), ("Delete", 46), ("Comma", 188), ("Period", 190)]},
}
_SHORT_NAMES = {"ins": "insert", "del": "delete", "pgup": "pageup", "pgdown": "pagedown"}


@dataclass(frozen=True)
class Shortcut:
    modifiers: int
    key: str

    def press(self, devtools: DevTools, session: str) -> None:
        code, number = _KEYS[self.key]
        # Without a native code the key goes to the page alone, which is all that Playwright's keyboard does.
        keys: Json = {"code": code, "key": self.key, "windowsVirtualKeyCode": number, "nativeVirtualKeyCode": number}
        devtools.call("Input.dispatchKeyEvent", session, type="rawKeyDown", modifiers=self.modifiers, **keys)
        devtools.post("Input.dispatchKeyEvent", session, type="keyUp", modifiers=self.modifiers, **keys)


def read_shortcut(keys: str) -> Shortcut | None:
    """Parses a shortcut as a person or a manifest writes it, or as the browser reports it."""
    *held, key = re.sub(r"\s|arrow", "", keys.translate(_MAC_SIGNS).lower()).split("+")
    key = {**_MAC_KEYS, **_SHORT_NAMES}.get(key, key)
    if not held or key not in _KEYS or set(held) - set(_MODIFIERS):
        return None
    return Shortcut(sum({_MODIFIERS[name] for name in held}), key)


def wanted_shortcut(keys: str) -> Shortcut:
    # As in a manifest, Ctrl means Command on a Mac.
    shortcut = read_shortcut(re.sub(r"(?i)\bctrl\b", "Command", keys) if sys.platform == "darwin" else keys)
    if not shortcut:
        raise SetupError(f'"{keys}" is no shortcut. Write it as a manifest does, such as "Ctrl+Shift+K".')
    return shortcut
