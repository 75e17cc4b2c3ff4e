"""The project's approved pictures."""

import time
from collections.abc import Callable, Sequence
from math import ceil, floor
from pathlib import Path

from playwright.sync_api import Error

from onlooker_drivers.core.errors import ProductFault, SetupError
from onlooker_drivers.core.evidence import Media
from onlooker_drivers.core.scenario_context import ScenarioContext
from onlooker_drivers.core.waiting import eventually
from onlooker_drivers.screen import search
from onlooker_drivers.screen.driver import Screen
from onlooker_drivers.screen.locations import ScreenLocation
from onlooker_drivers.screen.page_reader import handle_of
from onlooker_drivers.screen.picture_comparison import Picture, Rectangle, allure_image_diff, close_ups, compare
from onlooker_drivers.screen.picture_difference import PictureDifference
from onlooker_drivers.screen.snapshot import ScreenElement

FOLDER = "approved"
_SLOWEST_SHOT_MS = 30_000
_STILL = 0.5


class ApprovedPictures:
    def __init__(
        self, screen: Screen, scenario: ScenarioContext, location: ScreenLocation, masks: Sequence[str]
    ) -> None:
        self._screen = screen
        self._scenario = scenario
        self._location = location
        self._masks = masks

    def compare_with(self, name: str, accept: Callable[[PictureDifference], object]) -> PictureDifference:
        """Waits for the screen to match the approved picture. With `--approve`, a mismatch replaces that picture."""
        path = approved_path(self._scenario.run.root, name)
        approved = _read(path)
        if self._scenario.run.approve or not approved:
            seen = self._at_rest()
        else:
            seen = eventually(self._take, lambda it: accept(compare(it, approved)), timeout=self._timeout)
        difference = compare(seen, approved)
        if accept(difference):
            return difference
        if approved:
            for caption, picture in close_ups(seen, approved).items():
                self._scenario.evidence.attach(f"{name}: {caption}", picture.png(), Media.PNG, headline=True)
            self._scenario.evidence.attach(
                f"Difference from {name}", allure_image_diff(seen, approved), Media.IMAGE_DIFF
            )
        self._scenario.evidence.attach(f"{name}, as seen", seen.png(), Media.PNG, headline=not approved)
        if not self._scenario.run.approve:
            return difference
        # Another scenario may be reading it.
        draft = path.with_suffix(f".{self._scenario.key}")
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(seen.png())
        draft.replace(path)
        self._scenario.evidence.note(f"Picture {name}", "approved by this run, and so not checked")
        return compare(seen, seen)

    @property
    def _timeout(self) -> float:
        return self._scenario.run.step_timeout

    def _at_rest(self) -> Picture:
        self._screen.snapshot_at_rest(self._location, lambda snapshot: not snapshot.problem, absence=True)
        pictures = [self._take()]

        def is_still() -> bool:
            time.sleep(_STILL)
            pictures[:] = pictures[-1], self._take()
            return not compare(*pictures).differing

        if not eventually(is_still, timeout=self._timeout) and self._scenario.run.approve:
            raise ProductFault(
                f"What shows {self._location} keeps changing, so it cannot be approved. Mask what moves."
            )
        return pictures[-1]

    def _take(self) -> Picture:
        def attempt() -> Picture | str:
            try:
                return self._try_to_take()
            except Error as error:
                return error.message.splitlines()[0]

        picture = eventually(attempt, lambda result: isinstance(result, Picture), timeout=self._timeout)
        if isinstance(picture, str):
            raise ProductFault(f"Could not take a picture {self._location}: {picture}")
        return picture

    def _try_to_take(self) -> Picture | str:
        page, snapshot = self._screen.page_at(self._location), self._screen.snapshot(self._location)
        if snapshot.problem:
            return snapshot.problem
        container = handle_of(snapshot.root) if self._location.within else None
        png = (container or page).screenshot(animations="disabled", scale="css", timeout=_SLOWEST_SHOT_MS)
        if not container:
            png = self._screen.monitor.windows.with_views(page, png, _SLOWEST_SHOT_MS / 1000)
        corner = _box(snapshot.root)[:2] if container else (0, 0)
        masks = []
        for name in self._masks:
            element = search.find(snapshot, name, search.ANYTHING)
            if isinstance(element, str):
                return f'"{name}" cannot be left out, as {element}'
            masks.append(_box(element, *corner))
        return Picture.read(png, tuple(masks))


def approved_path(root: Path, name: str) -> Path:
    folder = (root / FOLDER).resolve()
    path = (folder / f"{name.removesuffix('.png')}.png").resolve()
    if not name.strip() or not path.is_relative_to(folder):
        raise SetupError(f'"{name}" cannot name a picture: it has to be a name inside {folder}, such as "popup/empty".')
    return path


def _read(path: Path) -> Picture | None:
    try:
        return Picture.read(path.read_bytes()) if path.exists() else None
    except (OSError, ValueError):
        raise SetupError(f"{path} cannot be read as a picture. Restore it, or delete it and approve it anew.") from None


def _box(element: ScreenElement, left: int = 0, top: int = 0) -> Rectangle:
    box = handle_of(element).bounding_box()
    if not box:
        raise Error(f"{element} has gone")
    x, y = box["x"] - left, box["y"] - top
    return floor(x), floor(y), ceil(x + box["width"]), ceil(y + box["height"])
