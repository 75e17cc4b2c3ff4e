"""Talks to the bot of a web app, a desktop app or an extension, and returns its replies as frozen timelines."""

import math
import time
from collections.abc import Callable
from dataclasses import replace

from onlooker_drivers.core.errors import ProductFault, SetupError
from onlooker_drivers.core.scenario_context import Driver, ScenarioContext
from onlooker_drivers.core.waiting import eventually
from onlooker_drivers.reply.document import NodeKind, find
from onlooker_drivers.reply.findings import ending, when
from onlooker_drivers.reply.settings import ReplySettings
from onlooker_drivers.reply.timeline import AnyReply, Frame, Obstacle
from onlooker_drivers.reply.words import letters
from onlooker_drivers.screen.chat.composer import Composer
from onlooker_drivers.screen.chat.evidence import attach_replies
from onlooker_drivers.screen.chat.exchange import ScreenExchange
from onlooker_drivers.screen.chat.finding import written_lines
from onlooker_drivers.screen.chat.frame_recorder import FrameRecorder
from onlooker_drivers.screen.chat.reader import Reader
from onlooker_drivers.screen.chat.timeline import ScreenReply
from onlooker_drivers.screen.driver import Screen
from onlooker_drivers.screen.locations import ScreenLocation, ScreenTarget
from onlooker_drivers.screen.snapshot import PageSnapshot
from onlooker_drivers.screen.timers import is_timer_due_script
from onlooker_drivers.scripted_model.driver import ModelDriver
from onlooker_drivers.scripted_model.script import Hold

_POLL_INTERVAL = 0.1
_LONGEST_FREEZE = 10
_LAST_LETTERS = 24
_PAUSE_IN_MARKUP = 0.25
"""A short bold phrase fits in one network write, so without a pause no frame would show it half written."""


class ChatDriver(Driver):
    def __init__(
        self,
        target: str,
        settings: ReplySettings,
        surfaces: ScreenTarget,
        scenario: ScenarioContext,
        model: ModelDriver,
        *,
        checks_the_screen: bool,
    ) -> None:
        """With `checks_the_screen`, a step may ask what showed anywhere meanwhile, which is costly to record."""
        self.settings = settings
        self.broken_frame: Frame | None = None
        """The version that a failed check blamed."""
        self._target = target
        self._surfaces = surfaces
        self._scenario = scenario
        self._model = model
        self._checks_the_screen = checks_the_screen
        self._screen = Screen(surfaces, scenario)
        self._pause = surfaces.waiter.pause
        self._timeout = settings.reply_timeout
        self._location: ScreenLocation | None = None
        self._recorder = FrameRecorder()
        self._exchanges: list[ScreenExchange] = []
        self._is_held = self._evidence_attached = False
        self._frozen: dict[ScreenExchange, tuple[object, ScreenReply]] = {}
        scenario.cleanups.callback(self._recorder.stop)

    def set_reply_timeout(self, seconds: float) -> None:
        self._timeout = seconds

    def use(self, location: ScreenLocation) -> None:
        """Says where the chat is, and opens that if it needs no more words."""
        if location != ScreenLocation() or not self._location:
            self._location = self._surfaces.open_chat(location)

    def ask(self, text: str, *, default_answer: str | None = None) -> None:
        """Types into the chat's field and sends. The scripted model gives `default_answer` unless the plan has one."""
        if not text.strip():
            raise SetupError("The question is empty, so there is nothing to type.")
        if self._exchanges:
            self._wait_for(self._latest())
            self._latest().is_closed = True
        self.use(ScreenLocation())
        question = self._model.ask(
            text,
            default_answer=default_answer,
            wait_for_reply=self._wait_for_latest,
            timeout=self._timeout,
            pause_in_markup=_PAUSE_IN_MARKUP,
        )
        self._composer.type(question.text)
        self._follow()
        self._recorder.catch_up()
        if not self._checks_the_screen:
            self._surfaces.monitor.recording.stop_watching()
        exchange = ScreenExchange(question, time.time(), self._recorder, self.settings.placeholders)
        self._exchanges.append(exchange)
        self._composer.send(question.text, lambda: self._model.record(question).calls)

    def follow_up(self, text: str) -> None:
        self._latest()
        self.ask(text)

    def ask_and_hold(self, text: str, *, before_any_word: bool = False) -> None:
        """Returns once half of the answer shows, or `before_any_word`. The model holds back the rest."""
        (self._model.plan.first if before_any_word else self._model.plan.halfway).append(Hold())
        self.ask(text)
        exchange, self._is_held = self._latest(), True

        def has_got_there() -> bool:
            self._read(exchange)
            return any(call.held for call in exchange.model.calls) if before_any_word else exchange.is_midway

        if not self._until(has_got_there):
            what = "it never asked the model" if before_any_word else "none of the model's words showed"
            raise ProductFault(f"The bot was never seen in the middle of its reply: {what} within {self._timeout:g} s.")

    def press_stop(self) -> None:
        exchange = self._under_way()
        exchange.wait.cut_short = True
        self._composer.press_stop()
        exchange.actions.append((time.time(), "pressed Stop"))
        # A bot that ignores the button gets the rest of the answer, and shows it.
        self._until(lambda: not self._model.record(exchange.question).in_flight, self.settings.quiet_time)
        exchange.note_activity(time.time())
        exchange.wait.wants_answer = exchange.has_answer
        self._release()

    @property
    def reader(self) -> Reader:
        """Acts as a person who reads the reply that is under way, once all that has been sent of it shows."""
        exchange = self._under_way()
        self._until(lambda: self._read(exchange) >= exchange.wait.active_at + self.settings.settle_time / 2)
        return Reader(exchange, self._recorder, self._composer, self._pause)

    def finished_reply(self) -> ScreenReply:
        """The reply to the latest question, once it is finished."""
        reply = self._reply_to_judge(self._latest())
        if self._latest().is_closed and not self._still_shows(reply):
            raise ProductFault(
                f"Since the last action the reply is no longer {self._where}. It had ended:\n{ending(reply.body)}"
            )
        return reply

    def earlier_reply(self) -> ScreenReply:
        """The reply to the question before the latest, once both are finished."""
        self._wait_for(self._latest())
        if len(self._exchanges) < 2:
            raise SetupError("There is no earlier reply: the bot has been asked only once in this scenario.")
        earlier = self._exchanges[-2]
        if earlier.has_answer and not self._still_shows(self._freeze(earlier)):
            earlier.add_deletion(time.time())
        return self._reply_to_judge(earlier)

    def unfinished_reply(self) -> ScreenReply:
        """The latest reply that the scenario cut short, or else the latest of all."""
        self._wait_for(self._latest())
        exchange = next((each for each in reversed(self._exchanges) if each.wait.cut_short), self._latest())
        reply = self._reply_to_judge(exchange)
        for missed in () if reply.cut_short else self._model.find_unplayed_parts(exchange.question):
            raise ProductFault(missed)
        return reply

    def all_replies(self) -> list[ScreenReply]:
        """One that timed out is among them, with its obstacles."""
        self._latest()
        return [self._reply_to_judge(each, allow_timeout=True) for each in self._exchanges if each.wait.wants_answer]

    def require_every_version(self, *replies: AnyReply, timing: bool = False) -> None:
        """Every painted frame is recorded, so none can be missing."""

    def hint(self, lack: str) -> str:
        return ""

    def before_step(self, is_check: bool) -> None:
        if self._exchanges and not is_check and (exchange := self._latest()).wait.settled_frames is not None:
            self._read(exchange)
            self._refuse_late_change(exchange)
            exchange.is_closed = True

    def after_step(self, step: str, failed: bool) -> None:
        if failed:
            self._attach_evidence(failed=True)

    def finish(self, failed: bool) -> None:
        try:
            if self._exchanges and not failed:
                self._pause(_POLL_INTERVAL)
                self._read(self._latest())
                self._refuse_late_change(self._latest())
        except ProductFault:
            failed = True
            raise
        finally:
            self._attach_evidence(failed=failed)

    @property
    def _where(self) -> ScreenLocation:
        return self._location or ScreenLocation()

    @property
    def _composer(self) -> Composer:
        return Composer(self._screen, self._where, self._pause)

    def _latest(self) -> ScreenExchange:
        if not self._exchanges:
            raise SetupError('The bot has not been asked anything yet. Start with `When I ask the bot "…"`.')
        return self._exchanges[-1]

    def _under_way(self) -> ScreenExchange:
        if not self._is_held:
            raise SetupError("No reply is under way. Start with `Given the bot is in the middle of a long reply`.")
        if not any(call.held for call in self._model.record(self._latest().question).calls):
            raise ProductFault("The bot was no longer in the middle of its reply: it had hung up on the model.")
        return self._latest()

    def _release(self) -> None:
        if self._is_held:
            self._is_held = False
            self._model.release(self._latest().question)

    def _follow(self) -> None:
        self._page = self._screen.page_at(self._where)
        self._recorder.follow(self._surfaces.monitor.windows.pages_in(self._page))

    def _read(self, exchange: ScreenExchange) -> float:
        """Takes in the new frames and the model's record, and returns up to when the screen is known."""
        documents = [each for each in self._recorder.documents.values() if each.is_top and each.page is self._page]
        as_of = max((each.as_of for each in documents), default=0)
        if not self._page.is_closed():
            self._recorder.follow([self._page])
        exchange.read_frames()
        if exchange.question.cue:
            exchange.set_model(self._model.record(exchange.question))
        return as_of

    def _until(self, condition: Callable[[], object], timeout: float | None = None) -> bool:
        timeout = timeout or self._latest().asked_at + self._timeout - time.time()
        return bool(eventually(condition, timeout=timeout, pause=lambda _: self._pause(_POLL_INTERVAL)))

    def _obstacles(self, exchange: ScreenExchange) -> list[Obstacle]:
        return [each for each in exchange.obstacles(self._target) if each.check not in self.settings.ignore]

    def _until_finished(self, exchange: ScreenExchange) -> None:
        """If time runs out, `exchange.wait.obstacles` says why the reply has not finished."""
        wait, settings = exchange.wait, self.settings
        self._read(exchange)
        is_at_rest = wait.settled_frames is not None and wait.active_at <= wait.watched_until
        if wait.obstacles or is_at_rest or (exchange.is_closed and wait.settled_frames is not None):
            return
        deadline, short_wait = exchange.asked_at + self._timeout, min(settings.settle_time, settings.quiet_time)

        no_timer_since = math.inf

        def is_over() -> bool:
            nonlocal no_timer_since
            wait.watched_until = max(wait.watched_until, self._read(exchange))
            quiet = wait.watched_until - wait.active_at
            if self._page.is_closed():
                wait.obstacles = [Obstacle(f"the chat's window has closed {self._where}".removesuffix(" on screen"))]
            elif wait.watched_until < deadline:
                if time.time() > deadline + _LONGEST_FREEZE:
                    wait.obstacles = [
                        Obstacle(f"the page is frozen, since {wait.watched_until - exchange.asked_at:.1f}s")
                    ]
            elif (obstacles := self._obstacles(exchange)) or wait.active_at > deadline + short_wait:
                wait.obstacles = obstacles or [Obstacle("the bot is still writing")]
            if wait.obstacles or quiet < short_wait / 2 or self._obstacles(exchange):
                no_timer_since = math.inf
                return bool(wait.obstacles)
            # What a timer has just done needs a moment to be reported.
            no_timer_since = math.inf if self._is_timer_due(exchange) else min(no_timer_since, time.time())
            is_settled = quiet >= short_wait and wait.watched_until >= no_timer_since + _POLL_INTERVAL
            return quiet >= settings.quiet_time or (is_settled and exchange.has_sign_of_end())

        if not self._until(is_over, self._timeout + settings.quiet_time + 2 * _LONGEST_FREEZE):
            wait.obstacles = [Obstacle("the page is frozen")]
        if not wait.obstacles and exchange.has_answer and not self._is_seen(exchange):
            wait.obstacles = [Obstacle("the answer is in the page, but a person could not see it")]
        if wait.settled_frames is None:
            wait.settled_frames = len(exchange.log.frames)

    def _is_seen(self, exchange: ScreenExchange) -> bool:
        """By the whole rule for "seen", which costs too much for every frame."""
        snapshot = self._screen.snapshot(replace(self._where, within=None))
        shown, lines = letters(snapshot.root.text), written_lines(exchange.log.frames[-1].reading.body)
        return bool(snapshot.problem) or any(letters(line)[:_LAST_LETTERS] in shown for line in lines if line.strip())

    def _still_shows(self, reply: ScreenReply) -> bool:
        """For a reply that is no longer watched. It may take a moment to come back, as after a reload."""
        lines = [letters(node.shown) for frame in reply.answers for node in find(frame.reading.nodes, NodeKind.LINE)]

        def has_all(snapshot: PageSnapshot) -> bool:
            shown = letters(snapshot.root.text)
            return all(line in shown for line in lines)

        return has_all(self._screen.snapshot_until(self._where, has_all))

    def _is_timer_due(self, exchange: ScreenExchange) -> bool:
        """Whether the page has set a timer that may yet change the reply within `quiet_time`."""
        due = is_timer_due_script(exchange.asked_at, exchange.wait.active_at + self.settings.quiet_time)
        return self._surfaces.monitor.holds_in_a_frame(due)

    def _wait_for_latest(self) -> ScreenReply:
        return self._reply_to_judge(self._latest())

    def _wait_for(self, exchange: ScreenExchange, *, allow_timeout: bool = False) -> ScreenReply:
        self._release()
        self._until_finished(exchange)
        reply = self._freeze(exchange)
        if reply.obstacles and not allow_timeout:
            reasons = "; ".join(obstacle.text for obstacle in reply.obstacles)
            raise ProductFault(
                "\n".join([f"The reply was not finished after {reply.seconds:.0f} s: {reasons}.", *reply.hints])
            )
        return reply

    def _reply_to_judge(self, exchange: ScreenExchange, *, allow_timeout: bool = False) -> ScreenReply:
        self._model.refuse_unused_plan()
        reply = self._wait_for(exchange, allow_timeout=allow_timeout)
        if exchange.judged_frames is None:
            exchange.judged_frames = len(reply.frames)
        return reply

    def _refuse_late_change(self, exchange: ScreenExchange) -> None:
        if exchange.judged_frames and not exchange.is_closed:
            judged, *later = self._freeze(exchange).frames[exchange.judged_frames - 1 :]
            if frame := next((each for each in later if each.reading.body != judged.reading.body), None):
                self.broken_frame = frame
                raise ProductFault(
                    f"The reply changed after it was judged, {when(frame)}:\n{ending(frame.reading.text)}"
                )

    def _freeze(self, exchange: ScreenExchange) -> ScreenReply:
        state = (len(exchange.log.frames), exchange.wait.watched_until, exchange.wait.settled_frames)
        if exchange not in self._frozen or self._frozen[exchange][0] != state:
            reply = exchange.freeze()
            is_unasked = exchange.question.script and not reply.model.calls
            hints = ("The bot never asked the scripted model with the question's words.",) if is_unasked else ()
            self._frozen[exchange] = state, replace(reply, hints=hints)
        return self._frozen[exchange][1]

    def _attach_evidence(self, *, failed: bool) -> None:
        if self._exchanges and not self._evidence_attached:
            self._evidence_attached = True
            self._latest().read_frames()
            replies = [self._freeze(each) for each in self._exchanges]
            attach_replies(self._scenario, replies, failed, self.broken_frame, self.settings.ignore)
