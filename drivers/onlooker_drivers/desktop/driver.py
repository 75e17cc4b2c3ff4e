"""A desktop app, started afresh for one scenario in a home of its own."""

from collections.abc import Callable

from playwright.sync_api import Page

from onlooker_drivers.core.errors import ProductFault, SetupError
from onlooker_drivers.core.evidence import Media
from onlooker_drivers.core.scenario_context import Driver, ScenarioContext
from onlooker_drivers.desktop.app_copies import AppCopies, require_main_process
from onlooker_drivers.desktop.app_home import AppHome
from onlooker_drivers.desktop.display import display_fault
from onlooker_drivers.desktop.main_process import MainProcess
from onlooker_drivers.desktop.native_menus import NativeMenus
from onlooker_drivers.desktop.openers import opened_by_programs
from onlooker_drivers.desktop.running_app import RunningApp
from onlooker_drivers.desktop.settings import DesktopSettings, WindowSettings
from onlooker_drivers.desktop.waiter import DesktopWaiter
from onlooker_drivers.desktop.window import AppWindow
from onlooker_drivers.desktop.window_search import NOT_THE_APP
from onlooker_drivers.screen.locations import PageKind, ScreenLocation
from onlooker_drivers.screen.page_monitor import PageMonitor
from onlooker_drivers.scripted_model.access import ModelAccess
from onlooker_drivers.services.backend_faults import BackendFaults

_LARGEST_SIDE = 10_000


class DesktopDriver(Driver):
    """The app starts when it is first needed, so that a scenario can fill its folders before."""

    def __init__(
        self,
        settings: DesktopSettings,
        scenario: ScenarioContext,
        faults: BackendFaults | None = None,
        model: ModelAccess | None = None,
    ) -> None:
        self._settings = settings
        self._scenario = scenario
        self._expected_messages: list[Callable[[str], bool]] = []
        self._relaunches_checked = self._relaunches_before_action = 0
        self.app_home = AppHome(scenario)
        self.monitor = PageMonitor(scenario, self._is_ours)
        self.copies = AppCopies(settings, scenario, self.app_home, self.monitor, faults or BackendFaults(), model)
        self.waiter = DesktopWaiter(scenario.run.step_timeout, self.open, self.monitor)

    def open(self) -> RunningApp:
        app = self.copies.open()
        self.monitor.windows = app.app_windows
        return app

    def restart(self) -> None:
        """Quits the app and starts it again on the same folders."""
        self.open()
        self._screenshot_main_window("Before the restart")
        self.copies.restart()
        self.open()

    def has_relaunched(self) -> bool:
        """Waits for a relaunch that no earlier call has counted."""
        found = self.waiter.until(lambda: self.open() and self.copies.relaunches > self._relaunches_checked, bool)
        self._relaunches_checked += bool(found)
        return bool(found)

    @property
    def page(self) -> Page:
        """The main window, for a team's own steps."""
        return self._in_current_copy(RunningApp.main_window)

    def open_chat(self, location: ScreenLocation) -> ScreenLocation:
        return location

    def page_at(self, location: ScreenLocation) -> Page:
        if location.page_kind is PageKind.MAIN:
            return self.page
        if location.page_kind is PageKind.WINDOW:
            return self._in_current_copy(lambda app: app.window(WindowSettings.model_construct(title=location.title)))
        raise SetupError(f'A desktop app has no {location.page_kind.value}. Name a window: in the "Title" window.')

    def _in_current_copy(self, find: Callable[[RunningApp], Page]) -> Page:
        """Looks again if the app has relaunched itself meanwhile."""
        app = self.open()
        try:
            return find(app)
        except ProductFault:
            if self.open() is app:
                raise
            return find(self.open())

    def windows(self) -> tuple[AppWindow, ...]:
        return tuple(self.open().windows().values())

    def close_window(self, title: str) -> None:
        """Asks the app to close the window. It may refuse."""
        page = self.page_at(ScreenLocation(PageKind.WINDOW, title))
        self.expect_window_to_close(title)
        if obstacle := self.open().app_windows.close(page):
            raise ProductFault(f'Could not close the "{title}" window: {obstacle}.')

    def resize_window(self, title: str | None, width: int, height: int) -> None:
        """With no title, it is the main window."""
        require_main_process(self.open())
        page = self.page_at(ScreenLocation(PageKind.WINDOW, title) if title else ScreenLocation())
        if not (0 < width <= _LARGEST_SIDE and 0 < height <= _LARGEST_SIDE):
            raise SetupError(f"No window can be {width} by {height}. Give sizes from 1 to {_LARGEST_SIDE} pixels.")
        if obstacle := self.open().app_windows.resize(page, width, height):
            raise ProductFault(f"Could not resize the window to {width} by {height}: {obstacle}.")

    def clipboard(self) -> str:
        self.open()
        if not self.copies.display:
            raise SetupError("The app shares your own clipboard here, so Onlooker does not read it.")
        return self.copies.display.clipboard()

    def expect_window_to_close(self, title: str) -> None:
        """An app may quit when its main window or its last window closes."""
        app = self.open()
        main = app.windows().get(app.main_if_open) if app.main_if_open else None
        app.may_exit_without_windows = True
        app.may_exit |= bool(main and main.is_titled(title))

    def exit_code(self) -> int | None:
        """Waits for the app to end. None if it does not, or if it starts again."""
        app = self.open()
        app.may_exit = True
        code = app.wait_for_exit()
        return code if self.open() is app and self.copies.relaunches == self._relaunches_before_action else None

    @property
    def main_process(self) -> MainProcess:
        return require_main_process(self.open())

    def arrange(self, method: str, *arguments: object) -> None:
        """Calls a method of main_process_scripts/: now, or before the app's first line if it has not started yet."""
        if self.copies.current:
            self.main_process.call(method, *arguments)
        else:
            self.copies.first_calls.append((method, arguments))

    @property
    def menus(self) -> NativeMenus:
        return NativeMenus(self.open(), self.main_process, self.waiter)

    def opened_outside(self) -> tuple[str, ...]:
        """The addresses and paths that the app has handed to the system."""
        require_main_process(self.open())
        return (*self._noted("opened"), *opened_by_programs(self._scenario.folder))

    def notifications(self) -> tuple[str, ...]:
        require_main_process(self.open())
        return self._noted("notification")

    def _noted(self, kind: str) -> tuple[str, ...]:
        return tuple(text for app in self.copies.all for each, text in app.events() if each == kind)

    def messages(self) -> tuple[str, ...]:
        """What the app's native message and error dialogs have said."""
        require_main_process(self.open())
        return tuple(text for app in self.copies.all for kind, text in app.events() if kind == "message")

    def expect_messages(self, matches: Callable[[str], bool]) -> None:
        """Keeps the error boxes that match from failing the scenario."""
        self._expected_messages.append(matches)

    def follow_system(self) -> None:
        scheme = self._scenario.system.colour_scheme
        for app in self.copies.running():
            if app.main_process:
                app.main_process.call("setColourScheme", scheme)
            elif scheme:
                self.monitor.emulate_colour_scheme(scheme)

    def before_step(self, is_check: bool) -> None:
        self.waiter.before_step(is_check)
        if not is_check:
            self._relaunches_before_action = self.copies.relaunches
            if (app := self.copies.current) and app.main_if_open:
                app.may_exit_without_windows = False

    def _report_unused_answers(self) -> None:
        def unused() -> list[str]:
            return [
                each for app in self.copies.started if app.main_process for each in app.main_process.unused_answers()
            ]

        for answer in self.waiter.until(unused, lambda answers: not answers):
            self.monitor.fault(f"The scenario had an answer for {answer}, but the app never opened that dialog.")

    def setup_fault(self) -> str | None:
        return display_fault(self._scenario) or next(iter(self._noted("unanswerable")), None)

    def _report_faults_that_never_struck(self) -> None:
        for fault in self.waiter.until(self.copies.faults_that_never_struck, lambda faults: not faults):
            if not self.open().main_process:
                raise SetupError(f"{fault} Only its windows could be watched, as its main process is out of reach.")
            self.monitor.fault(fault)

    def finish(self, failed: bool) -> None:
        for app in self.copies.running():
            app.check_for_hang()
        try:
            if not failed and (
                self.copies.current or self.copies.first_calls or self.copies.faults_that_never_struck()
            ):
                self.open()
                self.waiter.finish(failed)
                self._report_unused_answers()
                self._report_faults_that_never_struck()
        except ProductFault as fault:
            self.monitor.fault(str(fault))
        for app in self.copies.started:
            app.collect_faults(lambda text: any(matches(text) for matches in self._expected_messages))
        if failed or self.monitor.has_faults:
            self._attach_output()
        else:
            self._screenshot_main_window("At the end")
        self.monitor.finish(failed, [page for app in self.copies.all for page in app.pages])

    def _screenshot_main_window(self, name: str) -> None:
        if self.copies.current and (page := self.copies.current.main_if_open):
            self.monitor.attach_screenshot(name, page)

    def _attach_output(self) -> None:
        for app in self.copies.all:
            if app.hang or app not in self.copies.started:
                app.attach_picture_of_display()
        for index, name in enumerate(("stdout", "stderr")):
            logs = [
                launch.process.log_texts()[index] for launch in dict.fromkeys(app.launch for app in self.copies.all)
            ]
            if any(logs):
                self._scenario.evidence.attach(f"App {name}", "\n--- started again ---\n".join(logs), Media.TEXT)

    def _is_ours(self, error: str) -> bool:
        return not error.startswith(NOT_THE_APP) and not self._settings.ignores(error)
