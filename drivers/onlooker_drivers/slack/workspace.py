"""The interface to one scenario's part of a Slack workspace, which the local and the live workspace implement."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.slack.model.actions import SlackAction
from onlooker_drivers.slack.model.faults import Fault
from onlooker_drivers.slack.model.journal import JournalEntry, RefusedCall
from onlooker_drivers.slack.model.timeline import Prompt

if TYPE_CHECKING:
    from onlooker_drivers.slack.bot.bot_host import BotHost

_CHANNEL_PING = re.compile(r"(?:<!|@)(?:channel|here|everyone)\b|<!subteam")


@dataclass(frozen=True)
class JournalUpdate:
    """What one `Workspace.read` returns."""

    entries: Sequence[JournalEntry] = ()
    writes_pending: bool = False
    """A write may have happened, or will, that is not in the journal yet. A reply cannot end meanwhile."""
    events_pending: bool = False
    """The bot has yet to acknowledge something that a person did."""
    as_of: float | None = None
    """For a sampled workspace, when its last good sample was asked for: quiet counts only up to then."""


@dataclass(frozen=True)
class ClientScreenshot:
    """A screenshot of the real client."""

    seconds: float
    png: bytes


class Workspace(ABC):
    """Made for one scenario, and called from that scenario's thread."""

    description: str
    """For the report: "local (simulated)"."""
    sampled: bool
    """Whether versions are polled, so that some may be missed."""
    bot_user: str
    bot_host: "BotHost | None"
    """The bot and its model. None for a bot that Onlooker did not start."""

    screenshot_offsets: Sequence[float] = ()
    """Seconds after each later prompt. A step sets this, and `sample_interval`."""
    sample_interval: float | None = None

    @abstractmethod
    def me(self) -> str:
        """The user id of the scenario's own person."""

    @abstractmethod
    def names(self) -> Mapping[str, str]:
        """The name for each known id of a user or channel."""

    @abstractmethod
    def perform(self, action: SlackAction) -> Prompt:
        """Returns once Slack has the action. Raises SetupError for one that this workspace cannot perform."""

    @abstractmethod
    def read(self, wait: float) -> JournalUpdate:
        """This scenario's entries since the last read, in order. Waits up to `wait` seconds for there to be one.

        They include people's own messages and an `Activity` for each action, and nothing of other scenarios.
        """

    @abstractmethod
    def close(self, *, report_late_writes: bool) -> Sequence[JournalEntry]:
        """Returns the entries not read yet. With `report_late_writes`, a write after this fails the scenario."""

    def screenshots_of_client(self, prompt: Prompt) -> Sequence[ClientScreenshot]:
        """Those taken at `screenshot_offsets`, then one taken now. With none, the thread is drawn from the journal."""
        return ()

    def explain_silence(self, prompt: Prompt) -> str:
        """A likely cause of the bot not answering, as a sentence, if one is known."""
        return ""

    def why_unreachable(self) -> str:
        """Why nothing gets through to the bot although its command still runs, as a sentence, if that is certain."""
        return ""

    def why_undeliverable(self, prompt: Prompt) -> str:
        """Why Slack will never send this prompt to the bot, as a sentence, if that is certain."""
        return ""

    def unattributed_refusals(self) -> Sequence[RefusedCall]:
        """The run's calls of methods that the workspace lacks, and refused calls that belong to no scenario."""
        return ()

    def person(self, name: str) -> str:
        """The user id of another person, who joins the scenario's channel if they are new."""
        raise needs_local_slack("a second person")

    def inject(self, fault: Fault) -> None:
        raise needs_local_slack("an injected fault")

    def unfired_faults(self) -> Sequence[Fault]:
        return ()

    def note(self, text: str) -> None:  # noqa: B027
        """Marks on the timeline something that happened outside Slack."""


def refuse_channel_pings(text: str) -> None:
    """Keeps a live run from notifying a whole channel or group of real people."""
    if _CHANNEL_PING.search(text):
        raise SetupError("This could ping a whole channel on live Slack, so it was not sent. Tag it @local-only.")


def needs_local_slack(what: str) -> SetupError:
    return SetupError(f"This run is live, and {what} needs the local Slack. Tag the scenario @local-only.")
