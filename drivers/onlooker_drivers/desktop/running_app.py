"""One running copy of the app, from its start to its end."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace

import aiohttp
from playwright.sync_api import Browser, Error, Page

from onlooker_drivers.browser import launch, playwright_internals
from onlooker_drivers.core.background_loop import BackgroundLoop
from onlooker_drivers.core.errors import ProductFault, SetupError
from onlooker_drivers.core.scenario_context import ScenarioContext
from onlooker_drivers.core.waiting import eventually
from onlooker_drivers.desktop import error_patterns, window_search
from onlooker_drivers.desktop.launch import AppLaunch
from onlooker_drivers.desktop.main_process import Call, MainProcess
from onlooker_drivers.desktop.settings import DesktopSettings, WindowSettings
from onlooker_drivers.desktop.window import AppWindow, listed
from onlooker_drivers.screen.page_monitor import PageMonitor

_WAIT_FOR_LOADING_WINDOWS = 2
_SLOWEST_ANSWER = 10
_NO_PORT = "The command has to pass the switches that are appended to it on to Electron."
_WINDOW_ADVICE = 'Say which is the main one in [desktop], as in: window = { shows = "text that only it shows" }'


class RunningApp:
    def __init__(
        self, launch: AppLaunch, settings: DesktopSettings, scenario: ScenarioContext, monitor: PageMonitor
    ) -> None:
        self.launch = launch
        self.main_process: MainProcess | None = None
        self._settings = settings
        self._scenario = scenario
        self._monitor = monitor
        self._timeout = scenario.run.step_timeout
        self._answer_timeout = max(self._timeout, _SLOWEST_ANSWER)
        self._browser: Browser | None = None
        self._main: Page | None = None
        self._was_killed = False
        self._why_not_attached = _NO_PORT
        self._runtime: str | None = None
        self._inspectors: dict[str, tuple[MainProcess, Future[str | None]]] = {}

    def attach(self, first_calls: Sequence[Call] = ()) -> None:
        """Returns when the main window shows. Raises SetupError if it does not.

        `first_calls` are made in the main process before the app's first line.
        """
        self._first_calls = first_calls
        # The first time, Playwright starts while the app does.
        self._scenario.worker.once(launch.playwright)
        self._browser = self.launch.wait_for(
            self._connect, "opening its debugging port", lambda: self._why_not_attached
        )
        self._context = self._browser.contexts[0]
        self._monitor.watch(self._context, catch_up=True)
        self._enter_main_process()
        self._scenario.evidence.note("Desktop app runs on", self._runtime or f"Chromium {self._browser.version}")
        self._main = self._wait_for_main_window()

    def _connect(self) -> Browser | None:
        self._enter_main_process()
        if address := self.launch.devtools_address():
            try:
                # Playwright's defaults use browser-wide commands that some Electron builds refuse.
                return self._scenario.worker.once(launch.playwright).chromium.connect_over_cdp(
                    address,
                    timeout=self.launch.time_left * 1000,
                    no_defaults=True,
                    is_local=True,
                    artifacts_dir=self._scenario.folder / "playwright",
                )
            except Error as error:
                reason = error.message.splitlines()[0]
                self._why_not_attached = f"It named a port, but attaching failed, as with a frozen window: {reason}"
        return None

    def _enter_main_process(self) -> None:
        """Lets each process that waits at its first line go on, and keeps the one that is Electron."""
        for address in set(self.launch.inspector_addresses()) - self._inspectors.keys():
            event_file = self.launch.stdout.with_name("main-process.jsonl")
            process = MainProcess(address, self._scenario.worker.once(BackgroundLoop), event_file, self._answer_timeout)
            self._inspectors[address] = process, process.install(self._first_calls)
        for process, version in self._inspectors.values():
            if not self.main_process and version.done():
                try:
                    if version.result():
                        self.main_process, self._runtime = process, f"Electron {version.result()}"
                except ProductFault as error:
                    raise SetupError(f"Onlooker's scripts could not be loaded into the app. {error}") from None
                except aiohttp.ClientError:
                    pass  # It has ended.

    def _wait_for_main_window(self) -> Page:
        wanted = self._settings.window
        first_match: float | None = None

        def only_match() -> Page | None:
            nonlocal first_match
            self._enter_main_process()
            now_open = self.windows()
            if not (found := window_search.matching(now_open, wanted, self._answer_timeout)):
                first_match = None
                return None
            first_match = first_match or time.monotonic()
            waited = time.monotonic() - first_match
            # A splash screen that matches too will close; a window that is loading may yet match.
            if len(found) > 1 and (waited > self._timeout or self.launch.time_left < 1):
                raise SetupError(f"{_several(found, wanted)}. {listed(now_open.values())}\n{_WINDOW_ADVICE}")
            loaded = sum(not window.loading for window in now_open.values())
            others_loading = waited < _WAIT_FOR_LOADING_WINDOWS and window_search.count_all(self._context) > loaded
            return found[0] if len(found) == 1 and not others_loading else None

        def advice() -> str:
            return f"{listed(self.windows().values())}\nCheck `window` in [desktop], or raise `start_timeout`."

        return self.launch.wait_for(only_match, f"showing {window_search.described(wanted)}", advice, self.pause)

    def pause(self, seconds: float) -> None:
        playwright_internals.pause(self._context, seconds)

    @property
    def main_if_open(self) -> Page | None:
        return self._main if self._main and not self._main.is_closed() else None

    @property
    def pages(self) -> list[Page]:
        return window_search.pages_of(self._context) if self._browser else []

    def windows(self) -> dict[Page, AppWindow]:
        found = window_search.list_windows(self._context, self._answer_timeout)
        hidden: list[str] = []
        if self.main_process:
            # The page of a window that was made with `show: false` believes that it is visible.
            with suppress(ProductFault):
                hidden = self.main_process.hidden_addresses()
        return {page: replace(each, hidden=each.hidden or each.address in hidden) for page, each in found.items()}

    def main_window(self) -> Page:
        """The main window, even after its title changes. If it closes, another that fits the settings takes over."""
        self._main = self.main_if_open or self.window(self._settings.window)
        return self._main

    def window(self, wanted: WindowSettings) -> Page:
        found = eventually(
            lambda: window_search.matching(self.windows(), wanted, self._answer_timeout),
            lambda found: len(found) == 1 or self.launch.has_ended(),
            timeout=self._timeout,
            pause=self.pause,
        )
        if len(found) == 1:
            return found[0]
        if self.launch.has_ended():
            raise ProductFault(self.launch.process.explain(f"has exited, with code {self.launch.process.exit_code}"))
        problem = _several(found, wanted) if found else f"The app does not show {window_search.described(wanted)}"
        raise ProductFault(f"{problem}. {listed(self.windows().values())}")

    def wait_for_exit(self) -> int | None:
        eventually(self.launch.has_ended, timeout=self._answer_timeout, pause=self.pause)
        return self.launch.process.exit_code if self.launch.has_ended() else None

    def quit(self) -> None:
        """Lets the app save what it has, as when a person quits it."""
        assert self._browser
        with suppress(Error):
            # Electron quits without a reply, so none is waited for.
            self._browser.new_browser_cdp_session().send("Browser.close", timeout=100)
        self._was_killed = self.wait_for_exit() is None
        self.launch.process.stop()

    def collect_faults(self, is_ours: Callable[[str], bool]) -> None:
        """Reports frozen windows, a crash and the main process's errors to the page monitor."""
        if self._main is None:
            return
        assert self._browser
        # A round trip to each page brings in the errors that the last step caused.
        for window in self.windows().values():
            if window.frozen:
                self._monitor.fault(f"A window gave no answer for {self._answer_timeout:g} s: {window}")
        if not self._browser.is_connected():
            self.wait_for_exit()
        process = self.launch.process
        if process.exit_code and not self._was_killed:
            self._monitor.fault(process.explain(f"crashed, with exit code {process.exit_code}"))
        events = self.main_process.events() if self.main_process else []
        rejections = map(error_patterns.UNHANDLED_REJECTION.search, process.unredacted_lines(errors_only=True))
        events += [("uncaught", found[1]) for found in rejections if found]
        for kind, text in events:
            if kind == "fault":
                self._monitor.fault(text)
            elif kind == "uncaught" and is_ours(text):
                self._monitor.uncaught("the main process", text)
            else:
                self._monitor.log("main process", kind, text)

    def close(self) -> None:
        # Killed first: a frozen app would hold up the disconnection.
        self.launch.process.stop(grace=0)
        if self._browser:
            with suppress(Error):
                self._browser.close()


def _several(found: list[Page], wanted: WindowSettings) -> str:
    return f"{len(found)} windows could be meant by {window_search.described(wanted)}"
