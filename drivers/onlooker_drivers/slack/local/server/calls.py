"""The table of Web API methods, and what each is given."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from onlooker_drivers.slack.local.server.encoding import CallArguments, WebApiError
from onlooker_drivers.slack.local.server.entities import IssuedToken, SlackApp, SlackChannel, SlackUser, StoredMessage
from onlooker_drivers.slack.local.server.rate_limits import RateLimitTier
from onlooker_drivers.slack.local.server.state import USER_TOKEN_APP, ServerState
from onlooker_drivers.slack.model.journal import Json

T = TypeVar("T")

ALL_SCOPES = (
    "app_mentions:read",
    "assistant:write",
    *(f"{kind}:{right}" for kind in ("channels", "groups", "im", "mpim") for right in ("history", "read")),
    "channels:join",
    "chat:write",
    "chat:write.customize",
    "commands",
    "files:write",
    "im:write",
    "reactions:read",
    "reactions:write",
    "team:read",
    "users.profile:read",
    "users:read",
    "users:read.email",
)


class ApiCall(CallArguments):
    __slots__ = ("method", "server", "token", "warnings")

    def __init__(self, server: ServerState, method: str, token: IssuedToken, fields: Json) -> None:
        self.fields = fields
        self.server = server
        self.method = method
        self.token = token
        self.warnings: list[str] = []

    @property
    def scopes(self) -> tuple[str, ...]:
        if self.token.scopes is not None:
            return self.token.scopes
        return self.server.manifest.scopes if self.server.manifest and self.token.kind == "bot" else ALL_SCOPES

    @property
    def app(self) -> SlackApp:
        return self.token.user.app or USER_TOKEN_APP

    def require_scope(self, *any_of: str) -> None:
        scopes = self.scopes
        if not any(scope in scopes for scope in any_of):
            extra = {"needed": ",".join(any_of), "provided": ",".join(scopes)}
            raise WebApiError("missing_scope", f"needs the scope {' or '.join(any_of)}", extra=extra)

    def channel(self, name: str = "channel", *, or_user: bool = False) -> SlackChannel:
        """With `or_user`, a user's id stands for the caller's DM with them."""
        wanted, caller = self.required(name), self.token.user
        if or_user and (user := self.server.find_user(wanted)):
            wanted = caller.dm if user is self.server.bot else user.dm
        channel = self.server.find_channel(wanted)
        if not channel or not self.can_see(channel):
            raise WebApiError("channel_not_found", f"there is no channel {wanted!r}")
        return channel

    def can_see(self, channel: SlackChannel) -> bool:
        return self.token.kind == "bot" or channel.dm_of in (None, self.token.user)

    def message(self, name: str = "ts") -> StoredMessage:
        channel, ts = self.channel(), self.required(name)
        if message := channel.find(ts):
            return message
        raise WebApiError("message_not_found", f"there is no message {ts!r} in that channel")

    def user(self, name: str = "user") -> SlackUser:
        if user := self.server.find_user(self.optional(name) or ""):
            return user
        raise WebApiError("user_not_found", f"there is no user {self.optional(name)!r}")

    def page(
        self, items: Sequence[T], sort_key: Callable[[T], str], size: int, most: int = 1000
    ) -> tuple[list[T], Json]:
        """The items from the cursor on, and the fields that lead to the rest. Items are sorted by `sort_key`."""
        limit = min(int(self.number("limit", size, "invalid_limit")) or size, most)
        start = 0
        if cursor := self.optional("cursor"):
            if not cursor.startswith("next_"):
                raise WebApiError("invalid_cursor")
            wanted = cursor.removeprefix("next_")
            newest_first = len(items) > 1 and sort_key(items[0]) > sort_key(items[-1])
            reached = (sort_key(item) <= wanted if newest_first else sort_key(item) >= wanted for item in items)
            start = next((index for index, is_reached in enumerate(reached) if is_reached), len(items))
        end = start + limit
        following = f"next_{sort_key(items[end])}" if end < len(items) else ""
        return list(items[start:end]), {"response_metadata": {"next_cursor": following}}


MethodHandler = Callable[[ApiCall], Json]


@dataclass(frozen=True, slots=True)
class ApiMethod:
    handle: MethodHandler
    tier: RateLimitTier
    scopes: tuple[str, ...]
    """Any one will do."""
    tokens: tuple[str, ...]
    takes_json: bool


METHODS: dict[str, ApiMethod] = {}


def method(
    name: str, tier: RateLimitTier, *scopes: str, tokens: tuple[str, ...] = ("bot", "user"), takes_json: bool = True
) -> Callable[[MethodHandler], MethodHandler]:
    def register(handle: MethodHandler) -> MethodHandler:
        METHODS[name] = ApiMethod(handle, tier, scopes, tokens, takes_json)
        return handle

    return register
