"""The live workspace. All scenarios share its one channel, DM and person."""

import threading
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from onlooker_drivers.core.evidence import Media
from onlooker_drivers.core.scenario_context import ScenarioContext
from onlooker_drivers.reply.timeline import SamplingGap
from onlooker_drivers.slack.live.api import USER_TOKEN
from onlooker_drivers.slack.live.bot_host import live_bot_host
from onlooker_drivers.slack.live.channel_lock import ChannelLock
from onlooker_drivers.slack.live.polling import Poller
from onlooker_drivers.slack.live.profile import SignInProfile
from onlooker_drivers.slack.live.sampler import Sampler
from onlooker_drivers.slack.live.sender import PromptSender
from onlooker_drivers.slack.live.shared_state import JudgedThread, live_run_state
from onlooker_drivers.slack.live.tab import SlackTab
from onlooker_drivers.slack.model import actions
from onlooker_drivers.slack.model.journal import Activity, ActivityKind, JournalEntry
from onlooker_drivers.slack.model.timeline import Prompt
from onlooker_drivers.slack.settings import SlackSettings
from onlooker_drivers.slack.workspace import (
    ClientScreenshot,
    JournalUpdate,
    Workspace,
    needs_local_slack,
    refuse_channel_pings,
)


class LiveWorkspace(Workspace):
    sampled = True

    def __init__(self, settings: SlackSettings, scenario: ScenarioContext, model_url: str | None) -> None:
        live = settings.live
        self._scenario = scenario
        self._run_state = scenario.shared.once(live_run_state, live, scenario.run)
        self._accounts = self._run_state.accounts()
        self.bot_user = self._accounts.bot.user
        self._lock_folder = SignInProfile.of(live, scenario.run).private_folder("turns")
        self._sender = PromptSender(live, scenario, self._run_state)
        self.bot_host = (
            scenario.shared.once(live_bot_host, settings, scenario.run, model_url) if settings.command else None
        )
        self._stop = threading.Event()
        api, timeout = self._accounts.bot.api, settings.reply_timeout
        self._poller = Poller(api, self._run_state, timeout, self._stop)
        self._sampler = Sampler(
            Poller(api, self._run_state, timeout, self._stop),
            self.bot_user,
            lambda: self.sample_interval or live.sample_interval,
            self._sender.read_pages,
            self._stop,
        )
        self._lock: ChannelLock | None = None
        self._is_detecting_style = False
        self._tab_of: dict[float, int] = {}
        self._gaps: list[SamplingGap] = []
        self._first_prompt_at: float | None = None
        scenario.cleanups.callback(self._stop_sampling)
        watching = "and watched in the page" if self._sender.has_browser else "with no page watched"
        self.description = (
            f"live: {self._accounts.bot.team_name} (versions are sampled, by default every "
            f"{live.sample_interval * 1000:.0f} ms, {watching}; statuses and refused calls cannot be seen)"
        )

    def me(self) -> str:
        return self._sender.person()

    def names(self) -> Mapping[str, str]:
        return {self._sender.known_person() or "": "You", **self._sender.names}

    def perform(self, action: actions.SlackAction) -> Prompt:
        if action.kind == "assistant":
            raise needs_local_slack(actions.OpenAssistantThread.description)
        if not isinstance(action, actions.ControlAction):
            refuse_channel_pings(action.summary)
        sender, ts, thread_ts = self._sender, action.ts, action.thread_ts
        channel = action.channel or (sender.dm() if action.is_direct else self._accounts.channel)
        activity: ActivityKind
        match action:
            case actions.PostMessage() if thread_ts:
                activity, tab = "asked", sender.tab_for(channel, thread_ts)
                sender.open_thread(tab, channel, thread_ts)
                at, ts = sender.send(tab, channel, thread_ts, action.full_text(self.bot_user))
            case actions.PostMessage():
                activity, tab = "asked", sender.new_tab(channel)
                at, ts = self._post_at_top_level(tab, channel, action.full_text(self.bot_user))
            case actions.EditMessage() if ts:
                activity, tab, at = "edited", sender.tab_for(channel, thread_ts or ts), time.time()
                sender.edit(channel, ts, action.full_text(self.bot_user))
            case actions.RunCommand():
                browser = sender.browser(action.description)
                activity, tab = "commanded", sender.new_tab(channel)
                assert tab
                self._lock_exclusively(channel)
                at = browser.use(tab, SlackTab.run_command, action.summary, sender.names_in(action.summary))
            case actions.ClickButton() if ts:
                browser = sender.browser(action.description)
                activity, tab = "clicked", self._show_control(channel, thread_ts)
                at = browser.use(tab, SlackTab.click, ts, thread_ts, action.label, action.confirm)
            case actions.ChooseOption() if ts:
                browser = sender.browser(action.description)
                activity, tab = "chose", self._show_control(channel, thread_ts)
                at = browser.use(tab, SlackTab.choose, ts, thread_ts, action.label, action.menu_index)
            case actions.SubmitModal():
                browser = sender.browser(action.description)
                # The modal is open in the tab of the previous action.
                activity, tab = "submitted", next(reversed(self._tab_of.values()))
                at = browser.use(tab, SlackTab.submit, dict(action.values))
            case _:
                raise needs_local_slack(action.description)
        prompt = replace(action, user=sender.known_person() or "", channel=channel, ts=ts).as_prompt(at)
        self._track(prompt, activity, tab)
        return prompt

    def note(self, text: str) -> None:
        self._sampler.add(Activity(time.time(), "note", text))

    def read(self, wait: float) -> JournalUpdate:
        try:
            update = self._sampler.read(wait)
        finally:
            self._detect_reply_style()
        self._gaps += [entry for entry in update.entries if isinstance(entry, SamplingGap)]
        return update

    def close(self, *, report_late_writes: bool) -> Sequence[JournalEntry]:
        try:
            if not report_late_writes:
                return ()
            self._sampler.wait_for_a_fresh_sample()
            newest = self._sampler.newest_replies()
            key, now = self._scenario.key, time.time()
            self._run_state.add_judged([JudgedThread(key, *thread, ts, now) for thread, ts in newest.items()])
            return self.read(0).entries
        finally:
            self._stop_sampling()
            self._attach_gaps()

    def screenshots_of_client(self, prompt: Prompt) -> Sequence[ClientScreenshot]:
        tab = self._tab_of.get(prompt.at)
        return self._sender.browser("a screenshot").screenshots_of_client(tab, prompt.at) if tab else ()

    def explain_silence(self, prompt: Prompt) -> str:
        if self._accounts.user and prompt.kind in ("mention", "message", "dm"):
            return (
                f"The likely cause: the prompt was sent with {USER_TOKEN}, so it carries a bot_id, and many bots "
                f"ignore whatever has one. Let the bot accept posts of the user {prompt.user}, or unset {USER_TOKEN} "
                "and run `onlooker slack login` to send through the browser."
            )
        return ""

    def _post_at_top_level(self, tab: int | None, channel: str, text: str) -> tuple[float, str]:
        """Until the bot has been seen to answer in a thread, and always in the DM, scenarios go one at a time."""
        is_dm = channel != self._accounts.channel
        if not (self._lock and self._lock.channel == channel):
            self._acquire_lock(channel, lambda: is_dm or self._run_state.cached("reply_style") != "in a thread")
            self._is_detecting_style = not is_dm
        assert self._lock
        with self._lock.posting() as last_ts:
            at, ts = self._sender.send(tab, channel, None, text, last_ts.read_text())
            last_ts.write_text(ts)
            # Polls cover the moment that the page needs to open the thread.
            self._sampler.follow_top_level(
                channel, ts, shared=self._lock.has_other_holders, alone=self._lock.is_exclusive
            )
            self._sampler.follow(channel, ts, at)
            self._sender.open_thread(tab, channel, ts)
        self._sender.person((channel, ts))
        return at, ts

    def _show_control(self, channel: str, thread_ts: str | None) -> int:
        """Returns a tab that shows the thread, with the channel locked against other scenarios.

        The bot may respond to a control at the top level, and a person has only one modal at a time.
        """
        tab = self._sender.tab_for(channel, thread_ts)
        assert tab
        self._lock_exclusively(channel)
        self._sender.open_thread(tab, channel, thread_ts)
        return tab

    def _track(self, prompt: Prompt, kind: ActivityKind, tab: int | None) -> None:
        self._first_prompt_at = self._first_prompt_at or prompt.at
        self._sampler.add(
            Activity(prompt.at, kind, prompt.text, prompt.user, prompt.channel, prompt.ts, prompt.thread_ts)
        )
        self._sampler.follow(prompt.channel, prompt.thread_ts if prompt.kind == "control" else prompt.root, prompt.at)
        if tab:
            self._tab_of[prompt.at] = tab
            self._sender.browser("a screenshot").schedule_screenshots(tab, prompt.at, sorted(self.screenshot_offsets))

    def _lock_exclusively(self, channel: str) -> None:
        self._is_detecting_style = False
        if not (self._lock and self._lock.channel == channel and self._lock.is_exclusive):
            self._acquire_lock(channel, lambda: True)
            self._sampler.follow_top_level(channel, self._poller.newest(channel), shared=False, alone=True)

    def _acquire_lock(self, channel: str, must_be_exclusive: Callable[[], bool]) -> None:
        """A scenario holds one lock at a time, so that no two can wait for each other."""
        self._release_lock()
        self._lock = ChannelLock(self._lock_folder, channel)
        self._lock.acquire(must_be_exclusive)

    def _release_lock(self) -> None:
        if self._lock:
            self._sampler.stop_following_top_level(self._lock.channel)
            self._lock.release()
            self._lock = None

    def _detect_reply_style(self) -> None:
        if not (self._is_detecting_style and self._lock):
            return
        channel = self._lock.channel
        if channel in self._sampler.answered_at_top_level:
            self._run_state.cache("reply_style", "at the top level")
        elif (
            channel in self._sampler.answered_in_a_thread
            and self._run_state.cached("reply_style") != "at the top level"
        ):
            self._run_state.cache("reply_style", "in a thread")
            if self._lock.is_exclusive:
                self._sampler.allow_other_scenarios(channel)
                self._lock.make_shared()

    def _attach_gaps(self) -> None:
        if self._gaps and (start := self._first_prompt_at):
            lines = [f"{gap.at - start:.1f}s to {gap.until - start:.1f}s: {gap.reason}\n" for gap in self._gaps]
            self._scenario.evidence.attach("Gaps in the sampling", "".join(lines), Media.TEXT)

    def _stop_sampling(self) -> None:
        self._stop.set()
        self._release_lock()
