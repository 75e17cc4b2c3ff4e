"""Every web request of one scenario passes through here: it is recorded, sent to its stand-in, or made to fail."""

import asyncio
import time
from base64 import b64decode, b64encode
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from http import HTTPStatus
from math import inf
from urllib.parse import urlsplit

from onlooker_drivers.core.errors import ProductFault
from onlooker_drivers.extension.devtools import DevTools, Json
from onlooker_drivers.services.backend_faults import ERROR_BODY, BackendFault, BackendFaults
from onlooker_drivers.services.sent_request import SentRequest

_MOST_REQUESTS = 10_000
_SLOWEST_ANNOUNCEMENT = 2
"""Seconds that a request is held until its page says who sent it. A page's own worker never says."""
_LONGEST_GAP = 5
"""Seconds of silence after which a response counts as over. One that is never read is never reported finished."""


def origin_of(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}"


class RequestInterceptor:
    def __init__(
        self,
        devtools: DevTools,
        backends: Mapping[str, str],
        saved_copy: Callable[[str], str | None],
        is_extension: Callable[[str], bool],
        faults: BackendFaults,
        is_extension_script: Callable[[Json, str], Awaitable[bool]],
    ) -> None:
        """`backends` maps the origins that the extension calls to those that answer.

        `is_extension` says whether a frame or worker is the extension's own, and `is_extension_script` the same of a
        frame of a call stack in some session.
        """
        self._devtools = devtools
        self._backends = backends
        self._saved_copy = saved_copy
        self._is_extension = is_extension
        self._is_extension_script = is_extension_script
        self._postponed: dict[str, tuple[asyncio.Task[None], list[tuple[str, Json, str]]]] = {}
        """The later events of each request whose sender is being looked up."""
        self._fault: BackendFault | None = None
        self._faults = faults
        self._announced: set[str] = set()
        self._unannounced: dict[str, Json] = {}
        """Requests from web pages that were paused before the page said who sent them."""
        self._undecided: dict[str, Json] = {}
        """Those of them that are held, as a fault strikes only the extension's."""
        self._held: list[Json] = []
        self._requests: dict[str, SentRequest] = {}
        self._awaited: dict[str, float] = {}
        """Until when each unfinished request is waited for."""
        self._followed: dict[str, str] = {}
        """Requests whose last byte will be reported, with the session that reports it."""
        self.origins: set[str] = set()
        self.last_change = 0.0
        faults.follow(self._set_fault)

    def requests(self) -> tuple[SentRequest, ...]:
        return tuple(self._requests.copy().values())

    def check_request_limit(self) -> None:
        if len(self._requests) > _MOST_REQUESTS:
            raise ProductFault(f"The extension sent over {_MOST_REQUESTS:,} requests, the last {self.requests()[-1]}.")

    def in_flight(self) -> list[SentRequest]:
        """The unfinished requests, except those that a stalled backend holds."""
        return [self._requests[key] for key, until in self._awaited.copy().items() if until > time.monotonic()]

    def _set_fault(self, fault: BackendFault | None) -> None:
        def on_the_connection() -> None:
            self._fault, held, self._held = fault, self._held, []
            for event in held:
                self._forward_or_fail(event)

        self._devtools.run_on_thread(on_the_connection)

    def on_event(self, method: str, event: Json, session: str) -> None:
        if postponed := self._postponed.get(str(event.get("networkId", event.get("requestId")))):
            postponed[1].append((method, event, session))
            return
        match method:
            case "Fetch.requestPaused" if "responseStatusCode" in event or "responseErrorReason" in event:
                self._record_response(_key(event), str(event.get("responseStatusCode") or event["responseErrorReason"]))
                self._devtools.post("Fetch.continueRequest", requestId=event["requestId"])
            case "Fetch.requestPaused":
                self._on_request_paused(event)
            case "Network.requestWillBeSent" if event["request"]["url"].startswith("http"):
                self._on_request_sent(event, session)
            case "Network.responseReceived" if event["requestId"] in self._followed:
                self._record_response(event["requestId"], str(event["response"]["status"]))
                # A stream of events may stay open for good.
                if event["type"] == "EventSource":
                    self._record_end(event["requestId"])
            case "Network.dataReceived" if event["requestId"] in self._awaited:
                self._awaited[event["requestId"]] = time.monotonic() + _LONGEST_GAP
            case "Network.loadingFinished" | "Network.loadingFailed":
                self._record_end(event["requestId"], event.get("errorText"))
            case "Inspector.targetCrashed" | "Target.detachedFromTarget":
                gone = event.get("sessionId", session)
                for key in [key for key, reporter in self._followed.items() if reporter == gone]:
                    self._record_end(key, "abandoned")

    def _on_request_sent(self, event: Json, session: str) -> None:
        """Records a content script's request, which only its call stack tells from the page's own."""
        # The innermost script sent it.
        stack = event["initiator"].get("stack", {}).get("callFrames", [])
        if stack and not stack[0]["url"]:
            self._postponed[event["requestId"]] = (
                asyncio.create_task(self._look_up_sender(event, stack[0], session)),
                [],
            )
        else:
            self._on_sender_known(event, session, bool(stack) and stack[0]["url"].startswith("chrome-extension://"))

    async def _look_up_sender(self, event: Json, frame: Json, session: str) -> None:
        ours = False
        # A page that waits for a synchronous request may give no answer.
        with suppress(TimeoutError):
            ours = await asyncio.wait_for(self._is_extension_script(frame, session), _SLOWEST_ANNOUNCEMENT)
        _, later_events = self._postponed.pop(event["requestId"])
        self._on_sender_known(event, session, ours)
        for later in later_events:
            self.on_event(*later)

    def _on_sender_known(self, event: Json, session: str, ours: bool) -> None:
        key = event["requestId"]
        self._announced.add(key)
        paused = self._unannounced.pop(key, None)
        if ours and key not in self._requests:
            self._record_start(key, event["request"])
            if paused:
                self._record_start(key, paused["request"])
        self._release(key)
        if key in self._requests and self._requests[key].ended is None:
            self._followed[key] = session

    def _on_request_paused(self, event: Json) -> None:
        request = event["request"]
        self.origins.add(origin := origin_of(request["url"]))
        key, is_own = _key(event), self._is_extension(event["frameId"])
        if "access-control-request-method" in map(str.lower, request["headers"]):
            if self._fault and not self._fault.stalls and (is_own or origin in self._backends):
                # The CORS preflight succeeds, so that the fault strikes the request itself.
                self._fulfil(event, HTTPStatus.NO_CONTENT, "")
            else:
                self._forward(event)
        elif is_own or key in self._requests:
            self._record_start(key, request)
            self._forward_or_fail(event)
        elif key in self._announced or event["resourceType"] == "Document":
            self._forward(event)
        else:
            self._unannounced[key] = event
            if self._fault:
                self._undecided[key] = event
                asyncio.get_running_loop().call_later(_SLOWEST_ANNOUNCEMENT, self._release, key)
            else:
                self._forward(event)

    def _release(self, key: str) -> None:
        if event := self._undecided.pop(key, None):
            self._forward_or_fail(event) if key in self._requests else self._forward(event)

    def _forward_or_fail(self, event: Json) -> None:
        key, fault = _key(event), self._fault
        if fault is None:
            if key in self._requests and self._requests[key].ended is None:
                self._awaited[key] = inf
            self._forward(event, interceptResponse=True)
            return
        self._faults.note_strike(fault)
        if fault.stalls:
            self._held.append(event)
            self._awaited.pop(key, None)
        elif fault.status:
            self._fulfil(event, fault.status, ERROR_BODY)
            self._record_response(key, str(fault.status))
        else:
            self._devtools.post("Fetch.failRequest", requestId=event["requestId"], errorReason="ConnectionRefused")
            self._record_end(key, "offline")

    def _forward(self, event: Json, **options: object) -> None:
        url = event["request"]["url"]
        origin = origin_of(url)
        instead = self._backends[origin] + url[len(origin) :] if origin in self._backends else self._saved_copy(url)
        if instead and instead != url:
            self.origins.add(origin_of(instead))
            options["url"] = instead
        self._devtools.post("Fetch.continueRequest", requestId=event["requestId"], **options)

    def _fulfil(self, event: Json, status: int, body: str) -> None:
        asked = {name.lower(): value for name, value in event["request"]["headers"].items()}
        headers = {
            "Content-Type": "application/json",
            "Access-Control-Allow-Origin": asked.get("origin", "*"),
            "Access-Control-Allow-Credentials": "true",
            "Access-Control-Allow-Methods": asked.get("access-control-request-method", ""),
            "Access-Control-Allow-Headers": asked.get("access-control-request-headers", ""),
            "Access-Control-Max-Age": "0",
        }
        self._devtools.post(
            "Fetch.fulfillRequest",
            requestId=event["requestId"],
            responseCode=status,
            responsePhrase="Made by Onlooker",
            responseHeaders=[{"name": name, "value": value} for name, value in headers.items()],
            body=b64encode(body.encode()).decode(),
        )

    def _record_start(self, key: str, request: Json) -> None:
        self.last_change = time.monotonic()
        parts = request.get("postDataEntries", [])
        body = b"".join(b64decode(part.get("bytes", "")) for part in parts).decode(errors="replace")
        whole = all("bytes" in part for part in parts) and bool(parts) == request.get("hasPostData", False)
        headers = tuple(request["headers"].items())
        if earlier := self._requests.get(key):
            # Announced already, or redirected: the address stays the one that the extension asked for.
            earlier = self._requests[key] = replace(earlier, headers=tuple(dict.fromkeys(earlier.headers + headers)))
            if body and not earlier.is_whole:
                self._requests[key] = replace(earlier, body=body, is_whole=whole)
        elif len(self._requests) <= _MOST_REQUESTS:
            self._requests[key] = SentRequest(
                request["method"], request["url"], body, whole, "", self.last_change, None, headers
            )
            self._awaited[key] = inf

    def _record_response(self, key: str, outcome: str) -> None:
        if key in self._requests:
            self._requests[key] = replace(self._requests[key], outcome=outcome)
            if key not in self._followed:
                self._record_end(key)
            elif key in self._awaited and not outcome.startswith("3"):
                self._awaited[key] = time.monotonic() + _LONGEST_GAP

    def _record_end(self, key: str, failure: str | None = None) -> None:
        self._followed.pop(key, None)
        if (request := self._requests.get(key)) and request.ended is None:
            self.last_change = time.monotonic()
            self._requests[key] = replace(request, outcome=request.outcome or failure or "", ended=self.last_change)
            self._awaited.pop(key, None)


def _key(paused: Json) -> str:
    return str(paused.get("networkId", paused["requestId"]))
