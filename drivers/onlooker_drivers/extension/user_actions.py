"""What a person does with an installed extension: opens pages, clicks its button, presses its shortcuts."""

import time
from contextlib import nullcontext, suppress

from playwright.sync_api import Error, Page

from onlooker_drivers.core.errors import ProductFault, SetupError
from onlooker_drivers.core.scenario_context import ScenarioContext
from onlooker_drivers.core.waiting import eventually
from onlooker_drivers.extension.browser import ExtensionBrowser
from onlooker_drivers.extension.devtools import BROWSER_TIMEOUT
from onlooker_drivers.extension.installation import InstalledExtension
from onlooker_drivers.extension.open_pages import OpenPages
from onlooker_drivers.extension.page_content import loads_without_extension
from onlooker_drivers.extension.page_server import PageServer
from onlooker_drivers.extension.shortcuts import read_shortcut, wanted_shortcut
from onlooker_drivers.screen.locations import PageKind, ScreenLocation
from onlooker_drivers.screen.page_reader import why_frozen

_POPUP = ScreenLocation(PageKind.POPUP)
_OPENS_A_POPUP = "async (tabId) => (await chrome.action.isEnabled(tabId)) && chrome.action.getPopup({ tabId })"


class UserActions:
    def __init__(
        self,
        browser: ExtensionBrowser,
        installed: InstalledExtension,
        open_pages: OpenPages,
        pages: PageServer,
        scenario: ScenarioContext,
    ) -> None:
        self._browser = browser
        self._installed = installed
        self._package = installed.package
        self._open_pages = open_pages
        self._page_server = pages
        self._scenario = scenario

    def open_page(self, name: str) -> None:
        address = self._page_server.address(name)
        self._load(self._bring_page_to_front(), address, SetupError)

    def reload_page(self) -> None:
        page = self._bring_page_to_front()
        try:
            page.reload(timeout=BROWSER_TIMEOUT * 1000)
        except Error:
            self._explain_a_freeze(page, page.url, SetupError)
            raise

    def open_options(self) -> None:
        if not self._package.options_page:
            raise ProductFault("The extension has no options page: its manifest names none.")
        page = self._open_pages.last_used = self._browser.context.new_page()
        self._load(page, f"{self._installed.origin}/{self._package.options_page.lstrip('/')}", ProductFault)

    def click_toolbar_button(self) -> None:
        self._package.require_toolbar_button()
        self._bring_page_to_front()
        self._close_any_popup()
        opens_a_popup = self._installed.run_on_tab(_OPENS_A_POPUP)
        clicked = time.monotonic()
        # A popup takes longer to load than the grant takes to arrive.
        with nullcontext() if opens_a_popup else self._installed.granting_active_tab():
            self._installed.click_toolbar_button()
        if opens_a_popup:
            # For its picture alone: a popup may do its work and close at once.
            self._open_pages.last_used = eventually(
                lambda: self._open_pages.find(_POPUP),
                lambda popup: popup or self._browser.targets.last_closing > clicked,
                timeout=self._scenario.run.step_timeout,
                pause=self._browser.pause,
            )

    def close_popup(self) -> None:
        self._open_pages.use(_POPUP)
        self._close_any_popup()
        self._open_pages.use(ScreenLocation())

    def open_side_panel(self) -> None:
        self._package.require_permission("sidePanel")
        self._bring_page_to_front()
        tab_id = self._installed.run_on_tab("(tabId) => tabId")
        self._installed.run_in_a_page("(tabId) => chrome.sidePanel.open({ tabId })", tab_id)
        self._scenario.evidence.note("Extension side panel", "real; opened by chrome.sidePanel.open, not from a menu")
        self._open_pages.use(ScreenLocation(PageKind.SIDE_PANEL))

    def press_shortcut(self, keys: str) -> None:
        shortcut = wanted_shortcut(keys)
        commands = self._installed.run("async () => (await chrome.commands?.getAll()) ?? []")
        assigned = [command["shortcut"] for command in commands if command["shortcut"]]
        if shortcut not in map(read_shortcut, assigned):
            raise ProductFault(
                f'"{keys}" is not a shortcut of the extension, which has {", ".join(assigned) or "none"}. '
                "The browser does not hand over keys that it uses itself."
            )
        self._bring_page_to_front()
        with self._installed.granting_active_tab():
            shortcut.press(self._browser.devtools, self._browser.main.session)

    def call_hook(self, name: str, timeout: float) -> None:
        self._bring_page_to_front()
        self._scenario.evidence.note("Extension test hook", "called in the worker, which is not what a person does")
        self._installed.call_hook(name, timeout)

    def _bring_page_to_front(self) -> Page:
        page = self._open_pages.use(ScreenLocation())
        self._browser.devtools.call("Target.activateTarget", targetId=self._browser.main.id)
        return page

    def _load(self, page: Page, address: str, error_type: type[Exception]) -> None:
        try:
            response = page.goto(address, timeout=BROWSER_TIMEOUT * 1000)
        except Error as error:
            self._explain_a_freeze(page, address, error_type)
            # An extension may block a page, or send its tab elsewhere.
            if not any(sign in error.message for sign in ("ERR_BLOCKED_BY_CLIENT", "interrupted by another")):
                raise error_type(f"{address} did not open: {error.message.splitlines()[0]}") from None
        else:
            if response and not response.ok:
                raise error_type(f"{address} did not open: it answered with status {response.status}.")

    def _explain_a_freeze(self, page: Page, address: str, error_type: type[Exception]) -> None:
        """Raises if the page arrived and then froze. The extension is to blame if the page loads without it."""
        if page.url == address and (frozen := why_frozen(page)):
            if error_type is SetupError and loads_without_extension(page):
                raise ProductFault(f"{address} did not open: {frozen}. Without the extension it opens.") from None
            raise error_type(f"{address} did not open: {frozen}.") from None

    def _close_any_popup(self) -> None:
        if popup := self._open_pages.find(_POPUP):
            with suppress(Error):
                popup.close()
