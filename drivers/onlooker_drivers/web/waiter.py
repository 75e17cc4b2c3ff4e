"""Adds a web app's slow backend to what a wait takes into account."""

import time
from collections.abc import Callable
from math import inf

from onlooker_drivers.core.errors import ProductFault
from onlooker_drivers.screen.faulty_backend import FaultyBackend
from onlooker_drivers.screen.page_monitor import PageMonitor, is_still_awaited
from onlooker_drivers.screen.waiter import Waiter
from onlooker_drivers.services.sent_request import SentRequest
from onlooker_drivers.web.request_log import RequestLog


class WebWaiter(Waiter):
    """It waits for the answers to what the last action sent. A long poll, which was open before, is not among them."""

    def __init__(
        self,
        timeout: float,
        pause: Callable[[float], object],
        monitor: PageMonitor,
        log: RequestLog,
        backend: FaultyBackend,
    ) -> None:
        super().__init__(timeout, pause, monitor)
        self._log = log
        self._backend = backend
        self._awaited_from = inf
        self._polled: set[str] = set()

    def before_action(self) -> None:
        super().before_action()
        self._awaited_from = time.monotonic()
        self._polled = {_endpoint(sent) for sent in self._log.unanswered.values() if sent.method == "GET"}

    def note_page_load(self) -> None:
        """What a page asks for as it loads cannot be told from a long poll, so it gets only the step timeout."""
        self._awaited_from = inf

    def is_waiting_for_backend(self) -> bool:
        return bool(self._awaited())

    def is_idle(self) -> bool:
        return not self._awaited()

    def after_watch(self) -> None:
        oldest = time.monotonic() - self._timeout
        if late := [sent for sent in self._awaited() if sent.started < oldest]:
            raise ProductFault(
                f"The web app is still waiting for {late[0]}, so it is too early to judge. "
                "If that backend is meant to be so slow, raise `backend_timeout` in [web]."
            )

    def _awaited(self) -> list[SentRequest]:
        return [
            sent
            for request, sent in self._log.unanswered.items()
            if sent.started >= self._awaited_from
            and _endpoint(sent) not in self._polled
            and is_still_awaited(request)
            and not self._backend.is_holding(request)
        ]


def _endpoint(sent: SentRequest) -> str:
    return f"{sent.method} {sent.url.partition('?')[0]}"
