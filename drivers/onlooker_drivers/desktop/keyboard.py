"""A key press, in the names that X11 and Electron give to keys."""

import re
import sys
from dataclasses import dataclass

from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.screen.keys import chord

_MODIFIERS = {"Control": "Control_L", "Shift": "Shift_L", "Alt": "Alt_L", "Meta": "Super_L"}
# Playwright's name: X11's and Electron's.
_KEYS = {
    **{name: (keysym, name) for name, keysym in _MODIFIERS.items()},
    **{name: (name, name) for name in ("Escape", "Tab", "Delete", "Insert", "Home", "End")},
    **{f"F{number}": (f"F{number}",) * 2 for number in range(1, 25)},
    **{f"Arrow{way}": (way, way) for way in ("Up", "Down", "Left", "Right")},
    **{f"Numpad{digit}": (f"KP_{digit}", f"num{digit}") for digit in range(10)},
    "Enter": ("Return", "Enter"),
    "NumpadEnter": ("KP_Enter", "Enter"),
    "NumpadAdd": ("KP_Add", "numadd"),
    "NumpadSubtract": ("KP_Subtract", "numsub"),
    "NumpadMultiply": ("KP_Multiply", "nummult"),
    "NumpadDivide": ("KP_Divide", "numdiv"),
    "NumpadDecimal": ("KP_Decimal", "numdec"),
    "Backspace": ("BackSpace", "Backspace"),
    "Space": ("space", "Space"),
    "PageUp": ("Prior", "PageUp"),
    "PageDown": ("Next", "PageDown"),
    "CapsLock": ("Caps_Lock", "Capslock"),
    "NumLock": ("Num_Lock", "Numlock"),
    "ScrollLock": ("Scroll_Lock", "Scrolllock"),
    "PrintScreen": ("Print", "PrintScreen"),
    "Pause": ("Pause", "Pause"),
    "ContextMenu": ("Menu", "ContextMenu"),
    "MediaPlayPause": ("XF86_AudioPlay", "MediaPlayPause"),
    "MediaTrackNext": ("XF86_AudioNext", "MediaNextTrack"),
    "MediaTrackPrevious": ("XF86_AudioPrev", "MediaPreviousTrack"),
}
_SIGNS = "Plus Minus Equal Comma Period Slash Backslash Semicolon Quote Backquote BracketLeft BracketRight"
_BY_CODE = dict(zip(_SIGNS.split(), "+-=,./\\;'`[]", strict=True))
_ALIASES = {"ControlOrMeta": "Meta" if sys.platform == "darwin" else "Control", "Super": "Meta", "Win": "Meta"}


@dataclass(frozen=True)
class KeyPress:
    modifiers: tuple[str, ...]
    key: str

    @classmethod
    def parse(cls, keys: str) -> "KeyPress":
        names = [_ALIASES.get(name, name) for name in re.split(r"\+(?=.)(?<!^\+)(?<!\+\+)", chord(keys))]
        *modifiers, key = [re.sub(r"^(Control|Shift|Alt|Meta)(Left|Right)$", r"\1", name) for name in names]
        key = key[-1].lower() if re.fullmatch(r"Key[A-Z]|Digit\d", key) else _BY_CODE.get(key, key)
        if set(modifiers) - _MODIFIERS.keys() or not (key in _KEYS or (len(key) == 1 and "!" <= key <= "~")):
            raise SetupError(f'"{keys}" names no key. Write keys as "Enter", "Escape" or "Control+K".')
        return cls(tuple(modifiers), key)

    @property
    def keysyms(self) -> list[str]:
        return [_KEYS[name][0] if name in _KEYS else name for name in (*self.modifiers, self.key)]

    @property
    def electron_key(self) -> str:
        return _KEYS[self.key][1] if self.key in _KEYS else self.key.replace("+", "Plus")

    @property
    def accelerator(self) -> str:
        return "+".join([*self.modifiers, self.electron_key])
