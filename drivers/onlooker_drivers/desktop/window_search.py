"""Lists an app's pages, and finds the windows that match a title, address or text."""

import re
from collections.abc import Callable
from urllib.parse import unquote

from playwright.sync_api import BrowserContext, Error, Page, TimeoutError

from onlooker_drivers.browser import playwright_internals
from onlooker_drivers.desktop.settings import WindowSettings
from onlooker_drivers.desktop.window import AppWindow
from onlooker_drivers.screen.snapshot import PageSnapshot

NOT_THE_APP = ("devtools://", "chrome://", "chrome-extension://", "chrome-untrusted://")
_STATE = """() => [
  document.title,
  location.href,
  document.visibilityState === "hidden",
  document.readyState === "loading" || (location.href === "about:blank" && !document.title),
]"""
_SPLASH = re.compile("splash", re.IGNORECASE)


def pages_of(context: BrowserContext) -> list[Page]:
    return [page for page in context.pages if not page.url.startswith(NOT_THE_APP)]


def count_all(context: BrowserContext) -> int:
    """The number of windows, including new ones that Playwright does not list yet."""
    assert context.browser
    try:
        targets = context.browser.new_browser_cdp_session().send("Target.getTargets")["targetInfos"]
    except Error:
        return 0
    return sum(target["type"] == "page" and not target["url"].startswith(NOT_THE_APP) for target in targets)


def list_windows(context: BrowserContext, timeout: float) -> dict[Page, AppWindow]:
    playwright_internals.pause(context, 0)
    windows = {}
    for page in pages_of(context):
        try:
            windows[page] = AppWindow(*playwright_internals.evaluate(page.main_frame, _STATE, timeout=timeout))
        except Error as error:
            windows[page] = AppWindow("", page.url, loading=True, frozen=isinstance(error, TimeoutError))
    return {page: window for page, window in windows.items() if not page.is_closed()}


def matching(
    windows: dict[Page, AppWindow], wanted: WindowSettings, read: Callable[[Page], PageSnapshot]
) -> list[Page]:
    def is_wanted(page: Page, window: AppWindow) -> bool:
        if window.hidden or window.loading or window.address.startswith("chrome-error:"):
            return False
        if wanted == WindowSettings():
            return not _SPLASH.search(f"{window.title} {window.address.rpartition('/')[2]}")
        addresses = [window.address, *window.view_addresses]
        return (
            (wanted.title is None or window.is_titled(wanted.title))
            and (wanted.url is None or any(wanted.url in each or wanted.url in unquote(each) for each in addresses))
            and (wanted.shows is None or read(page).count(wanted.shows) > 0)
        )

    return [page for page, window in windows.items() if is_wanted(page, window)]


def described(wanted: WindowSettings) -> str:
    given = wanted.model_dump(exclude_none=True)
    return (
        "a window with " + " and ".join(f'{key} = "{value}"' for key, value in given.items()) if given else "a window"
    )
