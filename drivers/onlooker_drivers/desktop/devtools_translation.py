"""Rewrites the two things in Electron's DevTools messages that Playwright does not understand."""

import json
import re
import secrets
import time
from typing import Any

_WATCHED = re.compile(
    r'\{"method":"(Target\.attachedToTarget|Network\.requestWillBeSent'
    r'|Page\.(frameRequestedNavigation|frameNavigated|navigatedWithinDocument|frameStoppedLoading))"'
)


class DevToolsTranslation:
    """For one connection. A <webview> becomes a page, and a navigation that the app prevents becomes a failed one."""

    def __init__(self) -> None:
        self._requested: dict[str, str] = {}
        """The address that each frame has asked for and not yet begun to load."""

    def __call__(self, text: str) -> list[str]:
        if not _WATCHED.match(text):
            return [text]
        message = json.loads(text)
        method, details = message["method"], message["params"]
        if method == "Target.attachedToTarget":
            if details["targetInfo"]["type"] == "webview" and "sessionId" not in message:
                details["targetInfo"]["type"] = "page"
            return [json.dumps(message)]
        frame = details["frame"]["id"] if method == "Page.frameNavigated" else details.get("frameId")
        if method == "Page.frameRequestedNavigation":
            if details["disposition"] == "currentTab":
                self._requested[frame] = details["url"]
        elif method != "Network.requestWillBeSent" or details.get("type") == "Document":
            address = self._requested.pop(frame, None)
            # `will-navigate` stops it before there is a request, and Playwright would wait for one for ever.
            if address and method == "Page.frameStoppedLoading":
                return [*(json.dumps(message | event) for event in _cancelled_request(frame, address)), text]
        return [text]


def _cancelled_request(frame: str, address: str) -> list[dict[str, Any]]:
    loader = secrets.token_hex(16)
    both = {"requestId": loader, "type": "Document", "timestamp": time.monotonic()}
    request = {"url": address, "method": "GET", "headers": {}}
    sent = {"loaderId": loader, "frameId": frame, "request": request, "initiator": {"type": "other"}}
    return [
        {"method": "Network.requestWillBeSent", "params": both | sent | {"wallTime": time.time()}},
        {"method": "Network.loadingFailed", "params": both | {"errorText": "net::ERR_ABORTED", "canceled": True}},
    ]
