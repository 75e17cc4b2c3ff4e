"""Adds an extension's worker, tabs and backend requests to what a wait takes into account."""

import time

from onlooker_drivers.core.errors import ProductFault
from onlooker_drivers.extension.browser import ExtensionBrowser
from onlooker_drivers.extension.request_interceptor import RequestInterceptor
from onlooker_drivers.extension.settings import ExtensionSettings
from onlooker_drivers.screen.page_monitor import PageMonitor
from onlooker_drivers.screen.waiter import Waiter

_BUSY = 0.1
"""A page or worker that takes longer than this to answer was at work, or starved of processor time."""


class ExtensionWaiter(Waiter):
    def __init__(
        self,
        browser: ExtensionBrowser,
        interceptor: RequestInterceptor,
        settings: ExtensionSettings,
        timeout: float,
        monitor: PageMonitor,
    ) -> None:
        super().__init__(timeout, browser.pause, monitor)
        self.backend_timeout = settings.backend_timeout
        self.quiet = settings.quiet
        self.step_is_check = False
        """Set by a step that only observes, so that its end does not count as activity."""
        self._targets = browser.targets
        self._interceptor = interceptor
        self._last_activity = time.monotonic()

    def note_activity(self) -> None:
        """Records that something was done to which the extension may yet react."""
        self._last_activity = time.monotonic()

    def after_step(self) -> None:
        if not self.step_is_check:
            self.note_activity()
        self.step_is_check = False

    def is_waiting_for_backend(self) -> bool:
        self._interceptor.check_request_limit()
        return bool(self._interceptor.in_flight())

    def holds_outside_pages(self, expression: str) -> bool:
        return self._targets.holds_in_the_extension(expression)

    def is_idle(self) -> bool:
        return self.has_been_idle_for(self.quiet)

    def has_been_idle_for(self, seconds: float) -> bool:
        """Whether there was no action, request, new tab or slow answer from a page or worker for that long."""
        began = time.monotonic()
        for target in self._targets.all():
            asked = time.monotonic()
            self._targets.sync(target)
            if time.monotonic() - asked > _BUSY:
                self.note_activity()
        latest = max(self._last_activity, self._interceptor.last_change, self._targets.last_change)
        return began - latest >= seconds and not self._interceptor.in_flight()

    def after_watch(self) -> None:
        self.step_is_check = True
        oldest = time.monotonic() - min(self._timeout, self.backend_timeout)
        if unanswered := [each for each in self._interceptor.in_flight() if each.started < oldest and not each.outcome]:
            raise ProductFault(
                f"The extension is still waiting for {unanswered[0]}, so it is too early to judge. "
                "If that backend is meant to be so slow, raise `backend_timeout` in [extension]."
            )
