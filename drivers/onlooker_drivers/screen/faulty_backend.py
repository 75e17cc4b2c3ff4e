"""Makes the scenario's backend fault strike the requests of pages."""

import re
from contextlib import suppress

from playwright.sync_api import BrowserContext, Error, Request, Route

from onlooker_drivers.services.backend_faults import ERROR_BODY, BackendFaults

# Pages, scripts and pictures are the app itself, which a development server may well deliver.
TO_THE_BACKEND = {"fetch", "xhr", "eventsource"}
_WEB_ADDRESS = re.compile("^https?://")


class FaultyBackend:
    """Comes between a browser's pages and the network, from the scenario's first fault on."""

    def __init__(self, context: BrowserContext, faults: BackendFaults) -> None:
        self._context = context
        self._faults = faults
        self._held: list[Route] = []
        self._is_routed = False

    def apply_fault(self) -> None:
        if self._faults.current and not self._is_routed:
            self._is_routed = True
            with suppress(Error):
                self._context.route(_WEB_ADDRESS, self._forward_or_fail)
        held, self._held = self._held, []
        for route in held:
            self._forward_or_fail(route)

    def drop_held(self) -> None:
        """Call it before the context closes: Playwright logs an error for a request that was never let go."""
        while self._held:
            with suppress(Error):
                self._held.pop().abort()

    def is_holding(self, request: Request) -> bool:
        return any(route.request is request for route in self._held)

    def _forward_or_fail(self, route: Route) -> None:
        fault = self._faults.current
        # The window may have closed, or given the request up.
        with suppress(Error):
            if not fault or route.request.resource_type not in TO_THE_BACKEND:
                route.continue_()
                return
            self._faults.note_strike(fault)
            if fault.stalls:
                self._held.append(route)
            elif fault.status:
                route.fulfill(status=fault.status, content_type="application/json", body=ERROR_BODY)
            else:
                route.abort("connectionrefused")
