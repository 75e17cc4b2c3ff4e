"""Fast screenshots, through the DevTools protocol."""

from base64 import b64decode

from playwright.sync_api import Page


def take_screenshot(page: Page, timeout: float = 10) -> bytes:
    """A PNG of what the window shows now. Unlike `page.screenshot`, it waits for no font and restyles nothing."""
    # Detaching would wait for a frozen page, and the session ends with the page anyway.
    session = page.context.new_cdp_session(page)
    shot = session.send("Page.captureScreenshot", {"optimizeForSpeed": True}, timeout=timeout * 1000)
    return b64decode(shot["data"])
