"""Calls Slack's Web API, and turns each failure into an error that names its cause and its fix."""

import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from http.client import HTTPException

from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError

from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.slack.model.journal import Json

BOT_TOKEN, USER_TOKEN = "SLACK_BOT_TOKEN", "SLACK_USER_TOKEN"
_TIMEOUT = 8
_RETRIES = 2
_LONGEST_RETRY_AFTER = 10
_TEMPORARY_ERRORS = ("internal_error", "fatal_error", "service_unavailable", "request_timeout")
_NEW_TOKEN = "Copy the token again from the app's OAuth & Permissions page."
_FIXES = {
    **dict.fromkeys(("invalid_auth", "not_authed", "token_revoked", "token_expired", "account_inactive"), _NEW_TOKEN),
    "channel_not_found": "Check the id, which is at the foot of the channel's details. "
    "A private channel is found only by its members, so /invite the bot.",
    "not_in_channel": "The token's owner is not in the channel. Join it, or /invite the bot.",
    "is_archived": "The channel is archived. Name another.",
}


class ApiRateLimited(SetupError):
    """HTTP 429. Its first argument is the message, so that it can be pickled."""

    retry_after = 1


class ApiUnreachable(SetupError):
    """A network or server failure, which may be temporary."""


class ApiRefused(SetupError):
    """Slack answered `ok: false`, with the code in `error`."""

    error = ""


@dataclass(frozen=True)
class WebApi:
    url: str
    variable: str
    """The environment variable that held the token."""
    token: str = field(repr=False)

    def call(self, method: str, **arguments: object) -> Json:
        """Like `call_once`, but waits out a short rate limit."""
        for _ in range(_RETRIES):
            try:
                return self.call_once(method, **arguments)
            except ApiRateLimited as limited:
                if limited.retry_after > _LONGEST_RETRY_AFTER:
                    raise
                time.sleep(limited.retry_after)
        return self.call_once(method, **arguments)

    def call_once(self, method: str, **arguments: object) -> Json:
        """Slack's answer, with the token's `scopes` added when Slack lists them."""
        # No retries: a post that timed out may have landed.
        client = WebClient(self.token, self.url, timeout=_TIMEOUT, retry_handlers=[])
        given = {name: value for name, value in arguments.items() if value is not None}
        try:
            answer = client.api_call(method, params=given)
        except SlackApiError as error:
            raise self._to_setup_error(method, given, error) from None
        except (OSError, HTTPException) as error:
            raise self._unreachable(str(getattr(error, "reason", error))) from None
        assert isinstance(answer.data, dict)
        scopes = _header(answer.headers, "x-oauth-scopes")
        return {**answer.data, "scopes": scopes and {scope.strip() for scope in scopes.split(",")}}

    def missing_scope(self, scopes: str) -> str:
        kind = "User" if self.variable == USER_TOKEN else "Bot"
        return (
            f"{self.variable} lacks the scope {scopes}. "
            f"Add it under {kind} Token Scopes on the app's OAuth & Permissions page, and reinstall the app."
        )

    def _to_setup_error(self, method: str, given: Json, error: SlackApiError) -> SetupError:
        status = getattr(error.response, "status_code", 0)
        if status == 429:
            retry_after = int(_header(error.response.headers, "retry-after") or 1)
            limited = ApiRateLimited(_explain_rate_limit(method, retry_after))
            limited.retry_after = retry_after
            return limited
        data = error.response.data if status == 200 and isinstance(error.response.data, dict) else {}
        code = str(data.get("error", ""))
        if code in _TEMPORARY_ERRORS:
            return self._unreachable(f"{method} got {code}")
        if not code.isidentifier():
            return self._unreachable(f"{method} got HTTP {status} and no answer")
        if code == "missing_scope":
            refused = ApiRefused(self.missing_scope(str(data.get("needed")).replace(",", " or ")))
        else:
            about = f" for {given['channel']}" if "channel" in given else ""
            cause = f"Slack refused {method}{about} with {self.variable}: {code}."
            refused = ApiRefused(f"{cause} {_FIXES.get(code, '')}".strip())
        refused.error = code
        return refused

    def _unreachable(self, cause: str) -> ApiUnreachable:
        return ApiUnreachable(
            f"Slack's API at {self.url} cannot be reached: {cause}. Check the network, and `api_url` in [slack.live]."
        )


def pages(call: Callable[..., Json], method: str, **arguments: object) -> Iterator[Json]:
    """Each page of a method that is paged by cursor."""
    cursor = None
    while cursor != "":
        page = call(method, cursor=cursor, **arguments)
        yield page
        cursor = page.get("response_metadata", {}).get("next_cursor", "")


def _explain_rate_limit(method: str, seconds: float) -> str:
    cause = f"Slack rate-limits {method}, and says to wait {seconds:.0f} s."
    if method not in ("conversations.history", "conversations.replies"):
        return f"{cause} Run fewer scenarios at once: lower `conversations` in [slack]."
    return (
        f"{cause} An app that is distributed outside the Slack Marketplace may read only once a minute, which is too "
        "slow to sample a reply: test with an internal copy of the app, made from the same manifest in this "
        "workspace. If the app is internal already, something else is spending its limit: wait a minute, or lower "
        "`reads_per_minute` in [slack.live]."
    )


def _header(headers: Mapping[str, str], name: str) -> str | None:
    return next((value for key, value in headers.items() if key.lower() == name), None)
