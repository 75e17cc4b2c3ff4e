"""Calls Slack's Web API, and puts each way in which a call can go wrong into words."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from http.client import HTTPException

from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError

from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.slack.model.journal import Json

BOT_TOKEN, USER_TOKEN = "SLACK_BOT_TOKEN", "SLACK_USER_TOKEN"
_TIMEOUT = 8
_PASSING = ("internal_error", "fatal_error", "service_unavailable", "request_timeout")
_NEW_TOKEN = "Copy the token again from the app's OAuth & Permissions page."
_FIXES = {
    **dict.fromkeys(("invalid_auth", "not_authed", "token_revoked", "token_expired", "account_inactive"), _NEW_TOKEN),
    "channel_not_found": "Check the id, which is at the foot of the channel's details. "
    "A private channel is found only by its members, so /invite the bot.",
    "not_in_channel": "The token's owner is not in the channel. Join it, or /invite the bot.",
    "is_archived": "The channel is archived. Name another.",
}


class Throttled(SetupError):
    """HTTP 429. Its first argument is the message, so that it can be pickled."""

    retry_after = 1


class Unreachable(SetupError):
    """A failure that may pass."""


class ApiRefused(SetupError):
    error = ""


@dataclass(frozen=True)
class WebApi:
    url: str
    variable: str
    """The name under which the token was found."""
    token: str = field(repr=False)

    def call(self, method: str, **arguments: object) -> Json:
        """The answer also holds the token's `scopes`, when Slack lists them."""
        # No retries: a post that timed out may have landed.
        client = WebClient(self.token, self.url, timeout=_TIMEOUT, retry_handlers=[])
        given = {name: value for name, value in arguments.items() if value is not None}
        try:
            answer = client.api_call(method, params=given)
        except SlackApiError as error:
            raise self._explained(method, given, error) from None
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

    def _explained(self, method: str, given: Json, error: SlackApiError) -> SetupError:
        status = getattr(error.response, "status_code", 0)
        if status == 429:
            throttled = Throttled(f"Slack rate-limited {method}.")
            throttled.retry_after = int(_header(error.response.headers, "retry-after") or 1)
            return throttled
        data = error.response.data if status == 200 and isinstance(error.response.data, dict) else {}
        code = str(data.get("error", ""))
        if not code.isidentifier() or code in _PASSING:
            return self._unreachable(f"{method} got {code if code in _PASSING else f'HTTP {status} and no answer'}")
        if code == "missing_scope":
            refused = ApiRefused(self.missing_scope(str(data.get("needed")).replace(",", " or ")))
        else:
            about = f" for {given['channel']}" if "channel" in given else ""
            cause = f"Slack refused {method}{about} with {self.variable}: {code}."
            refused = ApiRefused(f"{cause} {_FIXES.get(code, '')}".strip())
        refused.error = code
        return refused

    def _unreachable(self, cause: str) -> Unreachable:
        return Unreachable(
            f"Slack's API at {self.url} cannot be reached: {cause}. Check the network, and `api_url` in [slack.live]."
        )


def _header(headers: Mapping[str, str], name: str) -> str | None:
    return next((value for key, value in headers.items() if key.lower() == name), None)
