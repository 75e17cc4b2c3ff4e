"""Talks to the bot as a person would, and returns its replies as frozen timelines."""

import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Literal

from onlooker_drivers.core.errors import ProductFault, SetupError, Unavailable
from onlooker_drivers.core.scenario_context import Driver, ScenarioContext
from onlooker_drivers.reply.timeline import Frame, Role, SamplingGap
from onlooker_drivers.scripted_model.answer_plan import AnswerPlan
from onlooker_drivers.scripted_model.model import ScriptedModel
from onlooker_drivers.scripted_model.script import Hold, Script
from onlooker_drivers.slack.conversation import closing_checks, explanations
from onlooker_drivers.slack.conversation.evidence import attach_replies
from onlooker_drivers.slack.conversation.exchange import Exchange, ExchangeStart
from onlooker_drivers.slack.conversation.waiting import ReplyWaiter
from onlooker_drivers.slack.local.workspace import LocalWorkspace
from onlooker_drivers.slack.model.faults import Fault, Redelivery
from onlooker_drivers.slack.model.journal import Activity
from onlooker_drivers.slack.model.timeline import Prompt, SlackReply
from onlooker_drivers.slack.render.reply_evidence import start_screenshot_browser
from onlooker_drivers.slack.settings import SlackSettings
from onlooker_drivers.slack.workspace import PINGS_EVERYBODY, Workspace


class SlackDriver(Driver):
    def __init__(self, settings: SlackSettings, scenario: ScenarioContext) -> None:
        self.settings = settings
        self._scenario = scenario
        start_screenshot_browser(scenario)
        self.workspace = _open_workspace(settings, scenario)
        scenario.cleanups.callback(self._leave)
        self._bot_host = self.workspace.bot_host
        self._scripts_model = self._bot_host is not None and settings.model == "scripted"
        self._closed = self._evidence_attached = False
        self._waiter = ReplyWaiter(self.workspace, settings)
        self._exchanges = self._waiter.conversation.exchanges
        self.plan = AnswerPlan()
        """What the model does for the next prompt."""
        self._held: list[Exchange] = []
        self._judged: dict[Exchange, int] = {}
        self._frozen: dict[Exchange, tuple[object, SlackReply]] = {}
        self._broken_frame: Frame | None = None
        self._names: Mapping[str, str] = {}
        scenario.evidence.note("Slack", self.workspace.description)
        scenario.evidence.note("Model", "scripted" if self._scripts_model else "the bot's own")

    def allow(self, seconds: float) -> None:
        self._waiter.timeout = seconds

    def inject(self, fault: Fault) -> None:
        """It has to strike, or the scenario has proved nothing."""
        self._let_the_bot_finish()
        self.workspace.inject(fault)
        self._waiter.expects_redelivery |= isinstance(fault, Redelivery)

    def ask(
        self, text: str, kind: Literal["mention", "message", "dm", "assistant"] = "mention", person: str | None = None
    ) -> None:
        """Starts a conversation. I wait for my last answer first; other people do not."""
        if person is None:
            self._let_the_bot_finish()
        self._prompt(text, lambda words: self.workspace.post(words, kind, person))
        self._latest().wait.wants_answer = kind != "message"

    def command(self, command: str, text: str) -> None:
        self._let_the_bot_finish()
        self._prompt(text, lambda words: self.workspace.command(command, words))

    def follow_up(self, text: str) -> None:
        self._finished(self._latest())
        self._write_again(text)

    def ask_and_hold(self, text: str) -> None:
        """Returns once half of the answer is out and some of it shows. The model holds back the rest meanwhile."""
        self.plan.halfway.append(Hold())
        self.ask(text)
        exchange = self._latest()
        self._held.append(exchange)

        def is_midway() -> bool:
            held = any(call.held for call in exchange.model.calls)
            return held and any(frame.role is Role.ANSWER for frame in exchange.log.shown())

        if not self._waiter.until(exchange, is_midway):
            raise ProductFault(explanations.never_midway(self._freeze(exchange), self._waiter.timeout))

    def interrupt(self, text: str) -> None:
        self._cut_short(lambda _: self._write_again(text))

    def press_stop(self) -> None:
        self._cut_short(self.workspace.press_stop)

    def restart_bot(self, *, kill: bool) -> None:
        assert self._bot_host, "the step needs a bot that Onlooker started"
        self._let_the_bot_finish()
        self._waiter.raise_any_crash()
        self.workspace.note("the bot is killed" if kill else "the bot is stopped")
        self._waiter.start_number = self._bot_host.restart(kill=kill)
        self.workspace.note("the bot is back")
        for exchange in self._held:
            exchange.wait.cut_short = True
            exchange.note_activity(time.time())

    def click(self, label: str) -> None:
        self._finished(self._latest())
        message, shown = self._waiter.conversation.control(label, "button")
        self._continue(lambda: self.workspace.click(shown, message))

    def choose(self, option: str) -> None:
        self._finished(self._latest())
        message, shown = self._waiter.conversation.control(option, "option")
        self._continue(lambda: self.workspace.choose(shown, message))

    def submit_form(self, values: Mapping[str, str]) -> None:
        opened_by = self._finished(self._latest()).prompt
        self._continue(lambda: self.workspace.submit_form(values, opened_by))

    def disturb(self, act: Callable[[Prompt], Prompt]) -> None:
        """Does something, to the latest question or in its thread, that calls for no answer."""
        self._finished(self._latest())
        asked = next(each.prompt for each in reversed(self._exchanges) if each.prompt.kind not in ("noise", "control"))
        if asked.ts is None:
            raise SetupError("A slash command leaves no message to edit or reply to. Ask the bot in another way.")
        self._begin(lambda: act(asked))

    def finished_reply(self) -> SlackReply:
        """The reply to the latest prompt, once it is finished."""
        self._latest().wait.wants_answer = True
        return self._judge(self._latest())

    def earlier_reply(self) -> SlackReply:
        """The reply to the prompt before the latest, once both are finished."""
        self._finished(self._latest())
        if len(self._exchanges) < 2:
            raise SetupError("There is no earlier reply: the bot has been asked only once in this scenario.")
        return self._judge(self._exchanges[-2])

    def unfinished_reply(self) -> SlackReply:
        """The latest reply that the scenario cut short, or else the latest of all."""
        self._finished(self._latest())
        return self._judge(next((each for each in reversed(self._exchanges) if each.wait.cut_short), self._latest()))

    def all_replies(self) -> list[SlackReply]:
        """Each reply that was due or came anyway. One that ran out of time is among them, with its obstacles."""
        self._refuse_an_unused_plan()
        if not any(each.wait.wants_answer for each in self._exchanges) and self._latest() not in self._judged:
            self._latest().wait.wants_answer = True
        self._release()
        for exchange in reversed(self._exchanges):
            self._waiter.until_finished(exchange)
        due = [exchange for exchange in self._exchanges if exchange.wait.wants_answer or exchange.log.shown()]
        return [self._judge(exchange, or_unfinished=True) for exchange in due]

    def silence(self) -> SlackReply:
        """What the bot wrote within the quiet time of the latest prompt, if anything."""
        exchange = self._latest()
        exchange.wait.wants_answer = False
        if self._bot_host is None and not any(each.log.frames for each in self._exchanges):
            raise ProductFault("Nothing shows that the bot is listening, so silence proves nothing. Ask it first.")
        reply = self._judge(exchange)
        if not reply.frames and (reason := self.workspace.why_unreachable()):
            raise ProductFault(f"{reason} So its silence proves nothing.")
        return reply

    def set_broken_frame(self, frame: Frame | None) -> None:
        """The version that the failure's screenshot shows."""
        self._broken_frame = frame

    def after_step(self, step: str, failed: bool) -> None:
        if failed:
            self._attach_evidence(failed=True)

    def finish(self, failed: bool) -> None:
        try:
            if not failed:
                self._close_and_look_back()
        except ProductFault:
            failed = True
            raise
        finally:
            self._attach_evidence(failed=failed)

    def _latest(self) -> Exchange:
        if not self._exchanges:
            raise SetupError('The bot has not been asked anything yet. Start with `When I ask the bot "…"`.')
        return self._exchanges[-1]

    def _let_the_bot_finish(self) -> None:
        if self._exchanges and not self._held:
            self._finished(self._latest())

    def _prompt(self, text: str, send: Callable[[str], Prompt]) -> None:
        script = self.plan.script() if self._scripts_model else None
        self.plan = AnswerPlan()
        if self._scenario.run.live and script and PINGS_EVERYBODY.search(script.text):
            raise Unavailable("it could ping a whole channel, and this run is live")
        cue = None
        if self._bot_host and self._scripts_model and text.strip():
            cue = text = self._bot_host.reserve_prompt(self._scenario.key, text, script)
        self._begin(lambda: send(text), cue, script)

    def _begin(self, act: Callable[[], Prompt], cue: str | None = None, script: Script | None = None) -> None:
        self._waiter.catch_up()
        begun_at = time.time()
        self._waiter.conversation.begin(
            Exchange(ExchangeStart(act(), cue, script, begun_at), self.settings.placeholders)
        )
        self._names = self.workspace.names()

    def _continue(self, act: Callable[[], Prompt]) -> None:
        """The model's script for the question goes on once a person has responded."""
        self._begin(act, self._latest().start.cue, self._latest().start.script)

    def _write_again(self, text: str) -> None:
        earlier = self._latest()
        shown = earlier.log.shown()
        thread_ts = shown[-1].version.thread_ts if shown else earlier.prompt.root
        if thread_ts is None and not earlier.prompt.channel.startswith("D"):
            thread_ts = earlier.prompt.root or (shown[0].version.ts if shown else None)
        self._prompt(text, lambda words: self.workspace.follow_up(words, earlier.prompt, thread_ts))

    def _cut_short(self, act: Callable[[Prompt], None]) -> None:
        if not self._held or not self._bot_host:
            raise SetupError("No reply is under way. Start with `Given the bot is in the middle of a long reply`.")
        exchange = self._held[-1]
        exchange.wait.cut_short = True
        act(exchange.prompt)
        # A bot that takes no notice gets the rest of the answer, and shows it.
        self._bot_host.on_model(ScriptedModel.wait_until_idle, exchange.start.cue or "", self.settings.quiet_time)
        exchange.note_activity(time.time())
        self._release()

    def _release(self) -> None:
        while self._held and self._bot_host:
            self._bot_host.on_model(ScriptedModel.release, self._held.pop().start.cue or "")

    def _finished(self, exchange: Exchange, *, or_unfinished: bool = False) -> SlackReply:
        self._release()
        self._waiter.until_finished(exchange)
        if lacking := [tool for call in exchange.model.calls for tool in call.tools_lacking]:
            raise Unavailable(f'the bot offers the model no tool called "{lacking[0]}"')
        reply = self._freeze(exchange)
        if reply.obstacles and not or_unfinished:
            raise ProductFault(explanations.out_of_time(reply, self._waiter.timeout))
        return reply

    def _judge(self, exchange: Exchange, *, or_unfinished: bool = False) -> SlackReply:
        self._refuse_an_unused_plan()
        reply = self._finished(exchange, or_unfinished=or_unfinished)
        self._judged.setdefault(exchange, len(reply.frames))
        return reply

    def _refuse_an_unused_plan(self) -> None:
        if self.plan != AnswerPlan():
            raise SetupError("A step about the model came after the last question, so it did nothing. Move it up.")

    def _freeze(self, exchange: Exchange) -> SlackReply:
        journal = self._waiter.conversation.journal
        state = (len(journal), exchange.wait.watched_until)
        if exchange not in self._frozen or self._frozen[exchange][0] != state:
            since = [entry for entry in journal if isinstance(entry, Activity | SamplingGap)]
            reply = replace(
                exchange.freeze(),
                actions=tuple(
                    each for each in since if isinstance(each, Activity) and each.at >= exchange.start.begun_at
                ),
                gaps=tuple(
                    each for each in since if isinstance(each, SamplingGap) and each.until >= exchange.prompt.at
                ),
                sampled=self.workspace.sampled,
                journal=tuple(journal),
                names=self._names,
                bot_user=self.workspace.bot_user,
            )
            self._frozen[exchange] = state, replace(reply, hints=tuple(explanations.hints(reply, self.workspace)))
        return self._frozen[exchange][1]

    def _close_and_look_back(self) -> None:
        """What no step could see: a crash, a write after the verdict, a fault that never struck."""
        self._waiter.raise_any_crash()
        unfired = self.workspace.unfired()
        self._closed = True
        watch = bool(self._judged) and all(each.wait.settled_frames is not None for each in self._exchanges)
        self._waiter.conversation.take(self.workspace.close(watch=watch))
        if late := closing_checks.late_write(self._judged, self._exchanges):
            self._broken_frame = late
            raise ProductFault(closing_checks.describe(late))
        if self._judged and (reason := closing_checks.nothing_proved(unfired, self._exchanges)):
            raise Unavailable(reason)

    def _attach_evidence(self, *, failed: bool) -> None:
        if not self._evidence_attached:
            self._evidence_attached = True
            attach_replies(
                self._scenario,
                self.workspace,
                [self._freeze(each) for each in self._exchanges],
                failed,
                self._broken_frame,
            )

    def _leave(self) -> None:
        if not self._closed:
            self.workspace.close(watch=False)
        if self._bot_host:
            self._bot_host.release_prompts(self._scenario.key)


def _open_workspace(settings: SlackSettings, scenario: ScenarioContext) -> Workspace:
    if not scenario.run.live:
        return LocalWorkspace(settings, scenario)
    from onlooker_drivers.slack.live.workspace import LiveWorkspace

    return LiveWorkspace(settings, scenario)
