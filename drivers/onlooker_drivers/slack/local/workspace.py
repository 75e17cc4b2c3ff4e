"""The local workspace: the local Slack and the bot, started once a run."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Concatenate, ParamSpec, TypeVar

from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.core.scenario_context import RunContext, ScenarioContext
from onlooker_drivers.core.shared_resources import LateFault
from onlooker_drivers.core.waiting import eventually
from onlooker_drivers.slack.bot.access import SlackAccess
from onlooker_drivers.slack.bot.bot_host import BotHost
from onlooker_drivers.slack.local.server.local_slack import ExtraRoutes, LocalSlack, local_slack
from onlooker_drivers.slack.model.actions import OpenAssistantThread, PostMessage, SlackAction
from onlooker_drivers.slack.model.faults import Fault
from onlooker_drivers.slack.model.journal import JournalEntry, RefusedCall
from onlooker_drivers.slack.model.timeline import Prompt
from onlooker_drivers.slack.settings import SlackSettings
from onlooker_drivers.slack.workspace import JournalUpdate, Workspace

P = ParamSpec("P")
T = TypeVar("T")


class LocalBotHost(BotHost):
    def __init__(self, settings: SlackSettings, run: RunContext, slack: LocalSlack, model_url: str | None) -> None:
        credentials = slack.credentials()
        access = SlackAccess(
            credentials.api_url, credentials.bot_token, credentials.app_token, credentials.signing_secret
        )
        super().__init__(settings, run, access, model_url, slack.connected)
        self.slack = slack

    def call_slack(self, method: Callable[Concatenate[LocalSlack, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Lets a worker, which has only a proxy for this object, call the local Slack."""
        return method(self.slack, *args, **kwargs)

    def late_faults(self) -> Sequence[LateFault]:
        return [*self.slack.late_faults(), *super().late_faults()]


@contextmanager
def local_bot_host(
    settings: SlackSettings,
    run: RunContext,
    model_url: str | None,
    *,
    port: int = 0,
    extensions: Sequence[ExtraRoutes] = (),
) -> Iterator[LocalBotHost]:
    """Yields once the bot is connected."""
    with local_slack(port=port, extensions=extensions) as slack, LocalBotHost(settings, run, slack, model_url) as host:
        slack.configure(events_url=host.bot.events_url, manifest=settings.manifest)
        try:
            host.ensure_started()
        except SetupError as error:
            raise SetupError(f"{error}\n{slack.connection_problem()}".strip()) from None
        yield host


class LocalWorkspace(Workspace):
    description = "local (simulated; every version is recorded)"
    sampled = False

    def __init__(self, settings: SlackSettings, scenario: ScenarioContext, model_url: str | None) -> None:
        self.bot_host = host = scenario.shared.once(local_bot_host, settings, scenario.run, model_url)
        self._call = host.call_slack
        self._settings = settings
        self._key = scenario.key
        self._since = 0
        self.bot_user = self._call(LocalSlack.credentials).bot_user_id
        self._space = self._call(LocalSlack.open_space, scenario.key)

    def me(self) -> str:
        return self._space.person.id

    def names(self) -> Mapping[str, str]:
        return self._call(LocalSlack.names, self._key)

    def person(self, name: str) -> str:
        return self._call(LocalSlack.person, self._key, name).id

    def perform(self, action: SlackAction) -> Prompt:
        if isinstance(action, PostMessage) and action.kind == "assistant":
            # A fault is meant for the reply, so the greeting must not use it up.
            self._call(LocalSlack.pause_faults, self._key, True)
            thread = self.perform(OpenAssistantThread(user=action.user))
            self._wait_for_greeting()
            self._call(LocalSlack.pause_faults, self._key, False)
            action = replace(action, thread_ts=thread.ts)
        return self._call(LocalSlack.perform, self._key, action)

    def inject(self, fault: Fault) -> None:
        self._call(LocalSlack.inject, self._key, fault)

    def unfired_faults(self) -> Sequence[Fault]:
        return self._call(LocalSlack.unfired_faults, self._key)

    def note(self, text: str) -> None:
        self._call(LocalSlack.note, self._key, text)

    def why_unreachable(self) -> str:
        if not self._call(LocalSlack.is_bot_unreachable):
            return ""
        return "Slack can no longer reach the bot, although its command is still running."

    def why_undeliverable(self, prompt: Prompt) -> str:
        manifest = self._settings.manifest
        if manifest is None or prompt.kind in ("command", "control", "no_answer_due"):
            return ""
        if prompt.channel.startswith("D"):
            events, what = ["message.im"], "a direct message"
        elif prompt.kind == "mention":
            events, what = ["app_mention", "message.channels"], "a mention"
        else:
            events, what = ["message.channels"], "a message with no mention"
        if any(self._call(LocalSlack.subscribes_to, event) for event in events):
            return ""
        return (
            f"The bot never hears {what}: {manifest.name} does not subscribe to {' or '.join(events)}. Subscribe to "
            "that, or ask in a way that the bot hears: by a mention, in a direct message or in an assistant thread."
        )

    def unattributed_refusals(self) -> Sequence[RefusedCall]:
        return self._call(LocalSlack.unattributed_refusals)

    def read(self, wait: float) -> JournalUpdate:
        page = self._call(LocalSlack.read, self._key, self._since, wait)
        self._since = page.next
        return JournalUpdate(page.entries, bool(page.calls_in_flight), bool(page.deliveries_in_flight))

    def close(self, *, report_late_writes: bool) -> Sequence[JournalEntry]:
        return self._call(LocalSlack.close_space, self._key, report_late_writes=report_late_writes, since=self._since)

    def _wait_for_greeting(self) -> None:
        """Lets the bot greet in a new assistant thread: a greeting after the question would pass for its answer."""
        since = self._since

        def is_quiet() -> bool:
            nonlocal since
            page = self._call(LocalSlack.read, self._key, since, self._settings.settle_time)
            since = page.next
            return not page.entries and not page.deliveries_in_flight

        eventually(is_quiet, timeout=self._settings.quiet_time)
