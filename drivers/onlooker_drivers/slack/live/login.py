"""Lets a person sign in to Slack once, in a browser that they can see."""

import sys
from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import BrowserContext, Error, sync_playwright

from onlooker_drivers.browser.launch import LEAN_SWITCHES, find_browser, has_real_display
from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.core.scenario_context import RunContext
from onlooker_drivers.core.waiting import eventually
from onlooker_drivers.slack.live.profile import SignInProfile
from onlooker_drivers.slack.live.tab import cause_of
from onlooker_drivers.slack.live_settings import LiveSettings, Selectors

_SIGN_IN_TIMEOUT = 15 * 60


def sign_in(settings: LiveSettings, run: RunContext, say: Callable[[str], None]) -> Path:
    """Saves the sign-in as soon as Slack's client is on screen, and returns the profile's folder."""
    profile = SignInProfile.of(settings, run)
    if sys.platform == "linux" and not has_real_display():
        raise SetupError(
            "Signing in needs a display, and there is none. Sign in on a machine that has one and copy the file to "
            f"{profile.session}, or set SLACK_USER_TOKEN to run without a browser."
        )
    with sync_playwright() as playwright:
        try:
            context = playwright.chromium.launch_persistent_context(
                profile.private_folder("browser"),
                executable_path=find_browser(run.browser),
                headless=False,
                no_viewport=True,
                args=LEAN_SWITCHES,
            )
            context.pages[0].goto(settings.client_url, wait_until="commit")
        except Error as error:
            raise SetupError(
                f"The browser could not open {settings.client_url}: {cause_of(error)}\n"
                "Close any window that an earlier `onlooker slack login` opened, and check `client_url`."
            ) from None
        say(f"Sign in at {settings.client_url} in the window that opened. It closes when your workspace shows.")
        signed_in = eventually(lambda: _shows_client(context, settings.selectors), timeout=_SIGN_IN_TIMEOUT)
        if not signed_in:
            raise SetupError(f"Nobody signed in within {_SIGN_IN_TIMEOUT // 60} minutes. Nothing was saved.")
        profile.save(context.storage_state())
        context.close()
    return profile.folder


def _shows_client(context: BrowserContext, selectors: Selectors) -> bool:
    if not context.pages:
        raise SetupError("The browser was closed before Slack's client showed. Nothing was saved.")
    for page in context.pages:
        try:
            if page.locator(selectors.signed_in).first.is_visible():
                return True
            if (link := page.locator(selectors.open_in_browser).first).is_visible():
                link.click(timeout=5000)
        except Error:
            # Pages come and go while a person signs in.
            continue
    return False
