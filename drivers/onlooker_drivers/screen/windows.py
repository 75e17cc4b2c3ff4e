"""How a page stands for the window that a person sees and uses."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from playwright.sync_api import ElementHandle, Page

from onlooker_drivers.screen.keys import chord
from onlooker_drivers.screen.page_reader import take_snapshot
from onlooker_drivers.screen.screenshot import take_screenshot
from onlooker_drivers.screen.snapshot import PageSnapshot


class Windows:
    """In a browser a window is one page, always within reach. A target whose windows are more overrides this."""

    answers_file_choosers = False

    def __init__(self, selectors: Mapping[str, str]) -> None:
        """`selectors` is [names] from the settings."""
        self._selectors = selectors
        self._is_attaching = False

    @contextmanager
    def attaching(self) -> Iterator[None]:
        """Meanwhile the caller answers a file chooser, and the target does not."""
        self._is_attaching = True
        try:
            yield
        finally:
            self._is_attaching = False

    def snapshot(self, page: Page, timeout: float) -> PageSnapshot:
        return take_snapshot(page, timeout, self._selectors)

    def screenshot(self, page: Page, timeout: float) -> bytes | None:
        """None if the window does not show."""
        return take_screenshot(page, timeout)

    def with_views(self, page: Page, png: bytes, timeout: float) -> bytes:
        """A picture of the page, with the window's other pages drawn over it."""
        return png

    def pages_in(self, page: Page) -> list[Page]:
        """The pages whose words show in this page's window."""
        return [page]

    def reach(self, handle: ElementHandle, *, focus: bool = True) -> str | None:
        """Brings the element's window to the front, or says why a person could not get at the element."""
        return None

    def press_global_shortcut(self, keys: str) -> bool:
        """Presses the keys if they work whichever window has the focus, and says whether they do."""
        return False

    def press(self, page: Page, keys: str) -> None:
        page.keyboard.press(chord(keys))
