"""Records all that a web app sends: requests, and messages on WebSockets."""

import time
from contextlib import suppress
from dataclasses import replace

from playwright.sync_api import BrowserContext, Error, Page, Request, WebSocket

from onlooker_drivers.screen.faulty_backend import TO_THE_BACKEND
from onlooker_drivers.services.sent_request import SentRequest


class RequestLog:
    def __init__(self, context: BrowserContext) -> None:
        self._requests: dict[Request, SentRequest] = {}
        self._lack_cookies: set[Request] = set()
        """Those whose headers, as far as they are noted, are only the page's own."""
        self.messages: list[SentRequest] = []
        self.unanswered: dict[Request, SentRequest] = {}
        """Requests to a backend that have had no response yet."""
        self.has_lost_one = False
        """Whether a connection was refused or broke."""
        context.on("request", self._on_request)
        context.on("response", lambda response: self._note_outcome(response.request, str(response.status)))
        context.on("requestfailed", self._on_failure)
        context.on("page", self._watch_page)
        for page in context.pages:
            self._watch_page(page)

    def everything(self) -> tuple[SentRequest, ...]:
        """Those for pages and pictures too, as an address can carry anything."""
        for request in [each for each in self._lack_cookies if self._requests[each].outcome.isdigit()]:
            self._lack_cookies.remove(request)
            with suppress(Error):
                sent, headers = self._requests[request], request.all_headers()
                is_whole = sent.is_whole and len(request.post_data_buffer or b"") >= int(
                    headers.get("content-length", 0)
                )
                self._requests[request] = replace(sent, headers=tuple(headers.items()), is_whole=is_whole)
        return (*self._requests.values(), *self.messages)

    def to_backends(self) -> tuple[SentRequest, ...]:
        """All but those that load the app itself."""
        return (*(sent for request, sent in self._requests.items() if _is_to_a_backend(request)), *self.messages)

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
