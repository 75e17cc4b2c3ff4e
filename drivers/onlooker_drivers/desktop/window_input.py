"""What a person does to an app's windows: focusing, pressing keys, closing and resizing."""

import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from playwright.sync_api import BrowserContext, ElementHandle, Error, Page

from onlooker_drivers.browser import playwright_internals
from onlooker_drivers.core.errors import ProductFault
from onlooker_drivers.core.waiting import eventually
from onlooker_drivers.desktop.app_windows import AppWindows
from onlooker_drivers.desktop.file_choosers import answer_file_choosers
from onlooker_drivers.desktop.keyboard import KeyPress
from onlooker_drivers.desktop.main_process import MainProcess
from onlooker_drivers.desktop.window_layout import WindowLayout, holds
from onlooker_drivers.screen.recording import Recording

if TYPE_CHECKING:
    from onlooker_drivers.desktop.private_display import PrivateDisplay

# Input is handled before the next frame is drawn. A page that draws none has the timer.
_NEXT_FRAME = "() => new Promise((done) => (requestAnimationFrame(() => done()), setTimeout(done, 100)))"
_SIZE = "() => [innerWidth, innerHeight]"


class UsableWindows(AppWindows):
    """On a private display keys and focus are the display's own. On any other they never leave the app."""

    answers_file_choosers = True

    def __init__(
        self,
        context: BrowserContext,
        main_process: Callable[[], MainProcess | None],
        recording: Recording,
        selectors: Mapping[str, str],
        timeout: float,
        display: "PrivateDisplay | None",
    ) -> None:
        super().__init__(context, main_process, recording, selectors, timeout)
        answer_file_choosers(context, main_process, unless=lambda: self._is_attaching)
        self._display = display

    def reach(self, handle: ElementHandle, *, focus: bool = True) -> str | None:
        frame = handle.owner_frame()
        if not (frame and (layout := self.layout_of(frame.page))):
            return None
        if obstacle := layout.obstacle or _view_over(layout, frame.page, handle):
            return obstacle
        if focus:
            self._call("dismissMenu")
            self._focus(layout, self._contents[frame.page])
        return None

    def press_global_shortcut(self, keys: str) -> bool:
        press = KeyPress.parse(keys)
        if not self._call("isGlobalShortcut", press.accelerator):
            return False
        if self._display:
            self._display.press(press.keysyms, next(iter(self._display.titles()), None))
        else:
            self._call("fireGlobalShortcut", press.accelerator)
        return True

    def press(self, page: Page, keys: str) -> None:
        press, layout = KeyPress.parse(keys), self.layout_of(page)
        # A modal window takes the keys of the window behind it, and an open menu those of both.
        while layout and layout.modal:
            layout = layout.modal
        if layout and (obstacle := layout.obstacle):
            raise ProductFault(f'Could not press "{keys}": the page is {obstacle}.')
        if self._call("dismissMenu") and press == KeyPress((), "Escape"):
            return
        contents = self._focus(layout) if layout else None
        if self._display and (window := layout.handle if layout else self._display_window(page)):
            self._display.activate(window)
            self._display.press(press.keysyms, window)
        elif contents:
            self._call("sendKey", contents, press.electron_key, press.modifiers)
        else:
            super().press(page, keys)
        for each in self.pages_in(layout.pages[0]) if layout and layout.pages else [page]:
            self._await_frame(each)

    def close(self, page: Page) -> str | None:
        """Returns once the window has closed or the app has refused. The result is why it could not be asked."""
        if layout := self.layout_of(page):
            self._call("dismissMenu")
            if obstacle := f"it is {layout.obstacle}" if layout.obstacle else self._call("closeWindow", layout.id):
                return str(obstacle)
            if eventually(lambda: self._call("isClosing", layout.id), lambda closing: not closing, **self._waiting):
                return f"the app neither closed it nor refused within {self._timeout:g} s"
        elif self._display and (window := self._display_window(page, by_title=True)):
            self._display.ask_to_close(window)
        else:
            page.evaluate("() => void setTimeout(() => window.close())")
        return None

    def resize(self, page: Page, width: int, height: int) -> str | None:
        """The result is why it could not be done."""
        if not (layout := self.layout_of(page)):
            return "it has closed"
        if (
            obstacle := f"it is {layout.obstacle}"
            if layout.obstacle
            else self._call("resize", layout.id, width, height)
        ):
            return str(obstacle)

        def fits(size: list[int] | None) -> bool:
            # Chromium takes a pixel off a window that has the very size of the screen.
            return size is not None and abs(size[0] - width) <= 1 and abs(size[1] - height) <= 1

        eventually(lambda: self._call("sizeOf", layout.id), fits, **self._waiting)
        if self._display:
            self._display.activate(layout.handle)
        eventually(lambda: self._has_laid_out(page), **self._waiting)
        size = self._call("sizeOf", layout.id)
        return None if fits(size) else "the app made it {} by {}".format(*size) if size else "it has closed"

    def prepare_menu_bar(self, page: Page) -> str | None:
        """Brings the window to the front, as a click on its menu bar does, or says why that is out of reach."""
        if layout := self.layout_of(page):
            # On macOS the menu bar is the screen's, and stays when the app shows no window.
            if layout.hidden and sys.platform == "darwin":
                return None
            if layout.obstacle:
                return f"its window is {layout.obstacle}"
            self._focus(layout)
        return None

    def _has_laid_out(self, page: Page) -> bool:
        layout = self.layout_of(page)
        for view in [view for view, _ in self._uncovered(layout)] if layout else []:
            if view.page:
                self._await_frame(view.page)
                wanted = view.in_own_pixels(view.box)
                with suppress(Error):
                    # Docked DevTools take one of the two.
                    width, height = playwright_internals.evaluate(view.page.main_frame, _SIZE, timeout=self._timeout)
                    if min(abs(width - wanted["right"]), abs(height - wanted["bottom"])) > 2:
                        return False
        return True

    def _focus(self, layout: WindowLayout, contents: int | None = None) -> Any:
        if self._display:
            self._display.activate(layout.handle)
        return self._call("focus", layout.id, contents)

    def _await_frame(self, page: Page) -> None:
        with suppress(Error):
            playwright_internals.evaluate(page.main_frame, _NEXT_FRAME, timeout=self._timeout)

    def _display_window(self, page: Page, *, by_title: bool = False) -> int | None:
        """Without the main process: the window with the page's title, or else the front one."""
        titles, title = self._display.titles() if self._display else {}, page.title()
        named = [window for window, each in titles.items() if each == title]
        return next(reversed(named or ([] if by_title and len(titles) > 1 else list(titles))), None)

    @property
    def _waiting(self) -> dict[str, Any]:
        return {"timeout": self._timeout, "pause": lambda seconds: playwright_internals.pause(self._context, seconds)}


def _view_over(layout: WindowLayout, page: Page, handle: ElementHandle) -> str | None:
    """A view takes the pointer even where it is transparent."""
    if page not in layout.pages[:-1]:
        return None
    index = next(index for index, view in enumerate(layout.views) if view.page is page)
    own = layout.views[index]

    def is_covered() -> bool:
        if not (box := handle.bounding_box()):
            return False
        x = own.box[0] + (box["x"] + box["width"] / 2) * own.zoom
        y = own.box[1] + (box["y"] + box["height"] / 2) * own.zoom
        return any(holds(view.box, (x, y, x, y)) for view in layout.views[index + 1 :])

    # A person would scroll it out from under the view.
    for place in ("nearest", "center", "start", "end"):
        handle.evaluate("(element, block) => element.scrollIntoView({ block, behavior: 'instant' })", place)
        if not is_covered():
            return None
    return "behind another view of its window"
