"""The local workspace: the local Slack, the scripted model and the bot, started once a run."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Concatenate, Literal, ParamSpec, TypeVar

from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.core.scenario_context import RunContext, ScenarioContext
from onlooker_drivers.core.shared_resources import LateFault
from onlooker_drivers.slack.bot.access import SlackAccess
from onlooker_drivers.slack.bot.bot_host import BotHost
from onlooker_drivers.slack.local.server.local_slack import ExtraRoutes, LocalSlack, local_slack
from onlooker_drivers.slack.model.faults import Fault
from onlooker_drivers.slack.model.journal import JournalEntry, MessageVersion, RefusedCall
from onlooker_drivers.slack.model.timeline import Prompt
from onlooker_drivers.slack.settings import SlackSettings
from onlooker_drivers.slack.workspace import JournalUpdate, Workspace

P = ParamSpec("P")
T = TypeVar("T")


class LocalBotHost(BotHost):
    def __init__(self, settings: SlackSettings, run: RunContext, slack: LocalSlack) -> None:
        given = slack.credentials()
        access = SlackAccess(given.api_url, given.bot_token, given.app_token, given.signing_secret)
        super().__init__(settings, run, access, slack.connected)
        self.slack = slack

    def call_slack(self, method: Callable[Concatenate[LocalSlack, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Lets a worker, which has only a stand-in for this object, call the local Slack."""
        return method(self.slack, *args, **kwargs)

    def late_faults(self) -> Sequence[LateFault]:
        return self.slack.late_faults()


@contextmanager
def local_bot_host(
    settings: SlackSettings, run: RunContext, *, port: int = 0, extensions: Sequence[ExtraRoutes] = ()
) -> Iterator[LocalBotHost]:
    """Yields once the bot is connected."""
    with local_slack(port=port, extensions=extensions) as slack, LocalBotHost(settings, run, slack) as host:
        slack.configure(events_url=host.bot.events_url, manifest=settings.manifest)
        try:
            host.ensure_started()
        except SetupError as error:
            raise SetupError(f"{error}\n{slack.connection_problem()}".strip()) from None
        yield host


class LocalWorkspace(Workspace):
    description = "local (simulated; every version is recorded)"
    sampled = False

    def __init__(self, settings: SlackSettings, scenario: ScenarioContext) -> None:
        self.bot_host = host = scenario.shared.once(local_bot_host, settings, scenario.run)
        self._slack = host.call_slack
        self._settings = settings
        self._key = scenario.key
        self._since = 0
        self.bot_user = self._slack(LocalSlack.credentials).bot_user_id
        self._place = self._slack(LocalSlack.open_space, scenario.key)

    def me(self) -> str:
        return self._place.person.id

    def names(self) -> Mapping[str, str]:
        return self._slack(LocalSlack.names, self._key)

    def post(
        self, text: str, kind: Literal["mention", "message", "dm", "assistant"], person: str | None = None
    ) -> Prompt:
        author = self._slack(LocalSlack.person, self._key, person) if person else self._place.person
        channel = author.dm if kind in ("dm", "assistant") else self._place.channel
        thread_ts = self._open_assistant_thread(author.id) if kind == "assistant" else None
        return self._send(Prompt(0, kind, text, author.id, channel, thread_ts=thread_ts))

    def follow_up(self, text: str, earlier: Prompt, thread_ts: str | None) -> Prompt:
        return self._send(Prompt(0, "message", text, earlier.user, earlier.channel, thread_ts=thread_ts))

    def command(self, command: str, text: str) -> Prompt:
        prompt = Prompt(time.time(), "command", f"{command} {text}".strip(), self.me(), self._place.channel)
        self._slack(LocalSlack.slash_command, prompt.user, prompt.channel, command, text)
        return prompt

    def click(self, label: str, message: MessageVersion) -> Prompt:
        prompt = self._using(label, message)
        self._slack(LocalSlack.click, prompt.user, label, channel=message.channel, ts=message.ts)
        return prompt

    def choose(self, option: str, message: MessageVersion) -> Prompt:
        prompt = self._using(option, message)
        self._slack(LocalSlack.choose, prompt.user, option, channel=message.channel, ts=message.ts)
        return prompt

    def submit_form(self, values: Mapping[str, str], opened_by: Prompt) -> Prompt:
        prompt = replace(opened_by, at=time.time(), text=", ".join(values.values()))
        self._slack(LocalSlack.submit_modal, prompt.user, values)
        return prompt

    def press_stop(self, prompt: Prompt) -> None:
        assert prompt.root
        self._slack(LocalSlack.press_stop, prompt.user, prompt.channel, prompt.root)

    def edit(self, prompt: Prompt, text: str) -> Prompt:
        assert prompt.ts
        edited = replace(prompt, at=time.time(), text=text)
        self._slack(LocalSlack.edit, prompt.channel, prompt.ts, self._as_typed(edited))
        return replace(edited, kind="noise")

    def revise(self, prompt: Prompt) -> Prompt:
        assert prompt.ts
        revised = replace(prompt, at=time.time(), kind="noise")
        self._slack(LocalSlack.revise, prompt.channel, prompt.ts)
        return revised

    def post_as_other_bot(self, text: str, earlier: Prompt) -> Prompt:
        at = time.time()
        ts = self._slack(LocalSlack.post_as_other_bot, earlier.channel, text, earlier.root)
        return replace(earlier, at=at, kind="noise", text=text, ts=ts, thread_ts=earlier.root)

    def inject(self, fault: Fault) -> None:
        self._slack(LocalSlack.inject, self._key, fault)

    def unfired(self) -> Sequence[Fault]:
        return self._slack(LocalSlack.unfired, self._key)

    def note(self, text: str) -> None:
        self._slack(LocalSlack.note, self._key, text)

    def why_unreachable(self) -> str:
        if not self._slack(LocalSlack.is_bot_unreachable):
            return ""
        return "Slack can no longer reach the bot, although its command is still running."

    def why_unheard(self, prompt: Prompt) -> str:
        manifest = self._settings.manifest
        if manifest is None or prompt.kind in ("command", "control", "noise"):
            return ""
        if prompt.channel.startswith("D"):
            events, what = ["message.im"], "a direct message"
        elif prompt.kind == "mention":
            events, what = ["app_mention", "message.channels"], "a mention"
        else:
            events, what = ["message.channels"], "a message with no mention"
        if any(self._slack(LocalSlack.subscribes_to, event) for event in events):
            return ""
        return (
            f"The bot never hears {what}: {manifest.name} does not subscribe to {' or '.join(events)}. Subscribe to "
            "that, or ask in a way that the bot hears: by a mention, in a direct message or in an assistant thread."
        )

    def unattributed_refusals(self) -> Sequence[RefusedCall]:
        return self._slack(LocalSlack.unattributed_refusals)

    def read(self, wait: float) -> JournalUpdate:
        reading = self._slack(LocalSlack.read, self._key, self._since, wait)
        self._since = reading.next
        return JournalUpdate(reading.entries, bool(reading.calls_in_flight), bool(reading.deliveries_in_flight))

    def close(self, *, watch: bool) -> Sequence[JournalEntry]:
        return self._slack(LocalSlack.close_space, self._key, watch=watch, since=self._since)

    def _open_assistant_thread(self, user: str) -> str:
        """Like a person, lets the bot greet first: a greeting after the question would pass for its answer."""
        thread_ts = self._slack(LocalSlack.open_assistant_thread, user)
        since, deadline = self._since, time.time() + self._settings.quiet_time
        while time.time() < deadline:
            reading = self._slack(LocalSlack.read, self._key, since, self._settings.settle_time)
            if not reading.entries and not reading.deliveries_in_flight:
                break
            since = reading.next
        return thread_ts

    def _send(self, draft: Prompt) -> Prompt:
        at = time.time()
        ts = self._slack(LocalSlack.post, draft.user, draft.channel, self._as_typed(draft), draft.thread_ts)
        return replace(draft, at=at, ts=ts)

    def _as_typed(self, prompt: Prompt) -> str:
        return f"<@{self.bot_user}> {prompt.text}" if prompt.kind == "mention" else prompt.text

    def _using(self, label: str, message: MessageVersion) -> Prompt:
        return Prompt(time.time(), "control", label, self.me(), message.channel, message.ts, message.thread_ts)
