"""The Events API: signed requests to the bot's own server."""

import secrets
import time
from urllib.parse import urlencode

import aiohttp
from slack_sdk.signature import SignatureVerifier

from onlooker_drivers.slack.local.server.encoding import MAX_REQUEST_BYTES, WebApiError, dumps, loads
from onlooker_drivers.slack.model.journal import Json


class NotAcknowledged(Exception):
    def __init__(self, detail: str, reason: str, retry: bool = True) -> None:
        """`reason` is Slack's word for it, which the next attempt carries."""
        super().__init__(detail)
        self.reason = reason
        self.retry = retry


class EventsWebhook:
    def __init__(self) -> None:
        self.url: str | None = None
        self.signing_secret = secrets.token_hex(16)
        self.connection_refused = False
        self._session: aiohttp.ClientSession | None = None

    async def exchange(self, kind: str, payload: Json, attempt: int = 0, reason: str = "") -> object:
        """Returns the body of the acknowledgement, as JSON or else as text."""
        assert self.url
        if kind == "events_api":
            body, content_type = dumps(payload), "application/json"
        else:
            fields = payload if kind == "slash_commands" else {"payload": dumps(payload)}
            body, content_type = urlencode(fields, errors="replace").encode(), "application/x-www-form-urlencoded"
        timestamp = str(int(time.time()))
        signature = SignatureVerifier(self.signing_secret).generate_signature(timestamp=timestamp, body=body)
        headers = {
            "Content-Type": content_type,
            "X-Slack-Request-Timestamp": timestamp,
            "X-Slack-Signature": str(signature),
        }
        if attempt:
            headers |= {"X-Slack-Retry-Num": str(attempt), "X-Slack-Retry-Reason": reason}
        # A kept connection that the bot has just closed would cause a retry that Slack would not make.
        self._session = self._session or aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, force_close=True)
        )
        try:
            async with self._session.post(self.url, data=body, headers=headers, allow_redirects=False) as response:
                self.connection_refused = False
                if response.status >= 300:
                    retry = response.headers.get("X-Slack-No-Retry") != "1"
                    raise NotAcknowledged(f"HTTP {response.status}", "http_error", retry)
                content = b""
                async for part in response.content.iter_any():
                    content += part
                    if len(content) > MAX_REQUEST_BYTES:
                        raise NotAcknowledged(f"an answer of more than {MAX_REQUEST_BYTES:,} bytes", "unknown_error")
                is_json = response.content_type == "application/json"
                return loads(content) if is_json and content else content.decode(errors="replace")
        except aiohttp.ClientError as error:
            self.connection_refused = isinstance(error, aiohttp.ClientConnectorError)
            raise NotAcknowledged(f"no connection ({error})", "connection_failed") from None
        except WebApiError as refused:
            raise NotAcknowledged(f"an answer that is {refused.detail}", "unknown_error") from None

    async def close(self) -> None:
        if self._session:
            await self._session.close()
