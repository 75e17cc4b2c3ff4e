"""Attaches and drops files, drags and scrolls, with the browser's own input events."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from playwright.sync_api import ElementHandle, Error, FloatRect, Page, TimeoutError

from onlooker_drivers.browser import playwright_internals
from onlooker_drivers.core.errors import ProductFault
from onlooker_drivers.screen import search
from onlooker_drivers.screen.driver import Screen
from onlooker_drivers.screen.locations import ScreenLocation
from onlooker_drivers.screen.page_reader import handle_of
from onlooker_drivers.screen.references import Name, Reference
from onlooker_drivers.screen.snapshot import ScreenElement
from onlooker_drivers.screen.words import box_of, point_at, reveal, script_on_element

Point = tuple[float, float]

_WHEEL_POINT = script_on_element("scrolling.js")
_SCROLLING_ENDED = """() => new Promise((done) => {
  let last = performance.now();
  const [began, note] = [last, () => void (last = performance.now())];
  addEventListener("scroll", note, true);
  (function check() {
    if (performance.now() - last < 150 && performance.now() - began < 3000) return requestAnimationFrame(check);
    done(removeEventListener("scroll", note, true));
  })();
})"""
_NEXT_FRAME = "() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
_SLOWEST_FRAME = 5
_ALL_THE_WAY = 10_000_000
_DRAG_STEPS = 12
_PICK_UP_PIXELS = 6
"""Enough for the browser to take it for a drag."""
_DWELL = 0.1
"""Seconds of each pause in a drag. Libraries take hold on a timer, and look at what is under the pointer on another."""
_COPY_LINK_OR_MOVE = 1 | 2 | 16


def attach(screen: Screen, files: Sequence[Path], name: Name, location: ScreenLocation) -> None:
    """Clicks the thing, and picks the files in the chooser that opens."""

    def choose(element: ScreenElement, handle: ElementHandle, ms: float) -> None:
        failure = f"Could not attach a file to {Reference.to(name)} {location}"
        is_clicked = False
        try:
            with screen.monitor.windows.attaching(), _page_of(element).expect_file_chooser(timeout=ms) as opened:
                handle.click(position=point_at(element, handle), timeout=ms)
                is_clicked = True
        except TimeoutError:
            if is_clicked:
                raise ProductFault(f"{failure}: clicking {element} did not open the page's file chooser.") from None
            raise
        if len(files) > 1 and not opened.value.is_multiple():
            raise ProductFault(f"{failure}: it takes only one file.")
        opened.value.set_files(files, timeout=ms)

    screen.act_on("attach a file to", name, search.ANYTHING, location, choose, any_words=True)


def drop_files(screen: Screen, files: Sequence[Path], name: Name, location: ScreenLocation) -> None:
    """Drags the files in from outside the window."""

    def drop(element: ScreenElement, handle: ElementHandle, ms: float) -> None:
        page, (x, y) = _page_of(element), _point_on(element, handle)
        data = {"items": [], "files": list(map(str, files)), "dragOperationsMask": _COPY_LINK_OR_MOVE}
        session = page.context.new_cdp_session(page)
        # A drop zone may show only once a file is over the window.
        for event in ("dragEnter", "dragOver", "dragOver", "dragOver", "drop"):
            session.send("Input.dispatchDragEvent", {"type": event, "x": x, "y": y, "data": data}, timeout=ms)
            _wait_for(page, _NEXT_FRAME)

    screen.act_on("drop a file on", name, search.ANYTHING, location, drop, any_words=True)


def drag_to(
    screen: Screen, name: Name, location: ScreenLocation, target: Name, target_location: ScreenLocation
) -> None:
    def find_target() -> ElementHandle | str:
        found = search.find(screen.snapshot(target_location), target, search.ANYTHING, any_words=True)
        return found if isinstance(found, str) else handle_of(found)

    # First before the drag, which may add a copy of what is dragged. A bin may show only during it.
    screen.snapshot_until(
        location, lambda now: not isinstance(search.find(now, name, search.ANYTHING, any_words=True), str)
    )
    handle = find_target()
    page, start = _pick_up(screen, name, location)
    try:
        if isinstance(handle, str) or not handle.is_visible():
            handle = screen.waiter.until(find_target, lambda found: not isinstance(found, str))
        if isinstance(handle, str):
            raise ProductFault(
                f"Could not drag {Reference.to(name)} to {Reference.to(target)} {target_location}: {handle}"
            )
        handle.scroll_into_view_if_needed()
        _carry(page, start, _centre(box_of(handle)))
    finally:
        _let_go(page)


def drag_by(screen: Screen, name: Name, location: ScreenLocation, right: float, down: float) -> None:
    page, (x, y) = _pick_up(screen, name, location)
    try:
        _carry(page, (x, y), (x + right, y + down))
    finally:
        _let_go(page)


def scroll(screen: Screen, location: ScreenLocation, direction: int, *, all_the_way: bool = False) -> None:
    """Turns the wheel by most of a screenful. `direction` is 1 for down and -1 for up."""
    snapshot = screen.snapshot_until(location, lambda snapshot: not snapshot.problem)
    if snapshot.problem:
        raise ProductFault(f"Could not scroll {location}: {snapshot.problem}")
    page = _page_of(snapshot.root) if location.within else screen.page_at(location)
    handle = handle_of(snapshot.root) if location.within else page.query_selector(":root")
    assert handle
    if obstacle := screen.monitor.windows.reach(handle, focus=False):
        raise ProductFault(f"Could not scroll {location}: it is {obstacle}.")
    screen.waiter.before_action()
    point, box = handle.evaluate(_WHEEL_POINT), box_of(handle)
    page.mouse.move(box["x"] + point["x"], box["y"] + point["y"])
    page.mouse.wheel(0, direction * (_ALL_THE_WAY if all_the_way else 0.8 * point["height"]))
    _wait_for(page, _NEXT_FRAME)
    _wait_for(page, _SCROLLING_ENDED)


def scroll_to(screen: Screen, name: Name, location: ScreenLocation) -> None:
    """Scrolls down until it is there, as a long list draws or loads only what is near, and brings it into view."""

    def look() -> ScreenElement | str:
        snapshot = screen.snapshot(location)
        found = search.find(snapshot, name, search.ANYTHING, any_words=True)
        if isinstance(found, str) and not snapshot.problem and not search.is_ambiguous(found):
            scroll(screen, location, 1)
        return found

    if isinstance(found := screen.waiter.until(look, lambda found: not isinstance(found, str)), str):
        raise ProductFault(f"Could not scroll to {Reference.to(name)} {location}: {found}")
    screen.act_on(
        "scroll to",
        name,
        search.ANYTHING,
        location,
        lambda it, handle, _: reveal(it, handle),
        any_words=True,
        if_disabled=True,
    )
    _wait_for(_page_of(found), _NEXT_FRAME)


def _pick_up(screen: Screen, name: Name, location: ScreenLocation) -> tuple[Page, Point]:
    start = (0.0, 0.0)

    def point(element: ScreenElement, handle: ElementHandle, ms: float) -> None:
        nonlocal start
        handle.hover(position=point_at(element, handle), timeout=ms)
        start = _point_on(element, handle)

    page = _page_of(screen.act_on("drag", name, search.ANYTHING, location, point, any_words=True))
    page.mouse.move(*start)
    page.mouse.down()
    playwright_internals.pause(page.context, 3 * _DWELL)
    page.mouse.move(start[0] + _PICK_UP_PIXELS, start[1], steps=2)
    playwright_internals.pause(page.context, _DWELL)
    return page, start


def _carry(page: Page, start: Point, end: Point) -> None:
    for step in range(1, _DRAG_STEPS + 1):
        x, y = (a + (b - a) * step / _DRAG_STEPS for a, b in zip(start, end, strict=True))
        page.mouse.move(x, y)
        _wait_for(page, _NEXT_FRAME)
    # A held drag goes on firing `dragover`, which a list ignores while its items slide.
    for nudge in (1, -1, 0):
        playwright_internals.pause(page.context, _DWELL)
        page.mouse.move(end[0] + nudge, end[1])
    _wait_for(page, _NEXT_FRAME)


def _let_go(page: Page) -> None:
    with suppress(Error):
        page.mouse.up()


def _wait_for(page: Page, script: str) -> None:
    """The page may navigate or close meanwhile."""
    with suppress(Error):
        playwright_internals.evaluate(page.main_frame, script, timeout=_SLOWEST_FRAME)


def _point_on(element: ScreenElement, handle: ElementHandle) -> Point:
    reveal(element, handle)
    position, box = point_at(element, handle), box_of(handle)
    return (box["x"] + position["x"], box["y"] + position["y"]) if position else _centre(box)


def _centre(box: FloatRect) -> Point:
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def _page_of(element: ScreenElement) -> Page:
    assert element.origin
    return element.origin[0].page
