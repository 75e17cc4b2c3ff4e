"""Adds a web app's slow backend to what a wait takes into account."""

import re
import time
from collections.abc import Callable
from itertools import takewhile
from math import inf

from onlooker_drivers.core.errors import ProductFault
from onlooker_drivers.screen.faulty_backend import FaultyBackend
from onlooker_drivers.screen.page_monitor import PageMonitor, is_still_awaited
from onlooker_drivers.screen.waiter import Waiter
from onlooker_drivers.services.sent_request import SentRequest
from onlooker_drivers.web.request_log import RequestLog

# Keep-alives, and a development server's hot reloading.
_ROUTINE_MESSAGE = re.compile(r"\d{0,2}|.{0,80}\b(ping|pong|heartbeat)\b.{0,80}", re.IGNORECASE | re.DOTALL)
_ROUTINE_SOCKET = re.compile(r"\bhmr\b|livereload")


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
        self._acted = 0.0
        self._polled: set[str] = set()

    def before_action(self) -> None:
        super().before_action()
        self._awaited_from = self._acted = time.monotonic()
        self._polled = {_endpoint(sent) for sent in self._log.unanswered.values() if sent.method == "GET"}

    def note_page_load(self) -> None:
        """What a page asks for as it loads cannot be told from a long poll, so it gets only the step timeout."""
        self._awaited_from = inf

    def is_waiting_for_backend(self) -> bool:
        return bool(self._awaited())

    def holds_outside_pages(self, expression: str) -> bool:
        """Nothing marks the last answer to a WebSocket message, so the server counts as a timer that is still due."""
        since = max(self._acted, time.monotonic() - self._timeout)
        recent = takewhile(lambda sent: sent.started >= since, reversed(self._log.messages))
        return any(not (_ROUTINE_MESSAGE.fullmatch(sent.body) or _ROUTINE_SOCKET.search(sent.url)) for sent in recent)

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
