"""One headless browser takes the screenshots of a whole run, on a few pages that it reuses."""

import asyncio
import base64
import io
import json
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib.resources import files

from PIL import Image
from playwright.async_api import Browser, CDPSession, Error, Playwright, async_playwright

from onlooker_drivers.browser.launch import LEAN_SWITCHES
from onlooker_drivers.core import process_tree
from onlooker_drivers.core.background_loop import BackgroundLoop
from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.slack.render.thread_page import EMPTY_PAGE, HEIGHT, WIDTH

_TIMEOUT = 45.0
_PAGES = 3
# Grey text edges keep the palette, and so the file, small.
_SWITCHES = (*LEAN_SWITCHES, "--disable-gpu", "--disable-lcd-text", "--host-resolver-rules=MAP * ~NOTFOUND")
_COLOURS = 128
_SHOW_PANE = files(__package__).joinpath("show_pane.js").read_text(encoding="utf-8")
_PLACES_OF_WORDS = files("onlooker_drivers.reply").joinpath("places_of_words.js").read_text(encoding="utf-8")
# Below the 16,384 pixels that Chromium can draw at once.
_TALLEST = 16_000


class _BrowserProcess:
    """One launch of the browser, which is replaced if it dies or hangs."""

    def __init__(self, program: str) -> None:
        self._mark = process_tree.new_mark()
        self._playwright: Playwright | None = None
        self._idle: list[CDPSession] = []
        self.started = asyncio.ensure_future(self._start(program))

    async def _start(self, program: str) -> Browser:
        environment = dict(os.environ)
        process_tree.add_mark(environment, self._mark)
        self._playwright = await async_playwright().start()
        browser = await self._playwright.chromium.launch(executable_path=program, args=_SWITCHES, env={**environment})
        self._idle.append(await _new_page(browser))
        return browser

    async def capture(self, html: str) -> tuple[bytes, int]:
        """A PNG of at least the whole window, and the height that the content fills."""
        browser = await asyncio.shield(self.started)
        page = self._idle.pop() if self._idle else await _new_page(browser)
        call = f"({_SHOW_PANE})({json.dumps(html)}, {_TALLEST}, {_PLACES_OF_WORDS})"
        shown = await page.send("Runtime.evaluate", {"expression": call})
        height = shown["result"]["value"]
        taller = {"captureBeyondViewport": True, "clip": {"x": 0, "y": 0, "width": WIDTH, "height": height, "scale": 1}}
        shot = await page.send(
            "Page.captureScreenshot", {"optimizeForSpeed": True, **(taller if height > HEIGHT else {})}
        )
        self._idle.append(page)
        return base64.b64decode(shot["data"]), height

    async def end(self) -> None:
        with suppress(Exception):
            await asyncio.wait_for(self.started, _TIMEOUT)
        # It holds nothing worth saving, and a browser that hangs would not close when asked.
        await asyncio.to_thread(process_tree.end_all, self._mark, grace=0)
        if playwright := self._playwright:
            self._playwright = None
            with suppress(Exception):
                await asyncio.wait_for(playwright.stop(), _TIMEOUT)


async def _new_page(browser: Browser) -> CDPSession:
    page = await browser.new_page(viewport={"width": WIDTH, "height": HEIGHT})
    await page.set_content(EMPTY_PAGE)
    return await page.context.new_cdp_session(page)


class ScreenshotBrowser:
    """Turns HTML from `draw_pane` into pictures. Thread-safe."""

    def __init__(self, loop: BackgroundLoop, program: str, timeout: float) -> None:
        self._loop = loop
        self._program = program
        self._timeout = timeout
        self._page_limit = asyncio.Semaphore(_PAGES)
        self._process = loop.call(lambda: _BrowserProcess(program))

    def screenshots(self, panes: Sequence[str]) -> list[bytes]:
        """A PNG of each pane of the thread page."""
        return [_compact(*self._loop.run(self._capture(pane))) for pane in panes]

    def close(self) -> None:
        self._loop.run(self._process.end())

    async def _capture(self, html: str) -> tuple[bytes, int]:
        async with self._page_limit:
            for _ in range(2):
                process = self._process
                try:
                    return await asyncio.wait_for(process.capture(html), self._timeout)
                except (Error, TimeoutError) as error:
                    cause = str(error).partition("Call log:")[0].strip() or f"no answer in {self._timeout:g} s"
                if self._process is process:
                    self._process = _BrowserProcess(self._program)
                    await process.end()
        raise SetupError(
            f"The browser {self._program} could not take a screenshot, even after a restart: {cause[:1500]}\n"
            "Run `onlooker setup`, or set `browser` to one that works."
        )


def _compact(png: bytes, height: int) -> bytes:
    """Crops the picture and gives it a palette, which makes it a quarter of the size."""
    whole = Image.open(io.BytesIO(png))
    small = whole.crop((0, 0, whole.width, min(height, whole.height))).quantize(_COLOURS, Image.Quantize.FASTOCTREE)
    file = io.BytesIO()
    small.save(file, "PNG")
    return file.getvalue()


@contextmanager
def screenshot_browser(program: str, timeout: float = _TIMEOUT) -> Iterator[ScreenshotBrowser]:
    """For `scenario.shared.once`. The browser starts in the background."""
    with BackgroundLoop() as loop:
        browser = ScreenshotBrowser(loop, program, timeout)
        try:
            yield browser
        finally:
            browser.close()
