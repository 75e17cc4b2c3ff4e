"""How a screen compares with its approved picture."""

from dataclasses import dataclass


@dataclass(frozen=True)
class PictureDifference:
    size: tuple[int, int]
    approved_size: tuple[int, int] | None
    """None when no picture has been approved."""
    compared: int = 0
    differing: int = 0
    """Both in pixels, outside the masks."""
    area: tuple[int, int, int, int] | None = None
    """Left, top, right and bottom of all that differs."""

    @property
    def percent(self) -> float:
        return 100 * self.differing / self.compared
