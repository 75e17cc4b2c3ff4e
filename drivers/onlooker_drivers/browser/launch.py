"""Finds a browser, and says how to start it lean."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

import psutil
from platformdirs import user_cache_path

from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.core.process_tree import is_alive

if TYPE_CHECKING:
    from playwright.sync_api import Playwright

_PROGRAMS = {
    "chromium": ["chromium", "chromium-browser", "/Applications/Chromium.app/Contents/MacOS/Chromium"],
    "chrome": [
        "google-chrome",
        "google-chrome-stable",
        "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
        r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    ],
    "edge": [
        "microsoft-edge",
        "microsoft-edge-stable",
        "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
        r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
    ],
}
_DOWNLOADED_CHROMIUM = ["chromium-*/*/chrome", "chromium-*/*/chrome.exe", "chromium-*/*/*.app/Contents/MacOS/*"]
_DOWNLOADED_SHELL = ["chromium_headless_shell-*/*/*headless[-_]shell", "chromium_headless_shell-*/*/*shell.exe"]

# Chromium keeps only the last --disable-features, so Playwright's own list is repeated. A test holds the two together.
_DISABLED_BY_PLAYWRIGHT = [
    "AvoidUnnecessaryBeforeUnloadCheckSync",
    "DestroyProfileOnBrowserClose",
    "HttpsUpgrades",
    "HttpsFirstBalancedModeAutoEnable",
    "LensOverlay",
    "MediaRouter",
    "PaintHolding",
    "SuppressFullscreenFromUnfocusedView",
    "ThirdPartyStoragePartitioning",
    "AvoidCorsURLLoaderRestartOnRedirect",
    "TcpPortRandomizationWin",
    "OptimizationHints",
    "NetworkTimeServiceQuerying",
    "AimEnabled",
    "PreconnectToSearch",
    "msForceBrowserSignIn",
    "msEdgeUpdateLaunchServicesPreferredVersion",
]
# Even a headless Chromium loads these as two hidden pages.
_OMNIBOX_PAGES = ["WebUIOmniboxPopup", "WebUIOmniboxAimPopup"]

LEAN_SWITCHES = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
    "--disable-quic",
    f"--disable-features={','.join(_DISABLED_BY_PLAYWRIGHT + _OMNIBOX_PAGES)}",
)


def find_browser(choice: str | None = None) -> str:
    """A full browser. `choice` is the `browser` setting: chromium, chrome, edge or a path."""
    if found := next(_candidates(choice), None):
        return found
    if choice:
        raise SetupError(f'The browser "{choice}" was not found. Install it, or change `browser` in the settings.')
    raise SetupError("No Chromium, Chrome or Edge was found. Run `onlooker setup`, or set `browser` to its path.")


def find_light_browser(choice: str | None = None) -> str:
    """For headless work with no extension: the headless shell where there is one, as it needs half the time."""
    if choice in (None, "chromium"):
        shell = shutil.which("chromium-headless-shell") or next(_downloaded(_DOWNLOADED_SHELL), None)
        if shell:
            return shell
    return find_browser(choice)


def has_real_display() -> bool:
    """On Linux, whether there is a screen for a window."""
    return bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


_playwright_servers: list[psutil.Process] = []


@contextmanager
def playwright() -> "Iterator[Playwright]":
    """For `scenario.worker.once`: a process can hold only one synchronous Playwright."""
    from playwright.sync_api import sync_playwright

    # Without this switch Playwright does not attach to an extension's real popup.
    os.environ["PW_CHROMIUM_ATTACH_TO_OTHER"] = "1"
    with sync_playwright() as started:
        for child in psutil.Process().children():
            with suppress(psutil.Error):
                if "run-driver" in child.cmdline():
                    _playwright_servers.append(child)
        try:
            yield started
        finally:
            _playwright_servers.clear()


def playwright_has_died() -> bool:
    """Whether the Node process behind this worker's Playwright has gone. It cannot be started again in one process."""
    return not all(map(is_alive, _playwright_servers))


def _candidates(choice: str | None) -> Iterator[str]:
    for kind in [choice] if choice else _PROGRAMS:
        yield from filter(None, map(shutil.which, _PROGRAMS.get(kind, [kind])))
        if kind == "chromium":
            yield from _downloaded(_DOWNLOADED_CHROMIUM)


def _downloaded(patterns: list[str]) -> Iterator[str]:
    default = Path.home() / "AppData" / "Local" if sys.platform == "win32" else user_cache_path()
    folder = Path(os.environ.get("PLAYWRIGHT_BROWSERS_PATH") or default / "ms-playwright")
    return map(str, sorted((path for pattern in patterns for path in folder.glob(pattern)), reverse=True))
