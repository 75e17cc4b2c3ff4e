"""Adds the app's main process to what a wait takes into account."""

from collections.abc import Callable
from contextlib import suppress

from onlooker_drivers.core.errors import ProductFault
from onlooker_drivers.desktop.running_app import RunningApp
from onlooker_drivers.screen.page_monitor import PageMonitor
from onlooker_drivers.screen.waiter import Waiter


class DesktopWaiter(Waiter):
    def __init__(self, timeout: float, app: Callable[[], RunningApp], monitor: PageMonitor) -> None:
        super().__init__(timeout, lambda seconds: app().pause(seconds), monitor)
        self._app = app

    def holds_outside_pages(self, expression: str) -> bool:
        with suppress(ProductFault):
            return bool((main_process := self._app().main_process) and main_process.evaluate(expression))
        return False

    def is_idle(self) -> bool:
        with suppress(ProductFault):
            main_process = self._app().main_process
            return not (main_process and main_process.call("hasRequestUnderWay", int(self._last_action * 1000)))
        return True
