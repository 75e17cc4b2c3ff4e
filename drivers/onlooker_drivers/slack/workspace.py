"""One scenario's place in a Slack workspace. Local and live differ only behind this interface."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from onlooker_drivers.core.errors import Unavailable
from onlooker_drivers.slack.model.faults import Fault
from onlooker_drivers.slack.model.journal import JournalEntry, MessageVersion, RefusedCall
from onlooker_drivers.slack.model.timeline import Prompt

if TYPE_CHECKING:
    from onlooker_drivers.slack.bot.bot_host import BotHost

PINGS_EVERYBODY = re.compile(r"(?:<!|@)(?:channel|here|everyone)\b|<!subteam")


@dataclass(frozen=True)
class JournalUpdate:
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
    """Made as `Workspace(settings, rig)` and called from the scenario's thread.

    Each action of a person returns once Slack has it. One that a workspace cannot do raises Unavailable.
    """

    description: str
    """For the report: "local (simulated)"."""
    sampled: bool
    bot_user: str
    bot_host: "BotHost | None"
    """The bot and its model. None for a bot that Onlooker did not start."""

    screenshot_offsets: Sequence[float] = ()
    """Seconds after each later prompt. The driver sets this and `sample_interval` when a scenario names them."""
    sample_interval: float | None = None

    @abstractmethod
    def me(self) -> str:
        """The user id of the scenario's own person."""

    @abstractmethod
    def names(self) -> Mapping[str, str]:
        """The name for each known id of a user or channel."""

    @abstractmethod
    def post(
        self, text: str, kind: Literal["mention", "message", "dm", "assistant"], person: str | None = None
    ) -> Prompt:
        """Starts a conversation: in the channel with or without a mention, in the DM, or in a new assistant thread.

        `person` names somebody other than me.
        """

    @abstractmethod
    def follow_up(self, text: str, earlier: Prompt, thread_ts: str | None) -> Prompt:
        """The same person writes again, with no mention, in that thread or else at the top of the same channel."""

    @abstractmethod
    def command(self, command: str, text: str) -> Prompt:
        """`command` has its slash."""

    @abstractmethod
    def click(self, label: str, message: MessageVersion) -> Prompt:
        """The driver has seen that this version of the message has the button."""

    @abstractmethod
    def read(self, wait: float) -> JournalUpdate:
        """This scenario's entries since the last read, in order. Waits up to `wait` seconds for there to be one.

        They include people's own messages and an Action for each thing that they did, and nothing of other scenarios.
        """

    @abstractmethod
    def close(self, *, watch: bool) -> Sequence[JournalEntry]:
        """Ends the scenario, and gives the entries not read yet. With `watch`, a later write is a late fault."""

    def screenshots_of_client(self, prompt: Prompt) -> Sequence[ClientScreenshot]:
        """Those taken at the offsets, then one taken now. With none, the thread is drawn from the journal."""
        return ()

    def explain_silence(self, prompt: Prompt) -> str:
        """A likely cause of the bot not answering, as a sentence, if one is known."""
        return ""

    def why_unreachable(self) -> str:
        """Why nothing gets through to the bot although its command still runs, as a sentence, if that is certain."""
        return ""

    def why_unheard(self, prompt: Prompt) -> str:
        """Why the bot cannot even learn of this prompt, as a sentence, if that is certain."""
        return ""

    def unattributed_refusals(self) -> Sequence[RefusedCall]:
        """The run's calls of methods that the workspace lacks, and refused calls that belong to no scenario."""
        return ()

    def choose(self, option: str, message: MessageVersion) -> Prompt:
        raise _local_only("choosing from a menu")

    def submit_form(self, values: Mapping[str, str], opened_by: Prompt) -> Prompt:
        raise _local_only("filling in a form")

    def press_stop(self, prompt: Prompt) -> None:
        raise _local_only("the stop button")

    def edit(self, prompt: Prompt, text: str) -> Prompt:
        raise _local_only("editing a message")

    def revise(self, prompt: Prompt) -> Prompt:
        """Slack reports a change to the person's message that changes no text."""
        raise _local_only("a change that Slack itself makes")

    def post_as_other_bot(self, text: str, earlier: Prompt) -> Prompt:
        """In the thread of that prompt."""
        raise _local_only("a second bot")

    def inject(self, fault: Fault) -> None:
        raise _local_only("an injected fault")

    def unfired(self) -> Sequence[Fault]:
        return ()

    def note(self, text: str) -> None:  # noqa: B027
        """Marks on the timeline something that happened outside Slack."""


def _local_only(what: str) -> Unavailable:
    return Unavailable(f"{what} needs the local Slack, and this run is live")
