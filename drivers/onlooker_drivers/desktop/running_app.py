"""One running copy of the app, from its start to its end."""

import asyncio
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from contextlib import suppress
from typing import TYPE_CHECKING

import aiohttp
from playwright.sync_api import Browser, BrowserContext, Error, Page

from onlooker_drivers.browser import launch, playwright_internals
from onlooker_drivers.core.background_loop import BackgroundLoop
from onlooker_drivers.core.errors import ProductFault, SetupError
from onlooker_drivers.core.evidence import Media
from onlooker_drivers.core.scenario_context import ScenarioContext
from onlooker_drivers.core.text import shorten
from onlooker_drivers.core.waiting import eventually
from onlooker_drivers.desktop import error_patterns, window_search
from onlooker_drivers.desktop.app_lifecycle import AppLifecycle
from onlooker_drivers.desktop.devtools_relay import DevToolsRelay
from onlooker_drivers.desktop.display import picture_of
from onlooker_drivers.desktop.launch import AppLaunch
from onlooker_drivers.desktop.main_process import Call, MainProcess
from onlooker_drivers.desktop.settings import DesktopSettings, WindowSettings
from onlooker_drivers.desktop.window import AppWindow, listed
from onlooker_drivers.desktop.window_input import UsableWindows
from onlooker_drivers.screen.page_monitor import PageMonitor

if TYPE_CHECKING:
    from onlooker_drivers.desktop.private_display import PrivateDisplay

_WAIT_FOR_LOADING_WINDOWS = 2
_SLOWEST_ANSWER = 10
_WAIT_AFTER_AN_ERROR = 3
_BETWEEN_PINGS = 1
_SLOWEST_PAUSE = 0.5
_NO_PORT = "The command has to pass the switches that are appended to it on to Electron."
_WINDOW_ADVICE = 'Say which is the main one in [desktop], as in: window = { shows = "text that only it shows" }'


class RunningApp:
    def __init__(
        self,
        launch: AppLaunch,
        settings: DesktopSettings,
        scenario: ScenarioContext,
        monitor: PageMonitor,
        display: "PrivateDisplay | None",
    ) -> None:
        self._display = display
        self.launch = launch
        self.main_process: MainProcess | None = None
        self._settings = settings
        self._scenario = scenario
        self._monitor = monitor
        self._timeout = scenario.run.step_timeout
        self._answer_timeout = max(self._timeout, _SLOWEST_ANSWER)
        self._browser: Browser | None = None
        self._main: Page | None = None
        self.may_exit = False
        """Whether the scenario has asked for the app's end, or checked for it."""
        self.may_exit_without_windows = False
        self.is_second_copy = False
        self.hang: str | None = None
        self._address: str | None = None
        self._was_killed = False
        self._picture: bytes | None = None
        self._first_error: float | None = None
        self._watchdog: Future[None] | None = None
        self._loop = scenario.worker.once(BackgroundLoop)
        self._lifecycle_file = launch.stdout.with_name("lifecycle.json")
        self._why_not_attached = _NO_PORT
        self._runtime: str | None = None
        self._inspectors: dict[str, tuple[MainProcess, Future[str | None]]] = {}

    def attach(self, first_calls: Sequence[Call], on_connect: Callable[[BrowserContext], None]) -> None:
        """Returns when the main window shows. Raises SetupError if it does not.

        `first_calls` are made in the main process before the app's first line.
        """
        self._first_calls = first_calls
        self.launch.reported = self._errors_and_dialogs
        try:
            self._attach(on_connect)
        except SetupError:
            self._picture = picture_of(self.launch.display)
            raise

    def _errors_and_dialogs(self) -> str:
        self._enter_main_process()
        said = [f"Uncaught error in the main process: {text}" for text in self._uncaught()]
        messages = [text for kind, text in self.events() if kind == "message" and "Uncaught Exception:" not in text]
        said += [f"It showed a message dialog: {text}" for text in messages]
        return "\n".join(shorten(each, 1500) for each in said[:5])

    def _attach(self, on_connect: Callable[[BrowserContext], None]) -> None:
        # The first time, Playwright starts while the app does.
        self._scenario.worker.once(launch.playwright)
        self._browser = self.launch.wait_for(
            self._connect, "opening its debugging port", lambda: self._why_not_attached, is_stuck=self._is_stuck
        )
        self._context = self._browser.contexts[0]
        self.app_windows = self._monitor.windows = UsableWindows(
            self._context,
            lambda: self.main_process,
            self._monitor.recording,
            self._scenario.run.names,
            self._answer_timeout,
            self._display,
        )
        self._monitor.watch(self._context, catch_up=True)
        self._enter_main_process()
        self._enter_main_process_late()
        self._scenario.evidence.note("Desktop app runs on", self._runtime or f"Chromium {self._browser.version}")
        on_connect(self._context)
        self._main = self._wait_for_main_window()

    def _is_stuck(self) -> bool:
        """Whether it has gone without a window for a while since an uncaught error."""
        if self._first_error is None and self._uncaught():
            self._first_error = time.monotonic()
        is_late = self._first_error is not None and time.monotonic() > self._first_error + _WAIT_AFTER_AN_ERROR
        return is_late and not self.pages

    def _connect(self) -> Browser | None:
        self._enter_main_process()
        # A copy that was refused the single-instance lock is about to quit.
        if not self.lifecycle.is_lock_refused and (address := self.launch.devtools_address()):
            self._address = address
            try:
                # Playwright's defaults use browser-wide commands that some Electron builds refuse.
                return self._scenario.worker.once(launch.playwright).chromium.connect_over_cdp(
                    self._scenario.worker.once(DevToolsRelay).address_for(address),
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
            process = MainProcess(address, self._loop, event_file, self._answer_timeout)
            self._inspectors[address] = process, self._install(process)
        for process, version in self._inspectors.values():
            if not self.main_process and version.done():
                try:
                    if version.result():
                        self.main_process, self._runtime = process, f"Electron {version.result()}"
                        self._watchdog = asyncio.run_coroutine_threadsafe(self._watch_for_hang(), self._loop.loop)
                except ProductFault as error:
                    raise SetupError(f"Onlooker's scripts could not be loaded into the app. {error}") from None
                except aiohttp.ClientError:
                    pass  # It has ended.

    def _enter_main_process_late(self) -> None:
        """For an app that has got going without stopping, as when its launcher turned --inspect-brk into --inspect."""
        for address, (process, version) in self._inspectors.items():
            if not self.main_process and not wait([version], _SLOWEST_PAUSE).done and version.cancel():
                self._inspectors[address] = process, (late := self._install(process, at_first_line=False))
                wait([late], self.launch.time_left)
        self._enter_main_process()

    def _install(self, process: MainProcess, *, at_first_line: bool = True) -> Future[str | None]:
        return process.install(
            self._first_calls,
            at_first_line=at_first_line,
            lifecycleFile=str(self._lifecycle_file),
            switches=self.launch.switches,
            link=self.launch.link,
            timeout=self._answer_timeout,
            hasPrivateDisplay=bool(self._display),
            scenarioFolder=str(self._scenario.folder),
        )

    async def _watch_for_hang(self) -> None:
        while True:
            await asyncio.sleep(_BETWEEN_PINGS)
            # Until its window shows, an app may be as busy as it likes for `start_timeout`.
            if self._main or self.launch.time_left < _BETWEEN_PINGS:
                await self._end_if_hung()

    async def _end_if_hung(self) -> None:
        """Every call to a window goes through the main process, and would wait for a hung one for ever."""
        if self.main_process and (hang := await self.main_process.why_hung()) and not self.hang:
            self.hang, self._was_killed, self._picture = hang, True, picture_of(self.launch.display)
            await asyncio.to_thread(self.launch.process.stop, grace=0)

    def check_for_hang(self) -> None:
        self._loop.run(self._end_if_hung())

    @property
    def lifecycle(self) -> AppLifecycle:
        return AppLifecycle.read(self._lifecycle_file)

    @property
    def is_connected(self) -> bool:
        return bool(self._browser and self._browser.is_connected() and not self.launch.was_seen_ended)

    def has_a_successor(self) -> bool:
        """Whether it has started itself anew unaided, as one does whose main process is out of reach."""
        return (
            not self.is_connected
            and self.launch.devtools_address() not in (None, self._address)
            and not self.launch.has_ended()
        )

    def events(self) -> list[tuple[str, str]]:
        return self.main_process.events() if self.main_process else []

    def _uncaught(self) -> list[str]:
        lines = self.launch.process.unredacted_lines(errors_only=True)
        rejected = [found[1] for found in map(error_patterns.UNHANDLED_REJECTION.search, lines) if found]
        thrown = [text for kind, text in self.events() if kind == "uncaught"]
        return [text for text in dict.fromkeys(thrown + rejected) if not self._settings.ignores(text)]

    def _wait_for_main_window(self) -> Page:
        wanted = self._settings.window
        first_match: float | None = None

        def only_match() -> Page | None:
            nonlocal first_match
            self._enter_main_process()
            now_open = self.windows()
            if not (found := self._matching(now_open, wanted)):
                first_match = None
                return None
            first_match = first_match or time.monotonic()
            waited = time.monotonic() - first_match
            # A splash screen that matches too will close; a window that is loading may yet match.
            if len(found) > 1 and (waited > self._timeout or self.launch.time_left < 1):
                raise SetupError(f"{_several(found, wanted)}. {listed(now_open.values())}\n{_WINDOW_ADVICE}")
            others_loading = waited < _WAIT_FOR_LOADING_WINDOWS and self.app_windows.is_any_loading()
            return found[0] if len(found) == 1 and not others_loading else None

        def advice() -> str:
            return f"{listed(self.windows().values())}\nCheck `window` in [desktop], or raise `start_timeout`."

        return self.launch.wait_for(
            only_match, f"showing {window_search.described(wanted)}", advice, self.pause, self._is_stuck
        )

    def pause(self, seconds: float) -> None:
        playwright_internals.pause(self._context, seconds)

    @property
    def main_if_open(self) -> Page | None:
        return self._main if self._main and not self._main.is_closed() else None

    @property
    def pages(self) -> list[Page]:
        return window_search.pages_of(self._context) if self._browser else []

    def windows(self) -> dict[Page, AppWindow]:
        return self.app_windows.by_page()

    def _matching(self, windows: dict[Page, AppWindow], wanted: WindowSettings) -> list[Page]:
        return window_search.matching(
            windows, wanted, lambda page: self.app_windows.snapshot(page, self._answer_timeout)
        )

    def main_window(self) -> Page:
        """The main window, even after its title changes. If it closes, another that fits the settings takes over.

        While it is hidden, such a window stands in for it.
        """
        layout = self.app_windows.layout_of(self._main) if self._main else None
        if layout and layout.pages:
            self._main = layout.pages[0]
            others = self._matching(self.windows(), self._settings.window) if layout.hidden else []
            return others[0] if len(others) == 1 else self._main
        self._main = self.main_if_open or self.window(self._settings.window)
        return self._main

    def window(self, wanted: WindowSettings) -> Page:
        found = eventually(
            lambda: self._matching(self.windows(), wanted),
            lambda found: len(found) == 1 or self.launch.has_ended(),
            timeout=self._timeout,
            pause=self.pause,
        )
        if len(found) == 1:
            return found[0]
        if self.launch.has_ended():
            raise ProductFault(self.hang or self.explain_exit())
        problem = _several(found, wanted) if found else f"The app does not show {window_search.described(wanted)}"
        raise ProductFault(f"{problem}. {listed(self.windows().values())}")

    def wait_for_exit(self) -> int | None:
        eventually(self.launch.has_ended, timeout=self._answer_timeout, pause=self.pause)
        return self.launch.process.exit_code if self.launch.has_ended() else None

    def quit(self) -> None:
        """Lets the app save what it has, as when a person quits it. One that stays without a word is ended."""
        assert self._browser
        self.may_exit, before = True, len(self.events())
        with suppress(Error):
            # Electron quits without a reply, so none is waited for.
            self._browser.new_browser_cdp_session().send("Browser.close", timeout=100)
        if self.wait_for_exit() is None and self.main_process:
            if asked := [text for kind, text in self.events()[before:] if kind == "message"]:
                raise ProductFault(
                    f'The app refused to quit, after a dialog that said "{shorten(asked[-1])}". '
                    'To answer it, say before this step: Given I will answer "…" in the message dialog'
                )
            self._monitor.log("main process", "warning", "It refused to quit, and was made to exit.")
            with suppress(ProductFault):
                self.main_process.call("exit")
            self.wait_for_exit()
        self._was_killed = not self.launch.has_ended()
        self.launch.process.stop()

    def explain_exit(self) -> str:
        cause = str(self.lifecycle.quit or "")
        if self.launch.process.exit_code:
            return self.launch.process.explain(f"crashed, with exit code {self.launch.process.exit_code}", cause)
        advice = "If it is meant to quit there, say so: Then the desktop app has quit"
        return "\n".join(filter(None, ["The desktop app quit, though no step expected it to.", cause, advice]))

    def _is_exit_expected(self) -> bool:
        lifecycle = self.lifecycle
        quit_call = lifecycle.quit
        if self._was_killed or (quit_call and (lifecycle.is_lock_refused or lifecycle.relaunch)):
            return True
        if code := self.launch.process.exit_code:
            # Some leave with an error code when another copy holds the lock, which cannot be seen from outside.
            return code > 0 and self.is_second_copy and not self.main_process
        if quit_call and quit_call.had_windows:
            return self.may_exit or not quit_call.callers
        return self.may_exit or self.may_exit_without_windows

    def collect_faults(self, is_expected: Callable[[str], bool]) -> None:
        """Reports all that went wrong to the page monitor. `is_expected` gets the words of each error box."""
        if self._main:
            # A round trip to each page brings in the errors that the last step caused.
            for window in self.windows().values():
                if window.frozen:
                    self._monitor.fault(f"A window gave no answer for {self._answer_timeout:g} s: {window}")
            if not self.may_exit and (not self.is_connected or (self.lifecycle.quit and not self.pages)):
                self.wait_for_exit()
        if self.hang:
            self._monitor.fault(self.hang)
        elif self.launch.has_ended() and not self._is_exit_expected():
            self._monitor.fault(self.explain_exit())
        for text in self._uncaught():
            self._monitor.uncaught("the main process", text)
        events = self.events()
        for index, (kind, text) in enumerate(events):
            if kind == "fault":
                self._monitor.fault(text)
            elif self._settings.ignores(text):
                self._monitor.log("main process", "ignored", text)
            elif kind == "preload-error":
                self._monitor.uncaught("a preload script", text)
            elif kind == "error-box":
                if not (is_expected(text) or ("answered", "message") in events[index + 1 : index + 3]):
                    self._monitor.fault(
                        f'The app showed an error box that no step expected: "{shorten(text, 1500)}"\n'
                        'If it is meant to, say so: Then a message dialog said "…"'
                    )
            elif kind not in ("uncaught", "struck"):
                self._monitor.log("main process", kind, text)

    def attach_picture_of_display(self) -> None:
        """Attaches what the display showed when the app hung or failed to start."""
        if self._picture:
            self._scenario.evidence.attach("The display", self._picture, Media.PNG, headline=True)

    def close(self) -> None:
        if self._watchdog:
            self._watchdog.cancel()
        # Killed first: a frozen app would hold up the disconnection.
        self.launch.process.stop(grace=0)
        if self._browser:
            with suppress(Error):
                self._browser.close()


def _several(found: list[Page], wanted: WindowSettings) -> str:
    return f"{len(found)} windows could be meant by {window_search.described(wanted)}"
