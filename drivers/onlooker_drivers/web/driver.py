"""Uses a web app as a person does, in a fresh browser profile."""

from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from urllib.parse import urljoin, urlsplit

from playwright.sync_api import Error, Page, Response, TimeoutError

from onlooker_drivers.browser import playwright_internals
from onlooker_drivers.browser.launch import playwright
from onlooker_drivers.core.build import ensure_built
from onlooker_drivers.core.errors import ProductFault, SetupError
from onlooker_drivers.core.evidence import Media, shared_log
from onlooker_drivers.core.scenario_context import Driver, ScenarioContext
from onlooker_drivers.core.waiting import eventually
from onlooker_drivers.screen.faulty_backend import FaultyBackend
from onlooker_drivers.screen.locations import PageKind, ScreenLocation, title_fits
from onlooker_drivers.screen.page_monitor import PageMonitor
from onlooker_drivers.screen.page_reader import title_of, why_frozen
from onlooker_drivers.screen.waiter import Waiter
from onlooker_drivers.scripted_model.driver import ModelDriver
from onlooker_drivers.services.backend_faults import BackendFaults
from onlooker_drivers.web.browser import WebBrowser
from onlooker_drivers.web.downloads import Downloads
from onlooker_drivers.web.request_log import RequestLog
from onlooker_drivers.web.server import web_server
from onlooker_drivers.web.settings import WebSettings
from onlooker_drivers.web.waiter import WebWaiter

_MOST_FINAL_SCREENSHOTS = 6
_TIME_TO_EXIT = 0.5
"""Seconds between a dying server's dropping its connections and the end of its process."""


class WebDriver(Driver):
    """The page opens when it is first needed, so that a scenario can arrange things before."""

    def __init__(
        self, settings: WebSettings, scenario: ScenarioContext, faults: BackendFaults, model: ModelDriver
    ) -> None:
        self._faults = faults
        self._settings = settings
        self._scenario = scenario
        ensure_built(scenario, settings, "web")
        access = model.shared_access("web")
        server = scenario.shared.once(web_server, scenario.run, settings, access) if settings.command else None
        # Playwright is asked for first, so that it ends after the browser.
        launcher = scenario.worker.once(playwright)
        self._context = scenario.worker.once(WebBrowser, scenario.run, model.access("web")).new_profile(launcher)
        scenario.cleanups.callback(self._close)
        self._tab = self._context.new_page()
        self._server = server
        self.url = server.url_for(scenario.key) if server else settings.url
        self._hosts = {urlsplit(self.url).netloc}
        self._is_open = False
        self._last_used: Page | None = None
        self.sent = RequestLog(self._context)
        self.downloads = Downloads(self._context)
        backend = FaultyBackend(self._context, faults)
        scenario.cleanups.callback(backend.drop_held)
        faults.follow(lambda _: backend.apply_fault())
        self.monitor = PageMonitor(scenario, self._is_ours)
        self.waiter = WebWaiter(scenario.run.step_timeout, self._pause, self.monitor, self.sent, backend)
        self.waiter.backend_timeout = settings.backend_timeout
        self.monitor.watch(self._context)
        self.follow_system()

    def open(self, path: str = "") -> None:
        """Loads the app's address, or one relative to it."""
        self._is_open = True
        address = urljoin(self.url, path)
        self._load(address, lambda ms: self._tab.goto(address, timeout=ms, wait_until="domcontentloaded"), not path)
        self._hosts.add(urlsplit(self._tab.url).netloc)

    def reload_page(self) -> None:
        tab = self.page
        self.waiter.before_action()
        self._load(tab.url, lambda ms: tab.reload(timeout=ms, wait_until="domcontentloaded"), False)

    @property
    def page(self) -> Page:
        """The app's own tab, for a team's own steps."""
        return self.page_at(ScreenLocation())

    def open_chat(self, location: ScreenLocation) -> ScreenLocation:
        return location

    def page_at(self, location: ScreenLocation) -> Page:
        if location.page_kind not in (PageKind.MAIN, PageKind.WINDOW):
            raise SetupError(
                f"A web app has no {location.page_kind.value}. Name a part of the page or a tab: "
                'in the sidebar, in the dialog, in the "Title" tab.'
            )
        self.begin_check()
        if location.page_kind is PageKind.MAIN:
            page = None if self._tab.is_closed() else self._tab
        else:
            page = eventually(
                lambda: self._titled(location.title or ""), timeout=self._scenario.run.step_timeout, pause=self._pause
            )
        if page is None:
            missing = f'No tab is titled "{location.title}"' if location.title else "The app's tab has been closed"
            listed = "; ".join(f'"{title_of(tab)}" ({tab.url})' for tab in self._context.pages)
            raise ProductFault(f"{missing}. Open now: {listed or 'nothing'}.")
        self._last_used = page
        return page

    def begin_check(self) -> Waiter:
        """Opens the app if no step has yet."""
        if not self._is_open:
            self.open()
        return self.waiter

    def expect_no_request(self) -> None:
        """The scenario has said so itself, so the backend faults that it has set need not strike."""
        self._faults.excuse_unused()

    def other_tabs(self) -> tuple[str, ...]:
        return tuple(page.url for page in self._context.pages if page is not self._tab)

    def follow_system(self) -> None:
        if scheme := self._scenario.system.colour_scheme:
            self.monitor.emulate_colour_scheme(scheme)

    def before_step(self, is_check: bool) -> None:
        self.waiter.before_step(is_check)
        if not is_check:
            self.downloads.before_action()

    def after_step(self, step: str, failed: bool) -> None:
        if self._last_used and not failed:
            self.monitor.attach_screenshot(step, self._last_used)
        self._last_used = None

    def setup_fault(self) -> str | None:
        browser = self._context.browser
        return None if browser and browser.is_connected() else "The browser closed or crashed during the scenario."

    def finish(self, failed: bool) -> None:
        if browser := self._context.browser:
            self._scenario.evidence.note("Web browser", f"{browser.version}, with a new profile for each scenario")
        try:
            self.waiter.finish(failed)
            if not failed:
                self._report_faults_that_never_struck()
            self._check_server(failed)
        finally:
            self.monitor.finish(failed, self._context.pages[:_MOST_FINAL_SCREENSHOTS])

    def _report_faults_that_never_struck(self) -> None:
        for fault in self.waiter.until(lambda: self._faults.never_struck("the web app"), lambda faults: not faults):
            self.monitor.fault(f"{fault} If it is right to send none, say: Then the web app has sent no requests")

    def _check_server(self, failed: bool) -> None:
        if not (server := self._server):
            return
        key, patience = self._scenario.key, _TIME_TO_EXIT if self.sent.has_lost_one else 0
        if death := eventually(lambda: server.death_during(key), timeout=patience):
            # Another scenario may have been the cause.
            self.needs_confirming_alone = True
            self.monitor.fault(death)
        if failed or self.monitor.has_faults:
            self._scenario.evidence.attach("Log of the server", shared_log("server", server.output(key)), Media.TEXT)

    def _load(self, address: str, navigate: Callable[[float], Response | None], is_from_settings: bool) -> None:
        self._last_used = self._tab
        self.waiter.note_page_load()
        try:
            response = navigate(self._settings.start_timeout * 1000)
        except Error as error:
            # A page may send its visitor on before it has loaded.
            if "interrupted by another navigation" not in error.message:
                raise self._why_not_loaded(address, error) from None
            response = None
        # A picture or font that never comes keeps nobody from using the page.
        with suppress(TimeoutError):
            self._tab.wait_for_load_state(timeout=self._scenario.run.step_timeout * 1000)
        if response and response.status >= HTTPStatus.BAD_REQUEST:
            answered = f"answered {address} with status {response.status}"
            if is_from_settings and response.status < HTTPStatus.INTERNAL_SERVER_ERROR:
                raise SetupError(self._explain(answered, "`url` in [web] has to be the address of a page."))
            raise ProductFault(self._explain(answered))

    def _why_not_loaded(self, address: str, error: Error) -> Exception:
        if isinstance(error, TimeoutError) and (frozen := why_frozen(self._tab)) and self._tab.url == address:
            return ProductFault(f"{address} did not open: {frozen}.")
        cause = error.message.splitlines()[0].partition(": ")[2].removesuffix(f" at {address}")
        if "ERR_CERT_" in cause:
            return SetupError(f"{address} did not open, as the browser does not trust its certificate: {cause}")
        if self._server:
            return ProductFault(self._explain(f"gave no page at {address}: {cause.rstrip('.')}"))
        return SetupError(f"{address} did not open: {cause}\nStart the web app, or give [web] a `command` that does.")

    def _explain(self, what_happened: str, fix: str = "") -> str:
        if self._server:
            return self._server.explain(self._scenario.key, what_happened, fix)
        return f"The web app's server {what_happened}. {fix}".strip()

    def _titled(self, title: str) -> Page | None:
        return next((page for page in reversed(self._context.pages) if title_fits(title, title_of(page))), None)

    def _is_ours(self, error: str) -> bool:
        """Another site that opens in a tab of its own is not the product."""
        address = error.partition("\n")[0]
        is_elsewhere = address != self._tab.url and urlsplit(address).netloc not in {"", *self._hosts}
        return not is_elsewhere and not any(words in error for words in self._settings.ignore_errors)

    def _pause(self, seconds: float) -> None:
        playwright_internals.pause(self._context, seconds)

    def _close(self) -> None:
        with suppress(Error):
            self._context.close()
