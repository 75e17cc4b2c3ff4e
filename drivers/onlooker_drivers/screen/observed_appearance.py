"""Where something was and what colours it had, at one moment."""

from dataclasses import dataclass

from onlooker_drivers.screen.colours import Rgb


@dataclass(frozen=True)
class Appearance:
    label: str
    box: tuple[float, float, float, float]
    """Left, top, right and bottom, in the window."""
    in_view: bool
    background: Rgb = (0, 0, 0)
    letters: tuple[Rgb, ...] = ()
    """The colour of each run of its text."""
