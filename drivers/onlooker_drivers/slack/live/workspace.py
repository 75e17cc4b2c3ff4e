"""One scenario's place in a live workspace: the one channel, DM and person that all scenarios share."""

import threading
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Literal

from onlooker_drivers.core.errors import Unavailable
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
from onlooker_drivers.slack.markup.reader import read_version
from onlooker_drivers.slack.model.journal import Activity, ActivityKind, JournalEntry, MessageVersion
from onlooker_drivers.slack.model.timeline import Prompt
from onlooker_drivers.slack.settings import SlackSettings
from onlooker_drivers.slack.workspace import PINGS_EVERYBODY, ClientScreenshot, JournalUpdate, Workspace

_STYLE = "where the bot answers a mention"


class LiveWorkspace(Workspace):
    sampled = True

    def __init__(self, settings: SlackSettings, scenario: ScenarioContext) -> None:
        live = settings.live
        self._scenario = scenario
        self._link = scenario.shared.once(live_run_state, live, scenario.run)
        self._parties = self._link.parties()
        self.bot_user = self._parties.bot.user
        self._locks = SignInProfile.of(live, scenario.run).private_folder("turns")
        self._sender = PromptSender(live, scenario, self._link)
        self.bot_host = scenario.shared.once(live_bot_host, settings, scenario.run) if settings.command else None
        self._stop = threading.Event()
        api, patience = self._parties.bot.api, settings.reply_timeout
        self._poller = Poller(api, self._link, patience, self._stop)
        self._sampler = Sampler(
            Poller(api, self._link, patience, self._stop),
            self.bot_user,
            lambda: self.sample_interval or live.sample_interval,
            self._sender.look,
            self._stop,
        )
        self._turn: ChannelLock | None = None
        self._is_learning_style = False
        self._tab_of: dict[float, int] = {}
        self._gaps: list[SamplingGap] = []
        self._first_prompt_at: float | None = None
        scenario.cleanups.callback(self._leave)
        watching = "and watched in the page" if self._sender.has_browser else "with no page watched"
        self.description = (
            f"live: {self._parties.bot.team_name} (versions are sampled, by default every "
            f"{live.sample_interval * 1000:.0f} ms, {watching}; statuses and refused calls cannot be seen)"
        )

    def me(self) -> str:
        return self._sender.person()

    def names(self) -> Mapping[str, str]:
        return {self._sender.known_person() or "": "You", **self._sender.names}

    def post(
        self, text: str, kind: Literal["mention", "message", "dm", "assistant"], person: str | None = None
    ) -> Prompt:
        if person or kind == "assistant":
            lacking = "a second person" if person else "an assistant thread"
            raise Unavailable(f"{lacking} needs the local Slack, and this run is live")
        channel = self._sender.dm() if kind == "dm" else self._parties.channel
        return self._start(Prompt(0, kind, _harmless(text), "", channel))

    def follow_up(self, text: str, earlier: Prompt, thread_ts: str | None) -> Prompt:
        draft = Prompt(0, "message", _harmless(text), "", earlier.channel, thread_ts=thread_ts)
        if not thread_ts:
            return self._start(draft)
        tab = self._sender.tab_for(draft.channel, thread_ts)
        self._sender.show(tab, draft.channel, thread_ts)
        at, ts = self._sender.send(tab, draft.channel, thread_ts, text)
        return self._sent(replace(draft, at=at, ts=ts), "asked", tab)

    def command(self, command: str, text: str) -> Prompt:
        browser, channel = self._sender.browser("a slash command"), self._parties.channel
        typed = _harmless(f"{command} {text}".strip())
        tab = self._sender.new_tab(channel)
        assert tab
        self._be_alone_in(channel)
        at = browser.command(tab, typed, self._sender.names_in(typed))
        return self._sent(Prompt(at, "command", typed, "", channel), "commanded", tab)

    def click(self, label: str, message: MessageVersion) -> Prompt:
        browser = self._sender.browser("clicking a button")
        confirm = next(button.confirm for button in read_version(message).buttons if button.label == label)
        return self._use(
            label,
            "clicked",
            message,
            lambda tab: browser.use(tab, SlackTab.click, message.ts, message.thread_ts, label, confirm),
        )

    def choose(self, option: str, message: MessageVersion) -> Prompt:
        browser = self._sender.browser("choosing from a menu")
        menus = [each for each in read_version(message).selects if each.type not in ("radio_buttons", "checkboxes")]
        menu = next((at for at, each in enumerate(menus) if any(one.label == option for one in each.options)), 0)
        return self._use(
            option,
            "chose",
            message,
            lambda tab: browser.use(tab, SlackTab.choose, message.ts, message.thread_ts, option, menu),
        )

    def submit_form(self, values: Mapping[str, str], opened_by: Prompt) -> Prompt:
        browser, tab = self._sender.browser("filling in a form"), self._tab_of[opened_by.at]
        text = _harmless(", ".join(values.values()))
        at = browser.use(tab, SlackTab.submit, dict(values))
        return self._sent(replace(opened_by, at=at, text=text), "submitted", tab)

    def edit(self, prompt: Prompt, text: str) -> Prompt:
        assert prompt.ts
        edited = replace(prompt, at=time.time(), text=_harmless(text))
        self._sender.edit(prompt.channel, prompt.ts, self._with_mention(edited))
        return self._sent(replace(edited, kind="noise"), "edited", self._tab_of.get(prompt.at))

    def note(self, text: str) -> None:
        self._sampler.add(Activity(time.time(), "note", text))

    def read(self, wait: float) -> JournalUpdate:
        try:
            news = self._sampler.read(wait)
        finally:
            self._learn_style()
        self._gaps += [entry for entry in news.entries if isinstance(entry, SamplingGap)]
        return news

    def close(self, *, watch: bool) -> Sequence[JournalEntry]:
        try:
            if not watch:
                return ()
            self._sampler.wait_for_a_fresh_sample()
            newest = self._sampler.newest_replies()
            self._link.keep_an_eye_on([JudgedThread(self._scenario.key, *place, ts) for place, ts in newest.items()])
            return self.read(0).entries
        finally:
            self._leave()
            self._list_gaps()

    def screenshots_of_client(self, prompt: Prompt) -> Sequence[ClientScreenshot]:
        tab = self._tab_of.get(prompt.at)
        return self._sender.browser("a screenshot").screenshots_of_client(tab, prompt.at) if tab else ()

    def explain_silence(self, prompt: Prompt) -> str:
        if self._parties.user and prompt.kind in ("mention", "message", "dm"):
            return (
                f"The likely cause: the prompt was sent with {USER_TOKEN}, so it carries a bot_id, and many bots "
                f"ignore whatever has one. Let the bot accept posts of the user {prompt.user}, or unset {USER_TOKEN} "
                "and run `onlooker slack login` to send through the browser."
            )
        return ""

    def _start(self, draft: Prompt) -> Prompt:
        """Until the bot has been seen to answer in a thread, and always in the DM, scenarios go one at a time."""
        channel = draft.channel
        tab = self._sender.new_tab(channel)
        is_dm = channel != self._parties.channel
        if not (self._turn and self._turn.channel == channel):
            self._take_turn(channel, lambda: is_dm or self._link.recall(_STYLE) != "in a thread")
            self._is_learning_style = not is_dm
        assert self._turn
        with self._turn.posting() as note:
            at, ts = self._sender.send(tab, channel, None, self._with_mention(draft), note.read_text())
            note.write_text(ts)
            # Polls cover the moment that the page needs to open the thread.
            self._sampler.follow_top_level(
                channel, ts, shared=self._turn.has_other_holders, alone=self._turn.is_exclusive
            )
            self._sampler.follow(channel, ts, at)
            self._sender.show(tab, channel, ts)
        self._sender.person((channel, ts))
        return self._sent(replace(draft, at=at, ts=ts), "asked", tab)

    def _use(self, label: str, kind: ActivityKind, message: MessageVersion, act: Callable[[int], float]) -> Prompt:
        """What a control brings about may show at the top level, and a person has only one modal."""
        tab = self._sender.tab_for(message.channel, message.thread_ts)
        assert tab
        self._be_alone_in(message.channel)
        self._sender.show(tab, message.channel, message.thread_ts)
        return self._sent(
            Prompt(act(tab), "control", label, "", message.channel, message.ts, message.thread_ts), kind, tab
        )

    def _sent(self, draft: Prompt, kind: ActivityKind, tab: int | None) -> Prompt:
        prompt = replace(draft, user=self._sender.known_person() or "")
        self._first_prompt_at = self._first_prompt_at or prompt.at
        self._sampler.add(
            Activity(prompt.at, kind, prompt.text, prompt.user, prompt.channel, prompt.ts, prompt.thread_ts)
        )
        self._sampler.follow(prompt.channel, prompt.thread_ts if prompt.kind == "control" else prompt.root, prompt.at)
        if tab:
            self._tab_of[prompt.at] = tab
            self._sender.browser("a screenshot").schedule_screenshots(tab, prompt.at, sorted(self.screenshot_offsets))
        return prompt

    def _be_alone_in(self, channel: str) -> None:
        self._is_learning_style = False
        if not (self._turn and self._turn.channel == channel and self._turn.is_exclusive):
            self._take_turn(channel, lambda: True)
            self._sampler.follow_top_level(channel, self._poller.newest(channel), shared=False, alone=True)

    def _take_turn(self, channel: str, must_be_alone: Callable[[], bool]) -> None:
        """A scenario has one turn at a time, so that no two can wait for each other."""
        self._give_turn_back()
        self._turn = ChannelLock(self._locks, channel)
        self._turn.acquire(must_be_alone)

    def _give_turn_back(self) -> None:
        if self._turn:
            self._sampler.stop_following_top_level(self._turn.channel)
            self._turn.release()
            self._turn = None

    def _learn_style(self) -> None:
        if not (self._is_learning_style and self._turn):
            return
        channel = self._turn.channel
        if channel in self._sampler.answered_at_top_level:
            self._link.learn(_STYLE, "at the top level")
        elif channel in self._sampler.answered_in_a_thread and self._link.recall(_STYLE) != "at the top level":
            self._link.learn(_STYLE, "in a thread")
            if self._turn.is_exclusive:
                self._sampler.allow_other_scenarios(channel)
                self._turn.make_shared()

    def _list_gaps(self) -> None:
        if self._gaps and (start := self._first_prompt_at):
            lines = [f"{gap.at - start:.1f}s to {gap.until - start:.1f}s: {gap.reason}\n" for gap in self._gaps]
            self._scenario.evidence.attach("Gaps in the sampling", "".join(lines), Media.TEXT)

    def _leave(self) -> None:
        self._stop.set()
        self._give_turn_back()

    def _with_mention(self, prompt: Prompt) -> str:
        return f"<@{self.bot_user}> {prompt.text}" if prompt.kind == "mention" else prompt.text


def _harmless(text: str) -> str:
    if PINGS_EVERYBODY.search(text):
        raise Unavailable("it could ping a whole channel, and this run is live")
    return text
