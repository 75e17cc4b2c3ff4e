"""The types that `LocalSlack` returns. Light to import, and picklable."""

from dataclasses import dataclass, field

from onlooker_drivers.slack.model.journal import JournalEntry

GENERAL_SPACE = "general"
"""The key of the space that is always open: #general, and the person who owns `AppCredentials.user_token`."""


@dataclass(frozen=True, slots=True)
class AppCredentials:
    url: str
    """The server's address, with no closing slash."""
    api_url: str
    team_id: str
    app_id: str
    bot_id: str
    bot_user_id: str
    bot_name: str
    bot_token: str = field(repr=False)
    app_token: str = field(repr=False)
    user_token: str = field(repr=False)
    signing_secret: str = field(repr=False)


@dataclass(frozen=True, slots=True)
class PersonInfo:
    id: str
    name: str
    dm: str
    """The channel of their direct messages with the bot."""


@dataclass(frozen=True, slots=True)
class SpaceInfo:
    """A space as it opens: one channel, with the bot and one person in it."""

    key: str
    channel: str
    channel_name: str
    person: PersonInfo


@dataclass(frozen=True, slots=True)
class JournalPage:
    entries: tuple[JournalEntry, ...]
    next: int
    """The `since` of the next read."""
    calls_in_flight: int
    """Calls of the bot that are held up by a fault, and will still be carried out."""
    deliveries_in_flight: int
    """First deliveries, and injected repeats, that are neither acknowledged nor timed out yet."""
