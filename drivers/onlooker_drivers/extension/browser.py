"""The browser that runs an extension. A worker reuses it, and resets it between scenarios."""

import json
import os
import shutil
import sys
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Error, Page, Playwright

from onlooker_drivers.browser import playwright_internals
from onlooker_drivers.browser.launch import LEAN_SWITCHES, find_browser
from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.core.scenario_context import ColourScheme, RunContext
from onlooker_drivers.core.text import shorten
from onlooker_drivers.core.waiting import eventually
from onlooker_drivers.extension.devtools import (
    BROWSER_TIMEOUT,
    BrowserGone,
    DevTools,
    DevToolsError,
    DevToolsListener,
    Json,
)
from onlooker_drivers.extension.devtools_targets import DevToolsTarget, DevToolsTargets

HIDDEN_PAGE_SUFFIX = "#onlooker"
"""Ends the address of a page that is Onlooker's own, which no person and no extension sees."""
_SWITCHES = (
    *LEAN_SWITCHES,
    "--remote-debugging-port=0",
    "--enable-unsafe-extension-debugging",
    "--window-size=1280,800",
    # Even a headless browser animates its toolbar and tabs. Playwright shields pages from the second switch.
    "--animation-duration-scale=0",
    "--force-prefers-reduced-motion",
)
_PREFERENCES = {
    # Outside developer mode, an unpacked extension that reloads itself is turned off.
    "extensions": {"ui": {"developer_mode": True}},
    # Light, whatever this machine's own mode.
    "browser": {"theme": {"color_scheme": 1, "color_scheme2": 1}},
}
_CHOOSE_SCHEME = Path(__file__).with_name("colour_scheme.js").read_text(encoding="utf-8")
_SLOWEST_SETTINGS_PAGE = 20
BROWSER_ADVICE = "Set `browser` to a current, full Chromium, Chrome or Edge; a headless shell cannot run extensions."


class ExtensionBrowser(ExitStack):
    def __init__(self, playwright: Playwright, run: RunContext, switches: Sequence[str]) -> None:
        super().__init__()
        self._colour_scheme: ColourScheme = "light"
        self.program = find_browser(run.browser)
        try:
            self._start(playwright, run, switches)
        except BaseException as error:
            self.close()
            if isinstance(error, Error | DevToolsError):
                cause = shorten(str(error), 1500)
                raise SetupError(f"{self.program} cannot test extensions: {cause}\n{BROWSER_ADVICE}") from None
            raise

    def _start(self, playwright: Playwright, run: RunContext, switches: Sequence[str]) -> None:
        folder = Path(self.enter_context(TemporaryDirectory(dir=run.scratch, ignore_cleanup_errors=True)))
        profile = folder / "profile"
        (profile / "Default").mkdir(parents=True)
        (profile / "Default" / "Preferences").write_text(json.dumps(_PREFERENCES))
        self.context = playwright.chromium.launch_persistent_context(
            profile,
            executable_path=self.program,
            headless=not run.headed,
            # An emulated viewport would also stretch the popup.
            no_viewport=True,
            # Playwright's emulation would reach a popup only after its first script. The browser's own mode is used.
            color_scheme="null",
            args=[*_SWITCHES, *switches],
            env={**os.environ, "PATH": _path_without_desktop_scripts(folder)},
            ignore_default_args=["--disable-extensions"],
        )
        self.callback(self._close_context)
        self.devtools: DevTools = self.enter_context(DevTools(self._address(profile), self.pause))
        self.targets = DevToolsTargets(self.devtools)
        self.listen()
        self.targets.follow()
        self.devtools.call("Fetch.enable", patterns=[{"urlPattern": "http*"}])
        self.version: str = self.devtools.call("Browser.getVersion")["product"]
        self.page: Page = self.context.pages[0]
        self.main, self.tab_id = self._only_tab()
        self._bounds = self._window()["bounds"]
        # Some calls need a page to go through, and a scenario may close any of the visible ones.
        self.hidden_page = self.open_hidden("about:blank")
        self.devtools.call("ServiceWorker.enable", self.hidden_page.session)

    def listen(self, *listeners: DevToolsListener) -> None:
        self.devtools.listeners = (self.targets.on_event, *listeners)

    def open_hidden(self, url: str) -> DevToolsTarget:
        return self._attached(
            self.devtools.call("Target.createTarget", url=url + HIDDEN_PAGE_SUFFIX, hidden=True, background=True)
        )

    def set_colour_scheme(self, scheme: ColourScheme) -> None:
        """Sets the browser's own mode, which all pages follow, present and future."""
        if scheme == self._colour_scheme:
            return
        # In a tab at the back: as a hidden page, the settings crash the browser.
        address = f"chrome://settings/appearance{HIDDEN_PAGE_SUFFIX}"
        settings = self._attached(self.devtools.call("Target.createTarget", url=address, background=True))

        def choose() -> bool:
            with suppress(DevToolsError):
                return bool(self.targets.run(settings, _CHOOSE_SCHEME, scheme))
            return False

        is_set = eventually(choose, timeout=_SLOWEST_SETTINGS_PAGE, pause=self.pause)
        self.devtools.call("Target.closeTarget", targetId=settings.id)
        if not is_set:
            raise SetupError(
                f"{self.program} has no setting for {scheme} mode that Onlooker knows. Use Chromium or Chrome."
            )
        self._colour_scheme = scheme

    def _tabs(self) -> list[Json]:
        tabs = self.devtools.call("Target.getTargets", filter=[{"type": "tab"}])["targetInfos"]
        return [tab for tab in tabs if not tab["url"].endswith(HIDDEN_PAGE_SUFFIX)]

    def pause(self, seconds: float = 0) -> None:
        """Lets Playwright deliver its events, and ends any wait in a browser that has gone."""
        if not self.devtools.connected:
            raise BrowserGone
        playwright_internals.pause(self.context, seconds)

    def reset(self, origins: Iterable[str]) -> None:
        """Leaves one new tab, and nothing that these origins stored. Raises DevToolsError if it cannot."""
        call = self.devtools.call
        self.set_colour_scheme("light")
        old_tabs = self._tabs()
        self.page = self.context.new_page()
        for tab in old_tabs:
            with suppress(DevToolsError):
                call("Target.closeTarget", targetId=tab["targetId"])
        self.main, self.tab_id = self._only_tab()
        for origin in origins:
            call("Storage.clearDataForOrigin", self.hidden_page.session, origin=origin, storageTypes="all")
        call("Storage.clearCookies")
        call("Network.clearBrowserCache", self.hidden_page.session)
        call("Browser.resetPermissions")
        # The tab may have opened in a window that the extension made or resized.
        if (window := self._window())["bounds"] != self._bounds:
            call("Browser.setWindowBounds", windowId=window["windowId"], bounds=self._bounds)
            if self._window()["bounds"] != self._bounds:
                raise DevToolsError("the window keeps another size")

    def _window(self) -> Json:
        return self.devtools.call("Browser.getWindowForTarget", targetId=self.main.id)

    def _only_tab(self) -> tuple[DevToolsTarget, str]:
        def look() -> tuple[DevToolsTarget, str] | None:
            pages = [target for target in self.targets.all() if target.type == "page"]
            alone = len(pages) == 1 and pages[0].session and len(tabs := self._tabs()) == 1
            return (pages[0], tabs[0]["targetId"]) if alone else None

        if found := eventually(look, timeout=BROWSER_TIMEOUT, pause=self.pause):
            return found
        raise DevToolsError("it has no single tab")

    def _attached(self, created: Json) -> DevToolsTarget:
        def look() -> DevToolsTarget | None:
            target = self.targets.get(created["targetId"])
            return target if target and target.session else None

        if target := eventually(look, timeout=BROWSER_TIMEOUT, pause=self.pause):
            return target
        raise DevToolsError("a hidden page did not open")

    def _address(self, profile: Path) -> str:
        file = profile / "DevToolsActivePort"
        words = eventually(
            lambda: file.read_text().split() if file.exists() else [], lambda w: w[1:], timeout=BROWSER_TIMEOUT
        )
        if not words[1:]:
            raise DevToolsError("it opened no debugging port")
        return f"ws://127.0.0.1:{words[0]}{words[1]}"

    def _close_context(self) -> None:
        with suppress(Error):
            self.context.close()


def _path_without_desktop_scripts(folder: Path) -> str:
    """A PATH that disables the slow scripts with which Chromium edits the user's Linux menus at each uninstall."""
    path = os.environ.get("PATH", os.defpath)
    if sys.platform != "linux" or not (does_nothing := shutil.which("true")):
        return path
    for script in ("xdg-desktop-menu", "xdg-icon-resource", "update-desktop-database"):
        (folder / script).symlink_to(does_nothing)
    return f"{folder}{os.pathsep}{path}"


class ReusableBrowser(AbstractContextManager["ReusableBrowser"]):
    """Holds a worker's browser between scenarios, and starts another when it is gone."""

    def __init__(self, run: RunContext, switches: Sequence[str]) -> None:
        self._run = run
        self._switches = switches
        self._browser: ExtensionBrowser | None = None

    def browser(self, playwright: Playwright) -> ExtensionBrowser:
        if self._browser and not self._browser.devtools.connected:
            self.discard()
        if not self._browser:
            self._browser = ExtensionBrowser(playwright, self._run, self._switches)
        return self._browser

    def discard(self) -> None:
        browser, self._browser = self._browser, None
        if browser:
            browser.close()

    def __exit__(self, *_: object) -> None:
        self.discard()
