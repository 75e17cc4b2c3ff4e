"""Tells the page under test, the popup, the side panel and other tabs apart."""

from contextlib import suppress
from urllib.parse import urljoin, urlsplit

from playwright.sync_api import Error, Page

from onlooker_drivers.browser import playwright_internals
from onlooker_drivers.core.errors import ProductFault
from onlooker_drivers.core.waiting import eventually
from onlooker_drivers.extension.browser import HIDDEN_PAGE_SUFFIX, ExtensionBrowser
from onlooker_drivers.extension.devtools import BROWSER_TIMEOUT
from onlooker_drivers.screen.locations import PageKind, ScreenLocation, title_fits
from onlooker_drivers.screen.page_reader import title_of

# One file may serve as popup, side panel and tab, so its address says nothing.
_KIND = """async () => {
  if (location.protocol !== "chrome-extension:") return null;
  if (!chrome.extension) return "hidden";
  if (chrome.extension.getViews({ type: "popup" }).includes(window)) return "popup";
  if (await chrome.tabs.getCurrent()) return "window";
  return (await chrome.runtime.getContexts({ contextTypes: ["SIDE_PANEL"] })).length ? "side panel" : "window";
}"""


class OpenPages:
    def __init__(self, browser: ExtensionBrowser, options_page: str | None, timeout: float) -> None:
        self._browser = browser
        self._options_path = options_page and urlsplit(urljoin("/", options_page)).path
        self._timeout = timeout
        self._kinds: dict[Page, str] = {}
        self.last_used: Page | None = None
        """The page that the running step has last used."""

    def visible(self) -> list[Page]:
        self._browser.pause()
        return [page for page in self._browser.context.pages if self._kind(page) != "hidden"]

    def tabs(self) -> list[Page]:
        return [page for page in self.visible() if self._kind(page) == "window"]

    def find(self, location: ScreenLocation) -> Page | None:
        """The page at that location, or the newest of several."""
        if location.page_kind is PageKind.MAIN:
            return None if self._browser.page.is_closed() else self._browser.page
        return next((page for page in reversed(self.visible()) if self._is_at(page, location)), None)

    def use(self, location: ScreenLocation) -> Page:
        """Waits for the page at that location, and records it as `last_used`."""
        if page := eventually(lambda: self.find(location), timeout=self._timeout, pause=self._browser.pause):
            self.last_used = page
            return page
        missing = {
            PageKind.MAIN: "The page's tab has been closed",
            PageKind.WINDOW: f'No tab or window is titled "{location.title}"',
        }.get(location.page_kind, f"The {location.page_kind.value} is not open")
        listed = [f'the "{title_of(page)}" {self._kind(page)} ({page.url})' for page in self.visible()]
        raise ProductFault(f"{missing}. Open now: {'; '.join(listed) or 'nothing'}.")

    def _is_at(self, page: Page, location: ScreenLocation) -> bool:
        kind = self._kind(page)
        if location.page_kind is PageKind.WINDOW:
            return kind == "window" and title_fits(location.title or "", title_of(page))
        if location.page_kind is PageKind.OPTIONS:
            address = urlsplit(page.url)
            return (kind, address.scheme, address.path) == ("window", "chrome-extension", self._options_path)
        return kind == str(location.page_kind.value)

    def _kind(self, page: Page) -> str:
        if page.url.endswith(HIDDEN_PAGE_SUFFIX) or not page.url:
            return "hidden"
        if page.url.startswith("chrome-extension://") and page not in self._kinds:
            with suppress(Error):
                if kind := playwright_internals.evaluate(page.main_frame, _KIND, timeout=BROWSER_TIMEOUT):
                    self._kinds[page] = kind
            return self._kinds.get(page, "hidden")
        return self._kinds.get(page, "window")
