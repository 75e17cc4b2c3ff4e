"""What Slack steps call: acts towards the bot as a person, and returns its replies as frozen timelines."""

import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import chain
from typing import Literal

from onlooker_drivers.core.errors import ProductFault, SetupError
from onlooker_drivers.core.scenario_context import Driver, ScenarioContext
from onlooker_drivers.reply.timeline import Frame, SamplingGap
from onlooker_drivers.scripted_model.answer_plan import AnswerPlan
from onlooker_drivers.scripted_model.arrangements import Question
from onlooker_drivers.scripted_model.driver import ModelDriver
from onlooker_drivers.scripted_model.script import Hold
from onlooker_drivers.slack.capabilities import without_hint
from onlooker_drivers.slack.conversation import arrangements, closing_checks, controls, explanations, sampling
from onlooker_drivers.slack.conversation.evidence import attach_replies
from onlooker_drivers.slack.conversation.exchange import Exchange, ExchangeStart
from onlooker_drivers.slack.conversation.sorting import Conversation
from onlooker_drivers.slack.conversation.waiting import ReplyWaiter
from onlooker_drivers.slack.local.workspace import LocalWorkspace
from onlooker_drivers.slack.model.actions import PostMessage, PressStop, RunCommand, SlackAction, SubmitModal
from onlooker_drivers.slack.model.faults import Fault, Redelivery
from onlooker_drivers.slack.model.journal import Activity, ViewVersion
from onlooker_drivers.slack.model.timeline import SlackReply
from onlooker_drivers.slack.render.reply_evidence import start_screenshot_browser
from onlooker_drivers.slack.settings import SlackSettings
from onlooker_drivers.slack.workspace import Workspace, refuse_channel_pings


class SlackDriver(Driver):
    """One scenario's conversation with the bot. Each action starts an exchange: a prompt and the reply to it."""

    def __init__(self, settings: SlackSettings, scenario: ScenarioContext, model: ModelDriver) -> None:
        self.settings = settings
        self._scenario = scenario
        start_screenshot_browser(scenario)
        self._model = model
        model_url = model.shared_url("slack") if settings.command else None
        self.workspace = _open_workspace(settings, scenario, model_url)
        self._bot_host = self.workspace.bot_host
        self._closed = self._evidence_attached = False
        scenario.cleanups.callback(self._clean_up)
        self._conversation = Conversation(self.workspace.bot_user)
        self._exchanges = self._conversation.exchanges
        self._waiter = ReplyWaiter(self.workspace, self._conversation, settings, model)
        self.broken_frame: Frame | None = None
        """The version that a failed check blamed. The failure's screenshot shows it."""
        self._held: list[Exchange] = []
        """The exchanges whose answer the model has paused halfway."""
        self._arranged = arrangements.Arrangements(self._exchanges)
        self._frozen: dict[Exchange, tuple[object, SlackReply]] = {}
        self._names: Mapping[str, str] = {}
        scenario.evidence.note("Slack", self.workspace.description)
        scenario.evidence.note("Model", "scripted" if model_url else "the bot's own")

    @property
    def plan(self) -> AnswerPlan:
        """What the scripted model does for the next prompt."""
        return self._model.plan

    @plan.setter
    def plan(self, plan: AnswerPlan) -> None:
        self._model.plan = plan

    def set_reply_timeout(self, seconds: float) -> None:
        self._waiter.timeout = seconds

    def inject(self, fault: Fault) -> None:
        """Switches a fault on. If it never fires, the scenario does not pass."""
        self._wait_for_previous_reply()
        self.workspace.inject(fault)
        self._arranged.faults[fault] = len(self._exchanges) - len(self._held)
        self._waiter.expects_redelivery |= isinstance(fault, Redelivery)

    def ask(
        self,
        text: str,
        kind: Literal["mention", "message", "dm", "assistant"] = "mention",
        person: str | None = None,
        *,
        default_answer: str | None = None,
    ) -> None:
        """Posts a message that starts a conversation. Only the scenario's own person waits for the previous reply.

        The scripted model gives `default_answer` unless the plan has one. A bot need not ask for it.
        """
        if person is None:
            self._wait_for_previous_reply()
        user = self.workspace.person(person) if person else ""
        self._send_prompt(PostMessage(text, mention=kind == "mention", kind=kind, user=user), default_answer)
        self._latest().wait.wants_answer = kind != "message"

    def run_command(self, command: str, text: str) -> None:
        self._wait_for_previous_reply()
        self._send_prompt(RunCommand(command, text))

    def follow_up(self, text: str) -> None:
        self._wait_for(self._latest())
        self._send_follow_up(text)

    def ask_and_hold(self, text: str) -> None:
        """Returns once some of the answer shows. The model sends its first half, and holds back the rest."""
        self.plan.halfway.append(Hold())
        self.ask(text)
        exchange = self._latest()
        self._held.append(exchange)
        if not self._waiter.until(exchange, lambda: exchange.is_midway):
            raise ProductFault(explanations.never_midway(self._freeze(exchange), self._waiter.timeout))

    def interrupt(self, text: str) -> None:
        self._cut_short(lambda _: self._send_follow_up(text))

    def press_stop(self) -> None:
        self._cut_short(lambda held: self.workspace.perform(PressStop().about(held.prompt)))

    def restart_bot(self, *, kill: bool) -> None:
        assert self._bot_host, "the step needs a bot that Onlooker started"
        self._wait_for_previous_reply()
        self._waiter.raise_any_crash()
        self._require_midway()
        self.workspace.note("the bot is killed" if kill else "the bot is stopped")
        self._waiter.start_number = self._bot_host.restart(kill=kill)
        self.workspace.note("the bot is back")
        for exchange in self._held:
            exchange.wait.cut_short = True
            exchange.note_activity(time.time())

    def click(self, label: str) -> None:
        self._wait_for(self._latest())
        self._respond(controls.find_button(self._conversation.bot_messages(), label))

    def choose(self, option: str) -> None:
        self._wait_for(self._latest())
        self._respond(controls.find_option(self._conversation.bot_messages(), option))

    def submit_form(self, values: Mapping[str, str]) -> None:
        exchange = self._latest()
        opened_by = self._wait_for(exchange).prompt
        # A form that is still loading has nothing to submit.
        self._waiter.until(
            exchange, lambda: all(form.submit or form.closed for form in exchange.entries_of(ViewVersion)[-1:])
        )
        self._respond(SubmitModal(values).about(opened_by))

    def act_on_question(self, action: SlackAction) -> None:
        """Waits for the reply, then performs the action on the latest question or in its thread."""
        self._wait_for(self._latest())
        asked = next(
            each.prompt for each in reversed(self._exchanges) if each.prompt.kind not in ("no_answer_due", "control")
        )
        if asked.ts is None:
            raise SetupError("A slash command leaves no message to edit or reply to. Ask the bot in another way.")
        self._perform(action.about(asked))

    def finished_reply(self) -> SlackReply:
        """The reply to the latest prompt, once it is finished."""
        self._latest().wait.wants_answer = True
        return self._reply_to_judge(self._latest())

    def earlier_reply(self) -> SlackReply:
        """The reply to the prompt before the latest, once both are finished."""
        self._wait_for(self._latest())
        if len(self._exchanges) < 2:
            raise SetupError("There is no earlier reply: the bot has been asked only once in this scenario.")
        return self._reply_to_judge(self._exchanges[-2])

    def unfinished_reply(self) -> SlackReply:
        """The latest reply that the scenario cut short, or else the latest of all."""
        self._wait_for(self._latest())
        cut_short = (each for each in reversed(self._exchanges) if each.wait.cut_short)
        exchange = next(cut_short, self._latest())
        reply = self._reply_to_judge(exchange)
        if not reply.cut_short:
            for missed in self._model.find_unplayed_parts(exchange.start.question):
                raise ProductFault(missed)
        return reply

    def all_replies(self) -> list[SlackReply]:
        """Each reply that was due or came anyway. One that timed out is among them, with its obstacles."""
        self._model.refuse_unused_plan()
        if not any(each.wait.wants_answer for each in self._exchanges) and not self._latest().judged:
            self._latest().wait.wants_answer = True
        self._release_held_answers()
        for exchange in reversed(self._exchanges):
            self._waiter.until_finished(exchange)
        due = [exchange for exchange in self._exchanges if exchange.wait.wants_answer or exchange.log.shown()]
        return [self._reply_to_judge(exchange, allow_timeout=True) for exchange in due]

    def reply_within_quiet_time(self) -> SlackReply:
        """What the bot wrote within `quiet_time` of the latest prompt. It has no frames if the bot stayed silent."""
        exchange = self._latest()
        exchange.wait.wants_answer = False
        reply = self._reply_to_judge(exchange)
        if not reply.frames and (reason := self.workspace.why_unreachable()):
            raise ProductFault(f"{reason} So its silence proves nothing.")
        if not reply.frames and reply.sampled and (reason := sampling.why_silence_is_unproven(reply)):
            raise SetupError(reason)
        return reply

    def require_every_version(self, *replies: SlackReply, timing: bool = False) -> None:
        """Raises SetupError if a gap in sampling may hide a version of these replies or, with `timing`, its time."""
        for reply in replies:
            if reason := sampling.describe_gap(reply, timing=timing):
                # Scenarios share one budget of reads, so alone there may be no gap.
                self.needs_confirming_alone = True
                raise SetupError(reason)

    def hint(self, lack: str) -> str:
        if lack == "interruptions" and any(each.kind == "stopped" for each in self.unfinished_reply().actions):
            lack = "stop-button"
        return without_hint(lack)

    def after_step(self, step: str, failed: bool) -> None:
        if failed:
            self._attach_evidence(failed=True)

    def finish(self, failed: bool) -> None:
        try:
            if not failed:
                self._close_and_check()
        except (ProductFault, SetupError):
            failed = True
            raise
        finally:
            self.needs_confirming_alone |= any(closing_checks.is_ack_in_doubt(each, failed) for each in self._exchanges)
            self._attach_evidence(failed=failed)

    def _latest(self) -> Exchange:
        if not self._exchanges:
            raise SetupError('The bot has not been asked anything yet. Start with `When I ask the bot "…"`.')
        return self._exchanges[-1]

    def _perform(self, action: SlackAction, question: Question | None = None) -> None:
        """Performs the action, and starts the exchange that collects the bot's reply to it."""
        self._waiter.read_journal()
        begun_at = time.time()
        start = ExchangeStart(self.workspace.perform(action), question or Question(""), begun_at)
        self._conversation.begin(Exchange(start, self.settings.placeholders))
        self._names = self.workspace.names()

    def _send_prompt(self, action: PostMessage | RunCommand, default_answer: str | None = None) -> None:
        """Gives the scripted model the planned answer to the action's text, then performs the action."""
        question = self._model.ask(
            action.text,
            default_answer=default_answer,
            wait_for_reply=self.finished_reply,
            timeout=self.settings.reply_timeout,
        )
        if self._scenario.run.live and question.script:
            refuse_channel_pings(question.script.text)
        self._perform(replace(action, text=question.text), question)
        if question.must_be_played:
            self._arranged.scripted.append(self._latest())
            self._latest().wait.wants_model_call = True

    def _respond(self, action: SlackAction) -> None:
        """Uses a control or a form of the latest reply. The model goes on with that reply's script."""
        self._perform(action, self._latest().start.question)

    def _send_follow_up(self, text: str) -> None:
        """Writes where the bot answered. In a channel that is always a thread."""
        earlier, shown = self._latest().prompt, self._latest().log.shown()
        thread_ts = shown[-1].version.thread_ts if shown else earlier.root
        if thread_ts is None and not earlier.channel.startswith("D"):
            thread_ts = earlier.root or (shown[0].version.ts if shown else None)
        self._send_prompt(PostMessage(text, user=earlier.user, channel=earlier.channel, thread_ts=thread_ts))

    def _cut_short(self, interrupt: Callable[[Exchange], object]) -> None:
        if not self._held or not self._bot_host:
            raise SetupError("No reply is under way. Start with `Given the bot is in the middle of a long reply`.")
        self._require_midway()
        exchange = self._held[-1]
        exchange.wait.cut_short = True
        interrupt(exchange)
        # A bot that ignores the interruption gets the rest of the answer, and shows it.
        self._model.wait_until_idle(exchange.start.question, self.settings.quiet_time)
        exchange.note_activity(time.time())
        self._release_held_answers()

    def _require_midway(self) -> None:
        """An interruption proves nothing about a reply that the bot has given up since it was held."""
        if self._held and self._bot_host:
            record = self._model.record(self._held[-1].start.question)
            if not any(call.held for call in record.calls):
                raise ProductFault("The bot was no longer in the middle of its reply: it had hung up on the model.")

    def _release_held_answers(self) -> None:
        while self._held and self._bot_host:
            self._model.release(self._held.pop().start.question)

    def _wait_for_previous_reply(self) -> None:
        if self._exchanges and not self._held:
            self._wait_for(self._latest())

    def _wait_for(self, exchange: Exchange, *, allow_timeout: bool = False) -> SlackReply:
        """The exchange's reply, once it is finished."""
        self._release_held_answers()
        self._waiter.until_finished(exchange)
        if lacking := next(arrangements.find_lacking_tools(self._exchanges), None):
            raise ProductFault(lacking)
        reply = self._freeze(exchange)
        if reply.obstacles and not allow_timeout:
            raise ProductFault(explanations.timed_out(reply, self._waiter.timeout))
        return reply

    def _reply_to_judge(self, exchange: Exchange, *, allow_timeout: bool = False) -> SlackReply:
        """Like `_wait_for`, for a Then step: whatever the bot adds to this reply afterwards is a late write."""
        self._model.refuse_unused_plan()
        reply = self._wait_for(exchange, allow_timeout=allow_timeout)
        exchange.mark_judged()
        return reply

    def _freeze(self, exchange: Exchange) -> SlackReply:
        """The reply as it stands. It is built again only if the journal has grown or the wait has gone on."""
        journal = self._conversation.journal
        state = (len(journal), exchange.wait.watched_until)
        if exchange not in self._frozen or self._frozen[exchange][0] != state:
            reply = replace(
                exchange.freeze(),
                actions=tuple(
                    each for each in journal if isinstance(each, Activity) and each.at >= exchange.start.begun_at
                ),
                gaps=tuple(
                    each for each in journal if isinstance(each, SamplingGap) and each.until >= exchange.prompt.at
                ),
                sampled=self.workspace.sampled,
                journal=tuple(journal),
                names=self._names,
                bot_user=self.workspace.bot_user,
            )
            self._frozen[exchange] = state, replace(reply, hints=tuple(explanations.hints(reply, self.workspace)))
        return self._frozen[exchange][1]

    def _close_and_check(self) -> None:
        """Closes the workspace, and raises for a crash, a late write or something arranged that never happened."""
        self._waiter.raise_any_crash()
        self._model.refuse_unused_plan()
        for exchange in self._arranged.concerned():
            if exchange.wait.settled_frames is None:
                self._wait_for(exchange, allow_timeout=True)
        unfired = self.workspace.unfired_faults()
        self._closed = True
        any_judged = any(each.judged for each in self._exchanges)
        all_finished = all(each.wait.settled_frames is not None for each in self._exchanges)
        self._conversation.add_entries(self.workspace.close(report_late_writes=any_judged and all_finished))
        if any_judged and all_finished:
            self.watch_until = max(each.wait.active_at for each in self._exchanges) + self.settings.quiet_time
        if late := next(closing_checks.find_late_writes(self._exchanges), None):
            message, self.broken_frame = late
            self.late_fault_delay = time.time() - min(each.judged.at for each in self._exchanges if each.judged)
            raise ProductFault(message)
        replies = [self._freeze(each) for each in self._exchanges]
        for exchange in self._arranged.scripted:
            # Where the scenario says that the bot stays silent, the model need not be asked.
            exchange.start.question.must_be_played = exchange.wait.wants_answer or not exchange.judged
        for missed in chain(self._arranged.find_unmet(unfired, replies), self._model.find_unmet()):
            raise ProductFault(missed)

    def _attach_evidence(self, *, failed: bool) -> None:
        if not self._evidence_attached:
            self._evidence_attached = True
            replies = [self._freeze(each) for each in self._exchanges]
            attach_replies(self._scenario, self.workspace, replies, failed, self.broken_frame, self.settings.ignore)

    def _clean_up(self) -> None:
        if not self._closed:
            self.workspace.close(report_late_writes=False)
        if self._bot_host:
            self._bot_host.note_end(self._scenario.key)


def _open_workspace(settings: SlackSettings, scenario: ScenarioContext, model_url: str | None) -> Workspace:
    if not scenario.run.live:
        return LocalWorkspace(settings, scenario, model_url)
    from onlooker_drivers.slack.live.workspace import LiveWorkspace

    return LiveWorkspace(settings, scenario, model_url)
