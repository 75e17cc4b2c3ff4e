"""A `Screen` on one page, with no product around it."""

import time
from types import SimpleNamespace

from onlooker.vocabulary import PARAMETER_TYPES
from onlooker_drivers.screen.driver import Screen
from onlooker_drivers.screen.locations import ScreenLocation
from onlooker_drivers.screen.waiter import Waiter
from onlooker_drivers.screen.windows import Windows
from onlooker_steps.screen import element_kinds  # noqa: F401  (it defines {element})
from support.desktop import idle_monitor

HERE = ScreenLocation()
SAY = "<script>var said = []; var say = (text) => { said.push(text) }</script>"
HIT = "onclick=\"say('right')\""
element = PARAMETER_TYPES["element"].convert


class OnePage:
    def __init__(self, page, timeout, names):
        self.page = page
        self.monitor = idle_monitor()
        self.monitor.windows = Windows(names)
        self.waiter = Waiter(timeout, time.sleep, self.monitor)

    def page_at(self, location):
        return self.page


def screen_of(page, timeout=30, names=None):
    return Screen(
        OnePage(page, timeout, names or {}),
        SimpleNamespace(run=SimpleNamespace(step_timeout=timeout, names=names or {})),
    )
