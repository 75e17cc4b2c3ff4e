"""Every web request of one scenario passes through here: it is recorded, sent to its stand-in, or made to fail."""

import time
from base64 import b64decode, b64encode
from collections.abc import Callable, Mapping
from dataclasses import replace
from http import HTTPStatus
from math import inf
from urllib.parse import urlsplit

from onlooker_drivers.core.errors import ProductFault
from onlooker_drivers.extension.devtools import DevTools, Json
from onlooker_drivers.extension.observations import Request, Trouble

_MOST_REQUESTS = 10_000
_LONGEST_GAP = 5
"""In an answer that has begun. One whose body the extension never reads may never be reported as finished."""


def origin_of(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}"


class Traffic:
    def __init__(
        self,
        devtools: DevTools,
        backends: Mapping[str, str],
        saved_copy: Callable[[str], str | None],
        is_extension: Callable[[str, str | None], bool],
    ) -> None:
        """`backends` maps the origins that the extension calls to those that answer."""
        self._devtools = devtools
        self._backends = backends
        self._saved_copy = saved_copy
        self._is_extension = is_extension
        self._trouble: Trouble | None = None
        self._held: list[Json] = []
        self._requests: dict[str, Request] = {}
        self._awaited: dict[str, float] = {}
        """Until when each unfinished request is waited for."""
        self._followed: dict[str, str] = {}
        """Requests whose last byte will be reported, with the session that reports it."""
        self.origins: set[str] = set()
        self.last_change = 0.0

    def requests(self) -> tuple[Request, ...]:
        return tuple(self._requests.copy().values())

    def check_for_a_loop(self) -> None:
        if len(self._requests) > _MOST_REQUESTS:
            raise ProductFault(f"The extension sent over {_MOST_REQUESTS:,} requests, the last {self.requests()[-1]}.")

    def in_flight(self) -> list[Request]:
        """Not those that a stalled backend holds, as nothing is to be expected of them."""
        return [self._requests[key] for key, until in self._awaited.copy().items() if until > time.monotonic()]

    def set_trouble(self, trouble: Trouble | None) -> None:
        def on_the_connection() -> None:
            self._trouble, held, self._held = trouble, self._held, []
            for event in held:
                self._answer(event)

        self._devtools.between_events(on_the_connection)

    def on_event(self, method: str, event: Json, session: str) -> None:
        match method:
            case "Fetch.requestPaused" if "responseStatusCode" in event or "responseErrorReason" in event:
                self._answered(_key(event), str(event.get("responseStatusCode") or event["responseErrorReason"]))
                self._devtools.post("Fetch.continueRequest", requestId=event["requestId"])
            case "Fetch.requestPaused":
                self._paused(event)
            case "Network.requestWillBeSent" if event["request"]["url"].startswith("http"):
                self._announced(event, session)
            case "Network.responseReceived" if event["requestId"] in self._followed:
                self._answered(event["requestId"], str(event["response"]["status"]))
                # A stream of events may stay open for good.
                if event["type"] == "EventSource":
                    self._ended(event["requestId"])
            case "Network.dataReceived" if event["requestId"] in self._awaited:
                self._awaited[event["requestId"]] = time.monotonic() + _LONGEST_GAP
            case "Network.loadingFinished" | "Network.loadingFailed":
                self._ended(event["requestId"], event.get("errorText"))
            case "Inspector.targetCrashed" | "Target.detachedFromTarget":
                gone = event.get("sessionId", session)
                for key in [key for key, reporter in self._followed.items() if reporter == gone]:
                    self._ended(key, "abandoned")

    def _announced(self, event: Json, session: str) -> None:
        """A content script's request passes for the page's own, but for the stack that made it."""
        key, initiator = event["requestId"], event["initiator"]
        scripts = {frame["url"] for frame in initiator.get("stack", {}).get("callFrames", [])}
        # A function that is injected on its own has no address.
        ours = scripts == {""} or any(script.startswith("chrome-extension://") for script in scripts)
        if ours and key not in self._requests:
            self._began(key, event["request"])
        if key in self._requests and self._requests[key].ended is None:
            self._followed[key] = session

    def _paused(self, event: Json) -> None:
        request = event["request"]
        self.origins.add(origin := origin_of(request["url"]))
        backend = origin if origin in self._backends and event["resourceType"] != "Document" else None
        if not self._is_extension(event["frameId"], backend):
            self._pass_on(event)
        elif "access-control-request-method" not in map(str.lower, request["headers"]):
            self._began(_key(event), request)
            self._answer(event)
        elif self._trouble and not self._trouble.stalls:
            # The request itself is to meet the trouble, and not the browser's question about it.
            self._fulfil(event, HTTPStatus.NO_CONTENT, "")
        else:
            self._pass_on(event)

    def _answer(self, event: Json) -> None:
        key, trouble = _key(event), self._trouble
        if trouble is None:
            if key in self._requests and self._requests[key].ended is None:
                self._awaited[key] = inf
            self._pass_on(event, interceptResponse=True)
            return
        if trouble.stalls:
            self._held.append(event)
            self._awaited.pop(key, None)
        elif trouble.status:
            self._fulfil(event, trouble.status, '{"error": "The backend failed."}')
            self._answered(key, str(trouble.status))
        else:
            self._devtools.post("Fetch.failRequest", requestId=event["requestId"], errorReason="ConnectionRefused")
            self._ended(key, "offline")

    def _pass_on(self, event: Json, **options: object) -> None:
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

    def _began(self, key: str, request: Json) -> None:
        self.last_change = time.monotonic()
        parts = request.get("postDataEntries", [])
        body = b"".join(b64decode(part.get("bytes", "")) for part in parts).decode(errors="replace")
        whole = all("bytes" in part for part in parts) and bool(parts) == request.get("hasPostData", False)
        if earlier := self._requests.get(key):
            # Announced already, or redirected: the address stays the one that the extension asked for.
            if body and not earlier.is_whole:
                self._requests[key] = replace(earlier, body=body, is_whole=whole)
        elif len(self._requests) <= _MOST_REQUESTS:
            self._requests[key] = Request(request["method"], request["url"], body, whole, "", self.last_change, None)
            self._awaited[key] = inf

    def _answered(self, key: str, outcome: str) -> None:
        if key in self._requests:
            self._requests[key] = replace(self._requests[key], outcome=outcome)
            if key not in self._followed:
                self._ended(key)
            elif key in self._awaited and not outcome.startswith("3"):
                self._awaited[key] = time.monotonic() + _LONGEST_GAP

    def _ended(self, key: str, failure: str | None = None) -> None:
        self._followed.pop(key, None)
        if (request := self._requests.get(key)) and request.ended is None:
            self.last_change = time.monotonic()
            self._requests[key] = replace(request, outcome=request.outcome or failure or "", ended=self.last_change)
            self._awaited.pop(key, None)


def _key(paused: Json) -> str:
    return str(paused.get("networkId", paused["requestId"]))
