"""An app's windows as a person sees them: with their own titles, and with their views and webviews as parts."""

import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from playwright.sync_api import BrowserContext, ElementHandle, Error, Page

from onlooker_drivers.browser import playwright_internals
from onlooker_drivers.core.errors import ProductFault
from onlooker_drivers.desktop import window_search
from onlooker_drivers.desktop.main_process import MainProcess, MainProcessEnded
from onlooker_drivers.desktop.window import AppWindow
from onlooker_drivers.desktop.window_layout import Box, View, WindowLayout, composed, joined
from onlooker_drivers.screen.page_reader import take_snapshot
from onlooker_drivers.screen.recording import Recording
from onlooker_drivers.screen.screenshot import take_screenshot
from onlooker_drivers.screen.snapshot import PageSnapshot
from onlooker_drivers.screen.windows import Windows

_PAINTS = """() => [
  innerWidth > 0 || document.readyState !== "complete",
  [document.documentElement, document.body].some(
    (each) => each && getComputedStyle(each).backgroundColor.startsWith("rgb(")),
]"""
_GUEST = """(frame) => {
  const webview = frame.getRootNode().host;
  try { return [webview.getWebContentsId(), webview.getURL()] } catch { return [null, null] }
}"""


class AppWindows(Windows):
    """A window is known by any page that is or was in it. Without the main process, each page is a window."""

    def __init__(
        self,
        context: BrowserContext,
        main_process: Callable[[], MainProcess | None],
        recording: Recording,
        selectors: Mapping[str, str],
        timeout: float,
    ) -> None:
        super().__init__(selectors)
        self._context = context
        self._main_process = main_process
        self._recording = recording
        self._timeout = timeout
        self._targets: dict[Page, dict[str, Any]] = {}
        self._contents: dict[Page, int] = {}
        self._window_ids: dict[Page, int] = {}
        self._covers: set[Page] = set()

    def layouts(self) -> list[WindowLayout]:
        pages = self._pages()
        if not (found := self._call("windows", [self._targets[page]["targetId"] for page in pages])):
            return []
        known = {page: ids for page, ids in zip(pages, found["pages"], strict=True) if ids}
        self._contents |= {page: contents for page, (contents, _) in known.items()}
        by_contents = {self._contents[page]: page for page in known}
        by_id = {window["id"]: window for window in found["windows"]}

        def layout(window: dict[str, Any]) -> WindowLayout:
            views = tuple(View(by_contents.get(view["contents"]), **view) for view in window["views"])
            modal = by_id.get(window["modal"])
            return replace(WindowLayout(**window), views=views, modal=layout(modal) if modal else None)

        layouts = [layout(window) for window in found["windows"]]
        self._window_ids |= {page: each.id for each in layouts for page in each.pages}
        for page, (_, host) in known.items():
            if by_contents.get(host) in self._window_ids:
                self._window_ids[page] = self._window_ids[by_contents[host]]
        return layouts

    def layout_of(self, page: Page) -> WindowLayout | None:
        return next((each for each in self.layouts() if each.id == self._window_ids.get(page)), None)

    def by_page(self) -> dict[Page, AppWindow]:
        """Each window that has a page, by its hindmost one. Every page is asked, so that a frozen one is noticed."""
        states = window_search.list_windows(self._context, self._timeout)
        if not self._main_process() or (states and all(state.frozen for state in states.values())):
            pages = self._pages()
            return {
                page: state
                for page, state in states.items()
                if state.frozen or (page in pages and not self._is_guest(page))
            }
        windows = {}
        for layout in self.layouts():
            if pages := [page for page in layout.pages if page in states]:
                parts = [state for page, state in states.items() if self._window_ids.get(page) == layout.id]
                windows[pages[0]] = replace(
                    states[pages[0]],
                    title=layout.title,
                    hidden=layout.hidden,
                    minimised=layout.minimised,
                    loading=all(states[page].loading for page in pages),
                    frozen=any(part.frozen for part in parts),
                    view_addresses=tuple(states[page].address for page in pages[1:]),
                )
        return windows

    def is_any_loading(self) -> bool:
        """Whether a page is on its way, which may yet become a window."""
        states = window_search.list_windows(self._context, self._timeout)
        if self._main_process():
            views = [view for layout in self.layouts() for view in layout.views]
            return any(not view.page or view.page not in states or states[view.page].loading for view in views)
        return window_search.count_all(self._context) > sum(not state.loading for state in states.values())

    def snapshot(self, page: Page, timeout: float) -> PageSnapshot:
        return self._read(page, timeout)[0]

    def pages_in(self, page: Page) -> list[Page]:
        layout = self.layout_of(page)
        if any(map(self._is_guest, self._pages())):
            shown = self._read(page, self._timeout)[1]
        elif layout:
            shown = [] if layout.hidden else [view.page for view, _ in self._uncovered(layout) if view.page]
        else:
            shown = [page]
        own = self._window_ids.get(page)
        return shown + [each for each, window in self._window_ids.items() if window == own and each.is_closed()]

    def screenshot(self, page: Page, timeout: float) -> bytes | None:
        """Only the hindmost page gives a picture, so that a window has one."""
        try:
            layout = self.layout_of(page)
        except ProductFault:
            return None
        if not layout:
            return None if self._main_process() or self._is_guest(page) else take_screenshot(page, timeout)
        if layout.hidden or layout.pages[:1] != [page]:
            return None
        return take_screenshot(page, timeout) if _is_plain(layout) else self._composed(layout, timeout)

    def with_views(self, page: Page, png: bytes, timeout: float) -> bytes:
        layout = self.layout_of(page)
        return png if not layout or _is_plain(layout) else self._composed(layout, timeout)

    def _composed(self, layout: WindowLayout, timeout: float) -> bytes:
        views = [view for view, _ in self._uncovered(layout)]
        return composed(layout.size, [(view.box, take_screenshot(view.page, timeout)) for view in views if view.page])

    def _read(self, page: Page, timeout: float) -> tuple[PageSnapshot, list[Page]]:
        """The window's snapshot, and the pages that are in it."""
        pages: list[Page] = []

        def find_guest(frame: ElementHandle) -> Page | None:
            contents, address = frame.evaluate(_GUEST)
            for guest in filter(self._is_guest, self._pages()):
                if self._contents.get(guest) == contents if self._main_process() else guest.url == address:
                    pages.append(guest)
                    return guest
            return None

        def read(part: Page | None, covers: list[dict[str, float]]) -> PageSnapshot:
            if not part:
                return PageSnapshot(problem="the page is still loading")
            pages.append(part)
            self._tell_covers(part, covers)
            return take_snapshot(part, timeout, self._selectors, find_guest)

        if not (layout := self.layout_of(page)):
            return read(page, []), pages
        if layout.why_unseen:
            return PageSnapshot(problem=f'the "{layout.title}" window is {layout.why_unseen}'), []
        views = self._uncovered(layout)
        return joined([read(view.page, [*map(view.in_own_pixels, covers)]) for view, covers in views]), pages

    def _uncovered(self, layout: WindowLayout) -> list[tuple[View, list[Box]]]:
        """The views of which something shows, each with the boxes of the opaque ones in front of it."""
        found: list[tuple[View, list[Box]]] = []
        covers: list[Box] = []
        for view in reversed(layout.views):
            if layout.is_covered(view, covers):
                continue
            is_drawn, has_background = (True, False) if _is_plain(layout) else self._paints(view.page)
            if is_drawn:
                found.insert(0, (view, covers))
                if view.opaque or has_background:
                    covers = [*covers, view.box]
        return found

    def _paints(self, page: Page | None) -> tuple[bool, bool]:
        """Whether the view is drawn, which Electron can fail to do despite its bounds, and has a background."""
        with suppress(Error):
            if page:
                return tuple(playwright_internals.evaluate(page.main_frame, _PAINTS, timeout=self._timeout))
        return True, False

    def _tell_covers(self, page: Page, covers: list[dict[str, float]]) -> None:
        if covers or page in self._covers:
            (self._covers.add if covers else self._covers.discard)(page)
            kept = '(window[Symbol.for("onlooker")] ??= { typed: new WeakMap() })'
            script = f"void ({kept}.covers = {json.dumps(covers)})"
            self._recording.run_in_recorder(page, script)
            with suppress(Error):
                playwright_internals.evaluate(page.main_frame, f"() => {script}", timeout=self._timeout)

    def _call(self, method: str, *arguments: object) -> Any:
        """None if there is no main process to ask."""
        with suppress(MainProcessEnded):
            if main_process := self._main_process():
                return main_process.call(method, *arguments)
        return None

    def _pages(self) -> list[Page]:
        for page in window_search.pages_of(self._context):
            if page not in self._targets:
                with suppress(Error):
                    session = self._context.new_cdp_session(page)
                    self._targets[page] = session.send("Target.getTargetInfo", timeout=self._timeout * 1000)[
                        "targetInfo"
                    ]
        return [page for page in window_search.pages_of(self._context) if page in self._targets]

    def _is_guest(self, page: Page) -> bool:
        return bool(self._targets.get(page, {}).get("type") == "webview")


def _is_plain(layout: WindowLayout) -> bool:
    return [list(view.box) for view in layout.views] == [[0, 0, *layout.size]]
