"""Keeps the evidence of one scenario's pages: screenshots, console, uncaught errors and a trace."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack, suppress
from typing import Any
from weakref import WeakSet

from playwright.sync_api import BrowserContext, ConsoleMessage, Dialog, Error, Page, Request, WebError

from onlooker_drivers.browser import playwright_internals
from onlooker_drivers.core.errors import ProductFault
from onlooker_drivers.core.evidence import Media
from onlooker_drivers.core.scenario_context import ColourScheme, ScenarioContext
from onlooker_drivers.core.text import counted, shorten
from onlooker_drivers.screen.recording import Recording
from onlooker_drivers.screen.timers import NOTE_TIMERS
from onlooker_drivers.screen.windows import Windows

_CONSOLE_LINES = 1000
_MOST_SCREENSHOTS = 30
_FAULTS_LISTED = 5
_FINAL_SCREENSHOT_TIMEOUT = 5
_SLOWEST_ANSWER = 5
_CONTEXTS_NOTING_TIMERS: WeakSet[BrowserContext] = WeakSet()
_AWAITED_REQUESTS = {"document", "fetch", "xhr", "script"}


class PageMonitor:
    def __init__(
        self,
        scenario: ScenarioContext,
        is_ours: Callable[[str], bool] = lambda _: True,
        readers: Mapping[str, str] | None = None,
        is_hidden: Callable[[Page], bool] = lambda _: False,
    ) -> None:
        """`is_ours` gets an uncaught error's page address and stack, and says whether the product is to blame.

        `readers` are for the `Recording`, which leaves out a page that `is_hidden`.
        """
        self._is_hidden = is_hidden
        self._pages: list[Page] = []
        self._colour_scheme: ColourScheme | None = None
        self._scenario = scenario
        self._is_ours = is_ours
        self._began = time.monotonic()
        self._console: deque[str] = deque(maxlen=_CONSOLE_LINES)
        self._faults: dict[str, None] = {}
        self._screenshots = 0
        self._last_screenshot = b""
        self._requests: dict[Request, float] = {}
        self._traced: BrowserContext | None = None
        self._listeners = ExitStack()
        self.alerts: list[str] = []
        """What the browser's own alert, confirm and prompt boxes have said."""
        self.cancel_next_alert = False
        self.new_alerts: list[str] = []
        """What alert boxes have said since the last action."""
        self.recording = Recording(readers or {}, scenario.run.names)
        self.windows = Windows(scenario.run.names)
        scenario.cleanups.callback(self.release)

    def watch(self, context: BrowserContext, *, catch_up: bool = False) -> None:
        """Follows the context's pages, present and future, until `release`. The context may outlive the scenario.

        With `catch_up`, what its pages have logged and thrown so far counts too.
        """
        if context not in _CONTEXTS_NOTING_TIMERS:
            _CONTEXTS_NOTING_TIMERS.add(context)
            with suppress(Error):
                context.add_init_script(NOTE_TIMERS)
        self._listen(context, "page", self._watch_page)
        self._listen(context, "console", self._on_console)
        self._listen(context, "weberror", self._on_error)
        self._listen(context, "dialog", self._on_alert)
        self._listen(context, "request", self._on_request)
        for end in ("requestfinished", "requestfailed"):
            self._listen(context, end, lambda request: self._requests.pop(request, None))
        for page in context.pages if catch_up else []:
            self._catch_up(page)
        for page in context.pages:
            self._watch_page(page)
        self.holds_in_a_frame(NOTE_TIMERS)
        # Screenshots in the trace would be slow, and its DOM snapshots show each action.
        with suppress(Error):
            context.tracing.start(snapshots=True)
            self._traced = context

    def _catch_up(self, page: Page) -> None:
        with suppress(Error):
            for message in page.console_messages():
                self._on_console(message)
            for error in page.page_errors():
                self._on_page_error(page.url, error)

    def emulate_colour_scheme(self, scheme: ColourScheme) -> None:
        """Tells present and future pages that the system is in that mode, where the mode itself cannot be set."""
        self._colour_scheme = scheme
        for page in self._pages:
            with suppress(Error):
                page.emulate_media(color_scheme=scheme)

    def release(self) -> None:
        """Stops watching, and drops the trace."""
        self._listeners.close()
        self._requests.clear()
        self._stop_trace(keep=False)

    def log(self, source: str, level: str, text: str) -> None:
        self._console.append(f"{time.monotonic() - self._began:7.2f}s {level:<8} {source}: {shorten(text, 2000)}")

    def uncaught(self, source: str, text: str) -> None:
        """Records an uncaught error, which fails the scenario when it ends."""
        self.log(source, "uncaught", text)
        self.fault(f"Uncaught error in {source}: {shorten(text, 1500)}")

    def fault(self, message: str) -> None:
        self._faults[message] = None

    def is_loading(self) -> bool:
        """Whether a page has a request open that may change it. One older than the step timeout does not count."""
        oldest = time.monotonic() - self._scenario.run.step_timeout
        return any(began > oldest and is_still_awaited(request) for request, began in self._requests.items())

    def holds_in_a_frame(self, expression: str) -> bool:
        """Whether a JavaScript expression is true in any frame of any page."""
        for frame in [frame for page in self._pages if not page.is_closed() for frame in page.frames if frame.url]:
            with suppress(Error):
                if playwright_internals.evaluate(frame, f"() => {expression}", timeout=_SLOWEST_ANSWER):
                    return True
        return False

    def attach_screenshot(self, name: str, page: Page, *, headline: bool = False) -> None:
        """Attaches a numbered screenshot, unless nothing has changed since the last or the page has gone."""
        if self._screenshots >= _MOST_SCREENSHOTS and not headline:
            return
        with suppress(Error):
            shot = self.windows.screenshot(
                page, _FINAL_SCREENSHOT_TIMEOUT if headline else self._scenario.run.step_timeout
            )
            if shot and (headline or shot != self._last_screenshot):
                self._screenshots += 1
                self._last_screenshot = shot
                self._scenario.evidence.attach(f"{self._screenshots:02} {name}", shot, Media.PNG, headline=headline)

    @property
    def has_faults(self) -> bool:
        return bool(self._faults)

    def finish(self, failed: bool, pages: Iterable[Page]) -> None:
        """Attaches the closing evidence, and raises ProductFault if something crashed or threw."""
        if failed or self._faults:
            for page in pages:
                self.attach_screenshot(f"At the end: {_short_address(page.url)}", page, headline=True)
        self._stop_trace(keep=failed or self.has_faults)
        if self._console:
            self._scenario.evidence.attach("Console", "\n".join(self._console), Media.TEXT)
        if faults := list(self._faults):
            more = [f"… and {counted(len(faults) - _FAULTS_LISTED, 'more fault')}"] * (len(faults) > _FAULTS_LISTED)
            raise ProductFault("\n".join(faults[:_FAULTS_LISTED] + more))

    def _stop_trace(self, keep: bool) -> None:
        context, self._traced = self._traced, None
        if context:
            path = self._scenario.folder / "trace.zip"
            with suppress(Error):
                context.tracing.stop(path=path if keep else None)
                if keep:
                    self._scenario.evidence.attach("Playwright trace", path.read_bytes(), Media.ZIP)

    def _listen(self, source: Any, event: str, listener: Callable[[Any], object]) -> None:
        source.on(event, listener)
        self._listeners.callback(source.remove_listener, event, listener)

    def _watch_page(self, page: Page) -> None:
        self._listen(page, "crash", lambda _: self.fault(f"The page {_short_address(page.url)} crashed."))
        if page not in self._pages and not self._is_hidden(page):
            self._pages.append(page)
            self.recording.follow(page)
            if self._colour_scheme:
                self.emulate_colour_scheme(self._colour_scheme)

    def _on_console(self, message: ConsoleMessage) -> None:
        self.log(_short_address(message.page.url if message.page else "worker"), message.type, message.text)

    def _on_error(self, event: WebError) -> None:
        self._on_page_error(event.page.url if event.page else "", event.error)

    def _on_page_error(self, address: str, error: Error) -> None:
        text = error.stack or error.message
        if self._is_ours(f"{address}\n{text}"):
            self.uncaught(_short_address(address), text)
        else:
            self.log(_short_address(address), "uncaught", text)

    def _on_alert(self, alert: Dialog) -> None:
        """Answers an alert, confirm or prompt box, which blocks its page until then."""
        cancel = self.cancel_next_alert and alert.type != "alert"
        self.cancel_next_alert &= not cancel
        self.alerts.append(alert.message)
        if alert.type == "alert":
            self.new_alerts.append(alert.message)
        self.log(alert.type, "cancel" if cancel else "ok", alert.message)
        with suppress(Error):
            alert.dismiss() if cancel else alert.accept(alert.default_value)

    def _on_request(self, request: Request) -> None:
        if request.resource_type in _AWAITED_REQUESTS:
            self._requests[request] = time.monotonic()


def is_still_awaited(request: Request) -> bool:
    """False once its page has closed, as no end is then reported for the request."""
    try:
        return not (request.frame.is_detached() or request.frame.page.is_closed())
    except Error:
        return False


def _short_address(url: str) -> str:
    return shorten(url.partition("?")[0].rstrip("/").rpartition("/")[2] or "a page", 60)
