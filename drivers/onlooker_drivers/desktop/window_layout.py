"""A window as the main process describes it, and how its views make up one snapshot and one picture."""

import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from PIL import Image
from playwright.sync_api import Page

from onlooker_drivers.screen.snapshot import PageSnapshot, ScreenElement

Box = Sequence[float]
"""Left, top, right and bottom, within the window."""

_BLANK = "the page is blank"


@dataclass(frozen=True)
class View:
    """The window's own page, a BrowserView or a WebContentsView."""

    page: Page | None
    """None until Playwright has attached to it."""
    contents: int
    box: Box
    address: str
    zoom: float
    opaque: bool

    def in_own_pixels(self, box: Box) -> dict[str, float]:
        sides = ("left", "top", "right", "bottom")
        return {side: (box[index] - self.box[index % 2]) / self.zoom for index, side in enumerate(sides)}


@dataclass(frozen=True)
class WindowLayout:
    id: int
    title: str
    minimised: bool
    hidden: bool
    enabled: bool
    modal: "WindowLayout | None"
    """The modal window that is open over it."""
    handle: int
    size: Sequence[int]
    views: tuple[View, ...]
    """From the back to the front."""

    @property
    def pages(self) -> list[Page]:
        return [view.page for view in self.views if view.page]

    @property
    def why_unseen(self) -> str | None:
        return "minimised" if self.minimised else "hidden" if self.hidden else None

    @property
    def obstacle(self) -> str | None:
        """Why a person cannot use it, to follow "it is"."""
        if self.modal:
            return f'behind the modal window "{self.modal.title}"'
        return self.why_unseen or (None if self.enabled else "in a window that the app has disabled")

    def is_covered(self, view: View, by: Iterable[Box]) -> bool:
        left, top, right, bottom = view.box
        seen = max(left, 0), max(top, 0), min(right, self.size[0]), min(bottom, self.size[1])
        return any(holds(box, seen) for box in by)


def holds(outer: Box, inner: Box) -> bool:
    return outer[0] <= inner[0] and outer[1] <= inner[1] and outer[2] >= inner[2] and outer[3] >= inner[3]


def joined(snapshots: Sequence[PageSnapshot]) -> PageSnapshot:
    """One snapshot of a window's views. Like a frame, a view that cannot be read yet makes the window busy."""
    readable = [each for each in snapshots if not each.problem]
    problems = [each.problem for each in snapshots if each.problem and each.problem != _BLANK]
    if frozen := next((problem for problem in problems if "frozen" in problem), None):
        return PageSnapshot(problem=frozen)
    if len(snapshots) == 1:
        return snapshots[0]
    if not readable:
        return PageSnapshot(problem=next(iter(problems), _BLANK))
    return replace(
        readable[0],
        root=ScreenElement(
            "page",
            text="\n".join(each.root.text for each in readable),
            source_text="\n".join(each.root.source_text for each in readable),
        ),
        elements=tuple(element for each in readable for element in each.elements),
        busy=any(each.busy for each in readable) or any("failed to load" not in problem for problem in problems),
        covered_text=" ".join(each.covered_text for each in snapshots),
    )


def composed(size: Sequence[int], pictures: Iterable[tuple[Box, bytes]]) -> bytes:
    """One PNG of a window, from those of its views."""
    whole = Image.new("RGB", (size[0], size[1]), "white")
    for box, png in pictures:
        left, top, right, bottom = map(int, box)
        picture = Image.open(io.BytesIO(png)).convert("RGBA").resize((right - left, bottom - top))
        whole.paste(picture, (left, top), picture)
    file = io.BytesIO()
    whole.save(file, "PNG", compress_level=1)
    return file.getvalue()
