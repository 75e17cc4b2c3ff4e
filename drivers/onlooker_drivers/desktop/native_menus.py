"""Reads an app's native menus and chooses from them."""

from collections.abc import Callable

from playwright.sync_api import Page

from onlooker_drivers.core.errors import ProductFault
from onlooker_drivers.desktop.main_process import MainProcess
from onlooker_drivers.desktop.menu import MenuItem, MenuKind, find_item
from onlooker_drivers.desktop.running_app import RunningApp
from onlooker_drivers.screen.waiter import Waiter


class NativeMenus:
    def __init__(self, app: RunningApp, main_process: MainProcess, waiter: Waiter) -> None:
        self._app = app
        self._main_process = main_process
        self._waiter = waiter

    def read(self, kind: MenuKind = "application") -> tuple[MenuItem, ...]:
        items = self._main_process.call("menu", kind, self._window()[0])
        return tuple(MenuItem(tuple(item["path"]), item["enabled"], item["ticked"]) for item in items)

    def choose(self, kind: MenuKind, name: str, unless: Callable[[], bool] = lambda: False) -> bool:
        """False if it gave up because there is no such menu and `unless` holds."""

        def attempt() -> str | bool:
            if not (menu := self.read(kind)) and unless():
                return False
            if isinstance(item := find_item(menu, name, kind), str):
                return item
            if not item.enabled:
                return f"{item} is disabled"
            window, page = self._window()
            if kind == "application" and page and (obstacle := self._app.app_windows.prepare_menu_bar(page)):
                return obstacle
            return bool(self._main_process.call("choose", kind, window, item.path)) or "it keeps changing"

        if kind == "tray":
            self._main_process.call("openTrayMenus")
        outcome = self._waiter.until(attempt, lambda outcome: isinstance(outcome, bool))
        if isinstance(outcome, str):
            raise ProductFault(f'Could not choose "{name}" from the {kind} menu: {outcome}')
        return outcome

    def _window(self) -> tuple[int | None, Page | None]:
        """The window whose menu bar is meant: the main one, or another that shows when that does not."""
        windows, main = self._app.app_windows, self._app.main_if_open
        own = windows.layout_of(main) if main else None
        if not own or own.hidden:
            own = next((each for each in windows.layouts() if not each.hidden and each.pages), own)
        return (own.id, next(iter(own.pages), None)) if own else (None, None)
