"""The copies of the app that one scenario starts, and which of them its steps act on."""

import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING
from urllib.parse import quote

from playwright.sync_api import BrowserContext, Error

from onlooker_drivers.core.build import ensure_built
from onlooker_drivers.core.errors import ProductFault, SetupError
from onlooker_drivers.core.scenario_context import ScenarioContext
from onlooker_drivers.desktop import backend
from onlooker_drivers.desktop.app_home import AppHome
from onlooker_drivers.desktop.app_lifecycle import Invocation
from onlooker_drivers.desktop.display import open_private_display
from onlooker_drivers.desktop.launch import AppLaunch, NeverReady, SandboxFailed, may_sandbox
from onlooker_drivers.desktop.main_process import Call, MainProcess
from onlooker_drivers.desktop.running_app import RunningApp
from onlooker_drivers.desktop.settings import DesktopSettings
from onlooker_drivers.screen.faulty_backend import FaultyBackend
from onlooker_drivers.screen.page_monitor import PageMonitor
from onlooker_drivers.scripted_model.access import ModelAccess
from onlooker_drivers.services.backend_faults import BackendFault, BackendFaults

if TYPE_CHECKING:
    from onlooker_drivers.desktop.private_display import PrivateDisplay

_LINK = re.compile(r"[a-z][a-z0-9+.-]*:", re.IGNORECASE)
_MOST_RELAUNCHES_AT_START = 5
_IS_MACOS = sys.platform == "darwin"


class AppCopies:
    def __init__(
        self,
        settings: DesktopSettings,
        scenario: ScenarioContext,
        app_home: AppHome,
        monitor: PageMonitor,
        faults: BackendFaults,
        model: ModelAccess | None,
    ) -> None:
        self._model = model
        self._settings = settings
        self._scenario = scenario
        self._app_home = app_home
        self._monitor = monitor
        self._faults = faults
        self._window_requests: list[FaultyBackend] = []
        self._has_failed_to_start = False
        self.all: list[RunningApp] = []
        """Every copy that was launched, oldest first."""
        self.started: list[RunningApp] = []
        """Those that showed a window or handed over to another copy."""
        self.current: RunningApp | None = None
        self.first_calls: list[Call] = []
        """What is to be called in the main process of the next copy, before its first line."""
        self.relaunches = 0
        faults.follow(self._apply_fault)

    def open(self, link: str | None = None) -> RunningApp:
        """The copy that steps act on. The first call starts it, and later ones follow it through a relaunch."""
        if self.current is None:
            ensure_built(self._scenario, self._settings, "desktop")
            self.current = self._start_or_fail_fast(link)
        if self.current.hang:
            raise ProductFault(self.current.hang)
        if not (self.current.is_connected or self._has_failed_to_start):
            self.current = self._successor(self.current) or self.current
        return self.current

    def running(self) -> list[RunningApp]:
        return [app for app in self.started if app.is_connected]

    def restart(self) -> None:
        app = self.open()
        for each in self.running():
            each.quit()
        self.current = self._start_again("a second time", app)

    def start_another(self, link: str | None = None) -> None:
        """Starts the app once more on the same folders. If that copy shows a window, steps act on it from then on."""
        first = self.open()
        if not self.running():
            self.current = self._start_again("a second time", first, link=link)
            return
        try:
            # Without its launcher, which might build the app again or want the port of a development server.
            self.current = self._start(first.lifecycle.started, link)
        except (SetupError, Error) as error:
            second = self.all[-1]
            if second is first or not second.launch.has_ended():
                raise ProductFault(f"The second copy of the app neither quit nor showed a window. {error}") from None
            second.may_exit = second.is_second_copy = True
            self.started.append(second)

    def open_link(self, link: str) -> None:
        """Hands the link over as the system does, and starts the app for it if none runs."""
        if not _LINK.match(link):
            raise SetupError(f'"{link}" is no link. A link starts with its scheme, as in "notes://today".')
        link = quote(link, safe="%/:?#[]@!$&'()*+,;=")
        if self.current is None:
            self.open(link)
        elif _IS_MACOS and self.open().is_connected:
            require_main_process(self.open()).call("openUrl", link)
        else:
            self.start_another(link)

    def _successor(self, app: RunningApp) -> RunningApp | None:
        if relaunch := app.lifecycle.relaunch:
            app.wait_for_exit()
            self.relaunches += 1
            return self._start_again("after it asked to be relaunched", app, relaunch)
        if app.has_a_successor():
            self.relaunches += 1
            app.may_exit = True
            app.launch.restart_clock()
            return self._attach(app.launch, [])
        return next(reversed(self.running()), None)

    def _start_again(
        self, when: str, earlier: RunningApp, again: Invocation | None = None, link: str | None = None
    ) -> RunningApp:
        self.first_calls += earlier.main_process.take_unused_answers() if earlier.main_process else []
        try:
            return self._start(again, link)
        except SetupError as error:
            self._has_failed_to_start = True
            raise ProductFault(f"The app did not start {when}. {error}") from None

    def _start_or_fail_fast(self, link: str | None) -> RunningApp:
        """Starts the app, or fails at once if it timed out in an earlier scenario and has never started."""
        has_started = self._scenario.run.scratch / "desktop-has-started"
        never_ready = self._scenario.run.scratch / "desktop-never-ready"
        is_unseeded = not (self._app_home.is_seeded or self.first_calls or link or self._faults.current)
        if is_unseeded and not has_started.exists() and never_ready.exists():
            raise SetupError(never_ready.read_text(encoding="utf-8"))
        try:
            app = self._start(None, link)
        except NeverReady as error:
            if is_unseeded:
                draft = self._scenario.folder / never_ready.name
                draft.write_text(str(error), encoding="utf-8")
                draft.replace(never_ready)
            raise
        has_started.touch()
        return app

    def _start(self, again: Invocation | None, link: str | None) -> RunningApp:
        """Starts a copy, and follows it if it relaunches itself before it shows a window."""
        for _ in range(_MOST_RELAUNCHES_AT_START):
            earlier = len(self.all)
            try:
                return self._start_with_sandbox_if_possible(again, link)
            except SetupError:
                app = self.all[-1] if len(self.all) > earlier else None
                if not (app and app.main_process and app.lifecycle.relaunch and app.launch.has_ended()):
                    raise
                again, link = app.lifecycle.relaunch, None
                self.relaunches += 1
                self.started.append(app)
                self.first_calls += app.main_process.take_unused_answers()
        raise ProductFault(f"The app relaunched itself {_MOST_RELAUNCHES_AT_START} times without showing a window.")

    def _start_with_sandbox_if_possible(self, again: Invocation | None, link: str | None) -> RunningApp:
        sandbox_fails = self._scenario.run.scratch / "desktop-sandbox-fails"
        calls, self.first_calls = self.first_calls, []
        if may_sandbox(self._settings) and not sandbox_fails.exists():
            try:
                return self._launch(again, link, calls, sandbox=True)
            except SandboxFailed:
                if self._settings.sandbox:
                    raise
                self.all.pop().launch.process.stop(grace=0)
                sandbox_fails.touch()
        self._scenario.evidence.note("Desktop sandbox", "off")
        return self._launch(again, link, calls, sandbox=False)

    def _launch(self, again: Invocation | None, link: str | None, calls: list[Call], *, sandbox: bool) -> RunningApp:
        if link and _IS_MACOS:
            calls, link = [*calls, ("openUrl", (link,))], None
        _ = self.display  # An app looks for a window manager only as it starts.
        logs = self._scenario.folder / f"launch-{len(self.all) + 1}{'-sandboxed' * sandbox}"
        launch = AppLaunch(
            self._settings,
            self._scenario,
            self._app_home,
            logs,
            model=self._model,
            sandbox=sandbox,
            again=again,
            link=link,
        )
        app = self._attach(launch, calls)
        if calls:
            require_main_process(app)
        return app

    @cached_property
    def display(self) -> "PrivateDisplay | None":
        return open_private_display(self._scenario)

    def _attach(self, launch: AppLaunch, calls: Sequence[Call]) -> RunningApp:
        app = RunningApp(launch, self._settings, self._scenario, self._monitor, self.display)
        self._scenario.cleanups.callback(app.close)
        self.all.append(app)
        fault = self._faults.current

        def on_connect(context: BrowserContext) -> None:
            self._window_requests.append(requests := FaultyBackend(context, self._faults))
            requests.apply_fault()
            if fault and app.main_process:
                with suppress(ProductFault):
                    app.main_process.call("releaseReady")

        if scheme := self._scenario.system.colour_scheme:
            calls = [("setColourScheme", (scheme,)), *calls]
        app.attach([*calls, *([backend.main_process_call(fault), ("holdReady", ())] if fault else [])], on_connect)
        if scheme and not app.main_process:
            self._monitor.emulate_colour_scheme(scheme)
        self.started.append(app)
        return app

    def _apply_fault(self, fault: BackendFault | None) -> None:
        for requests in self._window_requests:
            requests.apply_fault()
        method, arguments = backend.main_process_call(fault)
        for app in self.running():
            if app.main_process:
                app.main_process.call(method, *arguments)

    def faults_that_never_struck(self) -> list[str]:
        for app in self.all:
            for kind, text in app.events():
                if kind == "struck":
                    self._faults.note_strike(text)
        return self._faults.never_struck("the app")


def require_main_process(app: RunningApp) -> MainProcess:
    if app.main_process:
        return app.main_process
    raise SetupError(
        "This step needs Electron's main process, which did not answer --inspect. If the app does not run on "
        "Electron, or its nodeCliInspect fuse is off, set inspect = false in [desktop] to skip such scenarios."
    )
