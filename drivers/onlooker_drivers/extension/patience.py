"""Knows how long to wait for the extension, and when it is at rest."""

import time
from collections.abc import Callable
from typing import TypeVar

from onlooker_drivers.core.errors import ProductFault
from onlooker_drivers.core.waiting import eventually
from onlooker_drivers.extension.browser import ExtensionBrowser
from onlooker_drivers.extension.request_interceptor import RequestInterceptor
from onlooker_drivers.extension.settings import ExtensionSettings

T = TypeVar("T")

_BUSY = 0.1
"""A page or worker that takes longer than this to answer was at work, or starved of processor time."""


class Patience:
    """How long to wait for an extension that may be waiting for its backend."""

    def __init__(
        self, browser: ExtensionBrowser, traffic: RequestInterceptor, settings: ExtensionSettings, timeout: float
    ) -> None:
        self._browser = browser
        self._interceptor = traffic
        self._settings = settings
        self._timeout = timeout
        self._last_activity = time.monotonic()

    def stir(self) -> None:
        """Something was done to which the extension may yet react."""
        self._last_activity = time.monotonic()

    def is_waiting_for_backend(self) -> bool:
        oldest = time.monotonic() - self._settings.backend_timeout
        return any(request.started > oldest for request in self._interceptor.in_flight())

    def until(self, look: Callable[[], T], accept: Callable[[T], object], extra: float = 0) -> T:
        """Waits a step's time, which starts again while the backend is at work, up to `backend_timeout` in all."""
        deadline = time.monotonic() + self._timeout + extra

        def is_decided(seen: T) -> bool:
            nonlocal deadline
            self._interceptor.check_for_a_loop()
            if self._interceptor.in_flight():
                deadline = time.monotonic() + self._timeout + extra
            return bool(accept(seen)) or time.monotonic() > deadline

        longest = max(self._timeout, self._settings.backend_timeout)
        return eventually(look, is_decided, timeout=longest + extra, pause=self._browser.pause)

    def settle(self) -> None:
        """Waits until nothing has happened for `quiet` seconds. One that never rests gets a step's time."""
        quiet = self._settings.quiet
        self.until(lambda: self.is_at_rest(quiet), bool, extra=quiet)
        oldest = time.monotonic() - min(self._timeout, self._settings.backend_timeout)
        if unanswered := [each for each in self._interceptor.in_flight() if each.started < oldest and not each.outcome]:
            raise ProductFault(
                f"The extension is still waiting for {unanswered[0]}, so it is too early to judge. "
                "If that backend is meant to be so slow, raise `backend_timeout` in [extension]."
            )

    def is_at_rest(self, quiet: float) -> bool:
        began = time.monotonic()
        for target in self._browser.targets.all():
            asked = time.monotonic()
            self._browser.targets.sync(target)
            if time.monotonic() - asked > _BUSY:
                self.stir()
        latest = max(self._last_activity, self._interceptor.last_change, self._browser.targets.last_change)
        return began - latest >= quiet and not self._interceptor.in_flight()
