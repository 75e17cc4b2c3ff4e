"""Records all that a web app sends: requests, and messages on WebSockets."""

import time
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace

from playwright.sync_api import BrowserContext, Error, Page, Request, Response, WebSocket

from onlooker_drivers.screen.faulty_backend import TO_THE_BACKEND
from onlooker_drivers.services.sent_request import SentRequest


class RequestLog:
    def __init__(self, context: BrowserContext) -> None:
        self._requests: dict[Request, SentRequest] = {}
        self._lack_cookies: set[Request] = set()
        """Those whose headers, as far as they are noted, are only the page's own."""
        self._answered_by_a_server: set[Request] = set()
        self.messages: list[SentRequest] = []
        self.unanswered: dict[Request, SentRequest] = {}
        """Requests to a backend that have had no response yet."""
        self.has_lost_one = False
        """Whether a connection was refused or broke."""
        context.on("request", self._on_request)
        context.on("response", self._on_response)
        context.on("requestfailed", self._on_failure)
        context.on("page", self._watch_page)
        for page in context.pages:
            self._watch_page(page)

    def everything(self) -> tuple[SentRequest, ...]:
        """Those for pages and pictures too, as an address can carry anything."""
        for request in [each for each in self._lack_cookies if self._requests[each].outcome.isdigit()]:
            self._lack_cookies.remove(request)
            with suppress(Error):
                self._add_all_headers(request)
        return (*self._each_once().values(), *self.messages)

    def to_backends(self) -> tuple[SentRequest, ...]:
        """All but those that load the app itself."""
        return (*(sent for request, sent in self._each_once().items() if _is_to_a_backend(request)), *self.messages)

    def _add_all_headers(self, request: Request) -> None:
        headers = request.all_headers()
        sent, length = self._requests[request], int(headers.get("content-length", 0))
        is_whole = sent.is_whole and len(request.post_data_buffer or b"") >= length
        self._requests[request] = replace(sent, headers=tuple(headers.items()), is_whole=is_whole)

    def _each_once(self) -> dict[Request, SentRequest]:
        """A page's request that its service worker passes on is one request, with all that either has put in it."""
        requests = dict(self._requests)
        of_workers: dict[tuple[str, str], list[Request]] = defaultdict(list)
        for request in filter(lambda each: each.service_worker, requests):
            of_workers[request.method, request.url].append(request)
        for request, sent in self._requests.items():
            twins = of_workers.get((request.method, request.url))
            if twins and not request.service_worker and request not in self._answered_by_a_server:
                twin = requests.pop(twins.pop(0))
                body = "\n".join(dict.fromkeys(filter(None, [sent.body, twin.body])))
                requests[request] = replace(sent, headers=sent.headers + twin.headers, body=body)
        return requests

    def _on_response(self, response: Response) -> None:
        if not response.from_service_worker:
            self._answered_by_a_server.add(response.request)
        self._note_outcome(response.request, str(response.status))

    def _on_request(self, request: Request) -> None:
        if not request.url.startswith("http"):
            return
        body = (request.post_data_buffer or b"").decode(errors="replace")
        # The browser does not show a body that comes from a file or a stream.
        is_whole = bool(body) or request.method in ("GET", "HEAD") or "content-type" not in request.headers
        headers = tuple(request.headers.items())
        sent = SentRequest(request.method, request.url, body, is_whole, "", time.monotonic(), None, headers)
        self._requests[request] = sent
        self._lack_cookies.add(request)
        if _is_to_a_backend(request):
            self.unanswered[request] = sent

    def _on_failure(self, request: Request) -> None:
        self.has_lost_one |= "ERR_ABORTED" not in (request.failure or "")
        self._note_outcome(request, request.failure or "failed")

    def _note_outcome(self, request: Request, outcome: str) -> None:
        self.unanswered.pop(request, None)
        if (sent := self._requests.get(request)) and not sent.outcome:
            self._requests[request] = replace(sent, outcome=outcome, ended=time.monotonic())

    def _watch_page(self, page: Page) -> None:
        page.on("websocket", self._watch_socket)

    def _watch_socket(self, socket: WebSocket) -> None:
        def note(payload: bytes | str) -> None:
            text, now = payload if isinstance(payload, str) else payload.decode(errors="replace"), time.monotonic()
            self.messages.append(SentRequest("MESSAGE", socket.url, text, True, "sent", now, now))

        socket.on("framesent", note)


def _is_to_a_backend(request: Request) -> bool:
    return request.resource_type in TO_THE_BACKEND or request.method != "GET"
