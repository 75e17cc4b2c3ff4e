"""The table of Web API methods, and what each is given."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from onlooker_drivers.slack.local.server.encoding import Arguments, Refused
from onlooker_drivers.slack.local.server.entities import App, Channel, Message, Token, User
from onlooker_drivers.slack.local.server.rate_limits import Tier
from onlooker_drivers.slack.local.server.team import USER_TOKEN_APP, Team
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


class ApiCall(Arguments):
    __slots__ = ("method", "team", "token", "warnings")

    def __init__(self, team: Team, method: str, token: Token, fields: Json) -> None:
        self.fields = fields
        self.team = team
        self.method = method
        self.token = token
        self.warnings: list[str] = []

    @property
    def scopes(self) -> tuple[str, ...]:
        if self.token.scopes is not None:
            return self.token.scopes
        return self.team.manifest.scopes if self.team.manifest and self.token.kind == "bot" else ALL_SCOPES

    @property
    def app(self) -> App:
        return self.token.user.app or USER_TOKEN_APP

    def need(self, *any_of: str) -> None:
        scopes = self.scopes
        if not any(scope in scopes for scope in any_of):
            extra = {"needed": ",".join(any_of), "provided": ",".join(scopes)}
            raise Refused("missing_scope", f"needs the scope {' or '.join(any_of)}", extra=extra)

    def channel(self, name: str = "channel", *, or_user: bool = False) -> Channel:
        """With `or_user`, a user's id stands for the caller's DM with them."""
        wanted, caller = self.required(name), self.token.user
        if or_user and (user := self.team.find_user(wanted)):
            wanted = caller.dm if user is self.team.bot else user.dm
        channel = self.team.find_channel(wanted)
        if not channel or not self.can_see(channel):
            raise Refused("channel_not_found", f"there is no channel {wanted!r}")
        return channel

    def can_see(self, channel: Channel) -> bool:
        return self.token.kind == "bot" or channel.dm_of in (None, self.token.user)

    def message(self, name: str = "ts") -> Message:
        channel, ts = self.channel(), self.required(name)
        if message := channel.find(ts):
            return message
        raise Refused("message_not_found", f"there is no message {ts!r} in that channel")

    def user(self, name: str = "user") -> User:
        if user := self.team.find_user(self.optional(name) or ""):
            return user
        raise Refused("user_not_found", f"there is no user {self.optional(name)!r}")

    def page(self, items: Sequence[T], place: Callable[[T], str], size: int, most: int = 1000) -> tuple[list[T], Json]:
        """The items from the cursor on, and the fields that lead to the rest. Items are sorted by `place`."""
        limit = min(int(self.number("limit", size, "invalid_limit")) or size, most)
        start = 0
        if cursor := self.optional("cursor"):
            if not cursor.startswith("next_"):
                raise Refused("invalid_cursor")
            wanted = cursor.removeprefix("next_")
            newest_first = len(items) > 1 and place(items[0]) > place(items[-1])
            reached = (place(item) <= wanted if newest_first else place(item) >= wanted for item in items)
            start = next((index for index, there in enumerate(reached) if there), len(items))
        end = start + limit
        following = f"next_{place(items[end])}" if end < len(items) else ""
        return list(items[start:end]), {"response_metadata": {"next_cursor": following}}


Handler = Callable[[ApiCall], Json]


@dataclass(frozen=True, slots=True)
class Method:
    handle: Handler
    tier: Tier
    scopes: tuple[str, ...]
    """Any one will do."""
    tokens: tuple[str, ...]
    takes_json: bool


METHODS: dict[str, Method] = {}


def method(
    name: str, tier: Tier, *scopes: str, tokens: tuple[str, ...] = ("bot", "user"), takes_json: bool = True
) -> Callable[[Handler], Handler]:
    def register(handle: Handler) -> Handler:
        METHODS[name] = Method(handle, tier, scopes, tokens, takes_json)
        return handle

    return register
