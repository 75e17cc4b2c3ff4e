"""The one workspace: its app, tokens and spaces."""

import re
import secrets
import time
from collections.abc import Callable
from functools import partial
from itertools import count

from onlooker_drivers.core.shared_resources import LateFault
from onlooker_drivers.slack.local.server.entities import (
    ClosedSpace,
    IssuedToken,
    ScenarioSpace,
    SlackApp,
    SlackChannel,
    SlackUser,
    space_number,
)
from onlooker_drivers.slack.local.server.event_delivery import EventDelivery
from onlooker_drivers.slack.local.server.info_types import GENERAL_SPACE
from onlooker_drivers.slack.local.server.journal_store import JournalStore
from onlooker_drivers.slack.local.server.manifest import AppManifest
from onlooker_drivers.slack.model.journal import JournalEntry, RefusedCall, SharedFile

_MAX_UNATTRIBUTED = 100
_FIRST_PERSON = "Ada"
_PREFIXES = {"bot": "xoxb", "user": "xoxp", "app": "xapp"}

APP = SlackApp("A0000000001", "B0000000001", "bot")
OTHER_APP = SlackApp("A0000000002", "B0000000002", "otherbot")
# What is posted with a person's token carries a bot id, and not that of the bot.
USER_TOKEN_APP = SlackApp(APP.id, "B0000000003", APP.name)


class ServerState:
    def __init__(self) -> None:
        self.url = ""
        self.delivery = EventDelivery()
        self.bot = SlackUser("U0000000001", APP.name, APP)
        self.other_bot = SlackUser("U0000000002", OTHER_APP.name, OTHER_APP)
        self.bots = {bot.id: bot for bot in (self.bot, self.other_bot)}
        self.manifest: AppManifest | None = None
        self.rate_limits = True
        self.streams_readable = True
        self.tokens: dict[str, IssuedToken] = {}
        self.spaces: dict[str, ScenarioSpace] = {}
        """The open ones, by number."""
        self.closed: dict[str, ClosedSpace | None] = {}
        """By number. None where late writes are no fault."""
        self.late_faults: dict[str, LateFault] = {}
        self.unattributed_refusals: dict[tuple[str, str], RefusedCall] = {}
        self.uploads: dict[str, tuple[SharedFile, str | None]] = {}
        """Files that are not shared yet, by id, each with the secret of its upload address until that is used."""
        self.listeners: list[Callable[[str, JournalEntry], None]] = []
        self._by_key: dict[str, ScenarioSpace] = {}
        self._numbers = count(1)
        self._last_microsecond = 0

    def new_ts(self) -> str:
        self._last_microsecond = max(self._last_microsecond + 1, time.time_ns() // 1000)
        return "{}.{:06}".format(*divmod(self._last_microsecond, 1_000_000))

    def issue(self, token: IssuedToken) -> str:
        secret = f"{_PREFIXES[token.kind]}-1-{secrets.token_hex(20)}"
        self.tokens[secret] = token
        return secret

    def open_space(self, key: str) -> ScenarioSpace:
        if key in self._by_key:
            raise ValueError(f"The space {key!r} is open already.")
        space = ScenarioSpace(
            key,
            f"{next(self._numbers):05X}",
            JournalStore(partial(self._notify, key), 5 if key == GENERAL_SPACE else 1),
        )
        self.spaces[space.number] = self._by_key[key] = space
        name = "general" if key == GENERAL_SPACE else f"test-{space.number.lower()}"
        channel = SlackChannel(space.new_id("C"), name, space, int(time.time()))
        space.channels[channel.id] = channel
        self.person(space, _FIRST_PERSON)
        return space

    def close_space(self, key: str, report_late_writes: bool) -> None:
        space = self.space(key)
        del self._by_key[key], self.spaces[space.number]
        self.closed[space.number] = space.as_closed() if report_late_writes else None
        space.close()

    def space(self, key: str) -> ScenarioSpace:
        if key not in self._by_key:
            raise LookupError(f"No space {key!r} is open.")
        return self._by_key[key]

    def person(self, space: ScenarioSpace, name: str) -> SlackUser:
        for user in space.users.values():
            if user.name == name:
                return user
        user = SlackUser(space.new_id("U"), name, dm=space.new_id("D"))
        space.users[user.id] = user
        space.channels[user.dm] = SlackChannel(user.dm, "directmessage", space, int(time.time()), user)
        return user

    def find_user(self, user_id: str) -> SlackUser | None:
        space = self.spaces.get(space_number(user_id))
        return space.users.get(user_id) if space else self.bots.get(user_id)

    def find_channel(self, channel_id: str) -> SlackChannel | None:
        space = self.spaces.get(space_number(channel_id))
        return space.channels.get(channel_id) if space else None

    def id_of_channel_named(self, name: str) -> str | None:
        """Also for a space that has closed."""
        if numbered := re.fullmatch(r"#?test-([0-9a-f]{5})", name):
            return f"C{numbered[1].upper()}00001"
        channels = (space.channel for space in self.spaces.values())
        return next((channel.id for channel in channels if channel.name == name.removeprefix("#")), None)

    def subscribes_to(self, event: str) -> bool:
        return self.manifest is None or event in self.manifest.events

    def add_unattributed_refusal(self, refusal: RefusedCall) -> None:
        if len(self.unattributed_refusals) < _MAX_UNATTRIBUTED:
            self.unattributed_refusals.setdefault((refusal.method, refusal.error), refusal)

    def _notify(self, key: str, entry: JournalEntry) -> None:
        for listener in self.listeners:
            listener(key, entry)
