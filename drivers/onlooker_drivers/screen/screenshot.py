"""Fast screenshots, through the DevTools protocol."""

from base64 import b64decode
from io import BytesIO

from PIL import Image
from playwright.sync_api import Page

from onlooker_drivers.browser import playwright_internals

Box = tuple[float, float, float, float]


def take_screenshot(page: Page, timeout: float = 10) -> bytes:
    """A PNG of what the window shows now. Unlike `page.screenshot`, it waits for no font and restyles nothing."""
    # Detaching would wait for a frozen page, and the session ends with the page anyway.
    session = page.context.new_cdp_session(page)
    shot = session.send("Page.captureScreenshot", {"optimizeForSpeed": True}, timeout=timeout * 1000)
    return b64decode(shot["data"])


def window_pixels(page: Page, timeout: float) -> Image.Image:
    """What the window shows, with one pixel for each of CSS, whatever the display's scale and the zoom."""
    size = playwright_internals.evaluate(page.main_frame, "[innerWidth, innerHeight]", timeout=timeout)
    return Image.open(BytesIO(take_screenshot(page, timeout))).convert("RGB").resize(tuple(size))


def cropped(pixels: Image.Image, box: Box) -> Image.Image | None:
    """The part of the box (left, top, right, bottom) that lies in the picture, if any does."""
    left, top = round(max(box[0], 0)), round(max(box[1], 0))
    right, bottom = round(min(box[2], pixels.width)), round(min(box[3], pixels.height))
    return pixels.crop((left, top, right, bottom)) if left < right and top < bottom else None
