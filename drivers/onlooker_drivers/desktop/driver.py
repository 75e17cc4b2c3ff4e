"""A desktop app, started afresh for one scenario in a home of its own."""

from playwright.sync_api import Page

from onlooker_drivers.core.build import ensure_built
from onlooker_drivers.core.errors import ProductFault, SetupError
from onlooker_drivers.core.evidence import Media
from onlooker_drivers.core.scenario_context import Driver, ScenarioContext
from onlooker_drivers.desktop.app_home import AppHome
from onlooker_drivers.desktop.display import display_fault
from onlooker_drivers.desktop.launch import AppLaunch, NeverReady, SandboxFailed, may_sandbox
from onlooker_drivers.desktop.main_process import Call, MainProcess
from onlooker_drivers.desktop.menu import MenuItem, find_item
from onlooker_drivers.desktop.running_app import RunningApp
from onlooker_drivers.desktop.settings import DesktopSettings, WindowSettings
from onlooker_drivers.desktop.waiter import DesktopWaiter
from onlooker_drivers.desktop.window import AppWindow
from onlooker_drivers.desktop.window_search import NOT_THE_APP
from onlooker_drivers.screen.locations import PageKind, ScreenLocation
from onlooker_drivers.screen.page_monitor import PageMonitor


class DesktopDriver(Driver):
    """The app starts when it is first needed, so that a scenario can fill its folders before."""

    def __init__(self, settings: DesktopSettings, scenario: ScenarioContext) -> None:
        self._settings = settings
        self._scenario = scenario
        self._launched: list[RunningApp] = []
        self._app: RunningApp | None = None
        self._first_calls: list[Call] = []
        self.app_home = AppHome(scenario)
        self.monitor = PageMonitor(scenario, self._is_ours)
        self.waiter = DesktopWaiter(scenario.run.step_timeout, self.open, self.monitor)

    def open(self) -> RunningApp:
        if self._app is None:
            ensure_built(self._scenario, self._settings, "desktop")
            self._app = self._start_or_fail_fast()
        return self._app

    def restart(self) -> None:
        """Quits the app and starts it again on the same folders."""
        app = self.open()
        self._screenshot_main_window("Before the restart")
        app.quit()
        try:
            self._app = self._start()
        except SetupError as error:
            raise ProductFault(f"The app did not start a second time. {error}") from None

    @property
    def page(self) -> Page:
        """The main window, for a team's own steps."""
        return self.open().main_window()

    def page_at(self, location: ScreenLocation) -> Page:
        if location.page_kind is PageKind.MAIN:
            return self.page
        if location.page_kind is PageKind.WINDOW:
            return self.open().window(WindowSettings.model_construct(title=location.title))
        raise SetupError(f'A desktop app has no {location.page_kind.value}. Name a window: in the "Title" window.')

    def windows(self) -> tuple[AppWindow, ...]:
        return tuple(self.open().windows().values())

    def close_window(self, title: str) -> None:
        # Not page.close(), which would go round the app's own handlers.
        self.page_at(ScreenLocation(PageKind.WINDOW, title)).evaluate("() => void setTimeout(() => window.close())")

    def exit_code(self) -> int | None:
        """Waits for the app to end. None if it does not."""
        return self.open().wait_for_exit()

    @property
    def main_process(self) -> MainProcess:
        return self._require_main_process(self.open())

    def arrange(self, method: str, *arguments: object) -> None:
        """Calls a method of main_process_scripts/: now, or before the app's first line if it has not started yet."""
        if self._app:
            self.main_process.call(method, *arguments)
        else:
            self._first_calls.append((method, arguments))

    def _require_main_process(self, app: RunningApp) -> MainProcess:
        if app.main_process:
            return app.main_process
        raise SetupError(
            "This step needs Electron's main process, which did not answer --inspect. If the app does not run on "
            "Electron, or its nodeCliInspect fuse is off, set inspect = false in [desktop] to skip such scenarios."
        )

    def choose_from_menu(self, name: str) -> None:
        def usable(menu: tuple[MenuItem, ...]) -> MenuItem | str:
            item = find_item(menu, name)
            return item if isinstance(item, str) or item.enabled else f"{item} is disabled"

        menu = self.waiter.until(self.main_process.menu, lambda menu: isinstance(usable(menu), MenuItem))
        if isinstance(item := usable(menu), str):
            raise ProductFault(f'Could not choose "{name}" from the menu: {item}')
        window = self.open().main_if_open
        self.main_process.choose(menu.index(item), window.url if window else "")

    def messages(self) -> tuple[str, ...]:
        """What the app's native message and error dialogs have said."""
        return tuple(text for kind, text in self.main_process.events() if kind == "message")

    def before_step(self, is_check: bool) -> None:
        self.waiter.before_step(is_check)

    def _report_unused_answers(self) -> None:
        def unused() -> list[str]:
            return [each for app in self._launched if app.main_process for each in app.main_process.unused_answers()]

        for answer in self.waiter.until(unused, lambda answers: not answers):
            self.monitor.fault(f"The scenario had an answer for {answer}, but the app never opened that dialog.")

    def setup_fault(self) -> str | None:
        return display_fault(self._scenario)

    def finish(self, failed: bool) -> None:
        if self._first_calls and not failed:
            self.open()
        if self._app:
            self.waiter.finish(failed)
            if not failed:
                self._report_unused_answers()
        for app in self._launched:
            app.collect_faults(self._is_ours)
        if failed or self.monitor.has_faults:
            self._attach_output()
        else:
            self._screenshot_main_window("At the end")
        self.monitor.finish(failed, self._launched[-1].pages if self._launched else [])

    def _screenshot_main_window(self, name: str) -> None:
        if self._app and (page := self._app.main_if_open):
            self.monitor.attach_screenshot(name, page)

    def _attach_output(self) -> None:
        for index, name in enumerate(("stdout", "stderr")):
            logs = [app.launch.process.log_texts()[index] for app in self._launched]
            if any(logs):
                self._scenario.evidence.attach(f"App {name}", "\n--- started again ---\n".join(logs), Media.TEXT)

    def _is_ours(self, error: str) -> bool:
        return not error.startswith(NOT_THE_APP) and not any(words in error for words in self._settings.ignore_errors)

    def _start_or_fail_fast(self) -> RunningApp:
        """Starts the app, or fails at once if it timed out in an earlier scenario and has never started."""
        has_started = self._scenario.run.scratch / "desktop-has-started"
        never_ready = self._scenario.run.scratch / "desktop-never-ready"
        is_unseeded = not (self.app_home.is_seeded or self._first_calls)
        if is_unseeded and not has_started.exists() and never_ready.exists():
            raise SetupError(never_ready.read_text(encoding="utf-8"))
        try:
            app = self._start()
        except NeverReady as error:
            if is_unseeded:
                draft = self._scenario.folder / never_ready.name
                draft.write_text(str(error), encoding="utf-8")
                draft.replace(never_ready)
            raise
        has_started.touch()
        return app

    def _start(self) -> RunningApp:
        sandbox_fails = self._scenario.run.scratch / "desktop-sandbox-fails"
        if may_sandbox(self._settings) and not sandbox_fails.exists():
            try:
                return self._launch(sandbox=True)
            except SandboxFailed:
                if self._settings.sandbox:
                    raise
                self._launched[-1].launch.process.stop(grace=0)
                sandbox_fails.touch()
        self._scenario.evidence.note("Desktop sandbox", "off")
        return self._launch(sandbox=False)

    def _launch(self, *, sandbox: bool) -> RunningApp:
        logs = self._scenario.folder / f"launch-{len(self._launched) + 1}"
        launch = AppLaunch(self._settings, self._scenario, self.app_home, logs, sandbox=sandbox)
        app = RunningApp(launch, self._settings, self._scenario, self.monitor)
        self._scenario.cleanups.callback(app.close)
        self._launched.append(app)
        app.attach(self._first_calls)
        if self._first_calls:
            self._first_calls = []
            self._require_main_process(app)
        return app
