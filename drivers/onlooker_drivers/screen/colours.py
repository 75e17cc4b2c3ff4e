"""Colours by the names that people give them. Neighbouring names overlap, as people's use of them does."""

from colorsys import rgb_to_hls

Rgb = tuple[int, int, int]

_HUES = {
    "red": (340, 18),
    "orange": (14, 45),
    "yellow": (42, 68),
    "green": (66, 178),
    "blue": (172, 255),
    "teal": (160, 195),
    "purple": (240, 318),
    "pink": (298, 350),
    "brown": (8, 50),
}
NAMES = (*_HUES, "black", "white", "grey")
_SAME = 6
"""The most, of 255, by which a channel may differ from a colour that is given by its code."""


def names_of(colour: Rgb) -> list[str]:
    """The names that fit, the likeliest first."""
    hue, lightness, saturation = rgb_to_hls(*(channel / 255 for channel in colour))
    chroma = (max(colour) - min(colour)) / 255
    # Designers' greys have a tint, and their pale alert boxes have little more.
    if saturation < 0.22 or chroma < (0.12 if lightness < 0.5 else 0.04):
        fits = {"black": lightness <= 0.22, "white": lightness >= 0.93, "grey": 0.1 <= lightness <= 0.97}
        return [name for name, does in fits.items() if does]
    fits = {name: (hue * 360 - start) % 360 <= (end - start) % 360 for name, (start, end) in _HUES.items()}
    fits["pink"] = (fits["pink"] and lightness >= 0.42) or (fits["red"] and lightness >= 0.75)
    fits["purple"] = (fits["purple"] and (hue * 360 > 250 or saturation < 0.9)) or (
        318 < hue * 360 < 340 and lightness < 0.42
    )
    fits["brown"] &= lightness <= 0.42
    fits["orange"] &= lightness >= 0.3
    return [name for name, does in fits.items() if does] or ["brown"]


def brightness(colour: Rgb) -> float:
    """From 0 to 1, as the eye has it (ITU-R BT.601)."""
    return (0.299 * colour[0] + 0.587 * colour[1] + 0.114 * colour[2]) / 255


def is_called(colour: Rgb, words: str) -> bool:
    """`words` are a name, "light" or "dark", both, or a code such as #ff8800."""
    if words.startswith("#"):
        digits = words[1:] if len(words) == 7 else "".join(2 * digit for digit in words[1:])
        return all(abs(a - b) <= _SAME for a, b in zip(colour, bytes.fromhex(digits), strict=True))
    lightness = (max(colour) + min(colour)) / 510
    if words in ("light", "dark"):
        return brightness(colour) > 0.6 if words == "light" else brightness(colour) < 0.4
    shade, _, name = words.rpartition(" ")
    return name in names_of(colour) and {"light": lightness > 0.58, "dark": lightness < 0.42, "": True}[shade]


def described(colour: Rgb) -> str:
    name = names_of(colour)[0]
    shades = [f"{shade} {name}" for shade in ("light", "dark") if name not in ("black", "white")]
    return f"{next((each for each in shades if is_called(colour, each)), name)} (#{bytes(colour).hex()})"
