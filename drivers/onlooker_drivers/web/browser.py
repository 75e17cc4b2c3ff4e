"""The browser that a worker keeps for web apps. Each scenario gets a context of its own in it."""

from contextlib import AbstractContextManager, suppress

from playwright.sync_api import Browser, BrowserContext, Error, Playwright

from onlooker_drivers.browser.launch import LEAN_SWITCHES, find_browser, find_light_browser
from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.core.scenario_context import RunContext
from onlooker_drivers.core.text import shorten
from onlooker_drivers.scripted_model.access import ModelAccess


class WebBrowser(AbstractContextManager["WebBrowser"]):
    def __init__(self, run: RunContext, model: ModelAccess | None) -> None:
        self._switches = model.chromium_switches(LEAN_SWITCHES) if model else LEAN_SWITCHES
        self._run = run
        self._browser: Browser | None = None

    def new_profile(self, playwright: Playwright) -> BrowserContext:
        """It shares no cookie, storage, service worker or cache with another. A browser that has gone is replaced."""
        if not (self._browser and self._browser.is_connected()):
            self._browser = self._launch(playwright)
        # A person's browser lets a page copy text without asking.
        return self._browser.new_context(viewport={"width": 1280, "height": 800}, permissions=["clipboard-write"])

    def _launch(self, playwright: Playwright) -> Browser:
        program = (find_browser if self._run.headed else find_light_browser)(self._run.browser)
        try:
            return playwright.chromium.launch(
                executable_path=program, headless=not self._run.headed, args=self._switches
            )
        except Error as error:
            raise SetupError(f"{program} did not start: {shorten(error.message, 1500)}") from None

    def __exit__(self, *_: object) -> None:
        if self._browser:
            with suppress(Error):
                self._browser.close()
