"""One scenario's use of the scripted model, on any target: `world(context).model`."""

import os
import time
from collections.abc import Callable, Iterator
from functools import cached_property
from math import inf

from onlooker_drivers.core.errors import ProductFault, SetupError
from onlooker_drivers.core.evidence import Media
from onlooker_drivers.core.scenario_context import Driver, ScenarioContext
from onlooker_drivers.core.waiting import eventually
from onlooker_drivers.scripted_model.access import ModelAccess
from onlooker_drivers.scripted_model.answer_plan import AnswerPlan
from onlooker_drivers.scripted_model.arrangements import Question, find_lacking_tool, find_unplayed_parts
from onlooker_drivers.scripted_model.host import ModelHost, model_host
from onlooker_drivers.scripted_model.providers import OLLAMA_PORT
from onlooker_drivers.scripted_model.record import ModelRecord
from onlooker_drivers.scripted_model.script import Script

_LONGEST_DOUBT = 3
"""Seconds for which a question's own words may follow a request that could have been anybody's."""
_NOT_SCRIPTED = "A step scripts the model, which this bot does not use. Give it `Need.SCRIPTED_MODEL`."
_PORT_TAKEN = (
    f"No request reached the scripted model, and another program has Ollama's port, {OLLAMA_PORT}, so the product may "
    "have asked that one. Stop it (Ollama, or another run) and run this again."
)


class ModelDriver(Driver):
    """Steps fill `plan`. A target's driver calls `ask`, which gives the plan to the model, and reads `record`."""

    def __init__(self, scenario: ScenarioContext) -> None:
        self._scenario = scenario
        self._plan = AnswerPlan()
        self._target = ""
        """The scenario's target that uses the scripted model, once there is one."""
        self._serves_any_action = False
        self._questions: list[Question] = []
        self._offered: Question | None = None
        """The plan, as given to the model before any question has taken it."""
        self._acted_at = inf
        """When the first action after the offer began."""
        self._checked_since_action = self._may_have_been_bypassed = False
        self._wait_for_reply: Callable[[], object] | None = None
        self._standing_checks: list[Callable[[], object]] = []

    @property
    def plan(self) -> AnswerPlan:
        """What the model does for the next question."""
        # A call before the first action, as when an app warms its model up, does not use the plan up.
        calls = self.record(self._offered).calls if self._offered and self._checked_since_action else ()
        if any(call.started >= self._acted_at for call in calls):
            self._keep_offer()
        return self._plan

    @plan.setter
    def plan(self, plan: AnswerPlan) -> None:
        self._plan = plan

    def access(self, target: str) -> ModelAccess | None:
        """For a product that this worker starts for itself, such as an app or a browser. None leaves it alone.

        It is the same for all of a worker's scenarios. The plan then also answers an action that is no question.
        """
        if not self._join(target):
            return None
        self._serves_any_action = True
        self._offer_plan()
        return self._host.access(_this_worker())

    def shared_access(self, *targets: str) -> ModelAccess | None:
        """For a product that starts once a run and serves these targets. None leaves it alone."""
        return self._host.access() if self._scenario.run.scripted_targets.intersection(targets) else None

    def shared_url(self, target: str) -> str | None:
        """The bare address, for a target that starts its product once a run and redirects it by itself."""
        return self._host.url() if self._join(target) else None

    def ask(
        self,
        text: str,
        *,
        default_answer: str | None = None,
        wait_for_reply: Callable[[], object] | None = None,
        timeout: float | None = None,
        pause_in_markup: float = 0,
    ) -> Question:
        """Makes the plan the answer to this text, and starts a new plan. The caller then sends `Question.text`.

        The model gives `default_answer` unless the plan has one; a product need not ask for that. Checks of what the
        model was told call `wait_for_reply` first. `timeout` limits the wait for a prompt that another scenario has.
        """
        plan, self._plan = self.plan, AnswerPlan()
        self._withdraw_offer()
        is_arranged = plan != AnswerPlan()
        if is_arranged and not self._target:
            raise SetupError(_NOT_SCRIPTED)
        if is_arranged and not text.strip():
            raise SetupError("The scripted model knows a question by its words, and this one has none. Add some.")
        if plan.answer is None:
            plan.answer = default_answer
        question = Question(text)
        if self._target and text.strip():
            script, timeout = plan.script(pause_in_markup), timeout or self._scenario.run.step_timeout
            cue = self._host.reserve(self._scenario.key, text, script, timeout)
            question = Question(cue, cue, script, is_arranged)
        self._questions.append(question)
        self._wait_for_reply = wait_for_reply
        return question

    def record(self, question: Question) -> ModelRecord:
        """The calls that the product has made for this question so far."""
        record = self._host.record(question.cue) if question.cue else ModelRecord()
        if question.script and record.doubted_since and all(call.guessed for call in record.calls):
            if record.calls:
                self.needs_confirming_alone = True
            elif time.time() > record.doubted_since + _LONGEST_DOUBT:
                self.needs_confirming_alone = True
                raise SetupError("The model was asked in other words, and could not tell for which scenario.")
        return record

    def release(self, question: Question) -> None:
        """Lets the answer go on past its `Hold()`."""
        self._host.release(question.cue or "")

    def wait_until_idle(self, question: Question, timeout: float) -> ModelRecord:
        """The record, once no call is in flight or time is up."""
        return self._host.wait_until_idle(question.cue or "", timeout)

    def latest_record(self) -> ModelRecord:
        """The record of the latest question, which has to be scripted, once that has been answered."""
        question = self._offered or (self._questions[-1] if self._questions else None)
        if self._wait_for_reply and not self._offered:
            self._wait_for_reply()
        if question is None or question.script is None:
            raise SetupError('Only a scripted question has a record. Put `Given the model would answer "…"` before it.')
        return self._settled_record(question) if self._offered or not self._wait_for_reply else self.record(question)

    def keep_checking(self, check: Callable[[ModelRecord], object]) -> None:
        """Applies a check of absence to `latest_record()` now, and to that question's record again at the end."""
        check(self.latest_record())
        question = self._offered or self._questions[-1]
        self._standing_checks.append(lambda: check(self.record(question)))

    def refuse_unused_plan(self) -> None:
        if self._plan != AnswerPlan() and not self._offered:
            raise SetupError("A step about the model came after the last question, so it did nothing. Move it up.")

    def find_unplayed_parts(self, question: Question) -> Iterator[str]:
        """The failure message for each part of the script that the scenario arranged and that never happened."""
        if question.must_be_played:
            yield from find_unplayed_parts(question, self.record(question).calls, self._target)

    def find_unmet(self) -> Iterator[str]:
        """The same for all questions, and for a tool that the product lacks. `finish` raises the first."""
        if lacking := find_lacking_tool([call for each in self._questions for call in self.record(each).calls]):
            yield lacking[1]
        for question in self._questions:
            yield from self.find_unplayed_parts(question)

    def before_step(self, is_check: bool) -> None:
        self._checked_since_action |= is_check and self._acted_at < inf
        if self._offered and not is_check:
            self._acted_at = min(self._acted_at, time.time())

    def after_step(self, step: str, failed: bool) -> None:
        self._offer_plan()

    def setup_fault(self) -> str | None:
        return _PORT_TAKEN if self._may_have_been_bypassed else None

    def finish(self, failed: bool) -> None:
        self._keep_offer()
        try:
            if not failed:
                self._check_at_the_end()
        except (AssertionError, SetupError):
            failed = True
            raise
        finally:
            if failed and self._target:
                self._explain_failure()
        for record in self._scripted_records() if failed else ():
            if record.calls and all(call.remark and call.outcome == "answered" for call in record.calls):
                raise ProductFault(f"{record.calls[-1].remark} Raise the product's limit, or script a shorter answer.")

    @cached_property
    def _host(self) -> ModelHost:
        return self._scenario.shared.once(model_host, self._scenario.run.scratch)

    def _join(self, target: str) -> bool:
        """Tells the model of this scenario if the target uses it, and returns whether it does."""
        is_scripted = target in self._scenario.run.scripted_targets
        if is_scripted and not self._target:
            self._target = target
            self._host.join(self._scenario.key, _this_worker())
            self._scenario.cleanups.callback(self._host.leave, self._scenario.key)
            self._scenario.evidence.note("Model", "scripted")
        return is_scripted

    def _offer_plan(self) -> None:
        script: Script | None = self._plan.script() if self._serves_any_action else None
        if script and not (self._offered and self._offered.script == script):
            # No request holds these words, so only a guess leads to them.
            name = f"offer {len(self._questions)} of scenario {self._scenario.key}."
            self._offered = Question("", self._host.reserve(self._scenario.key, name, script, 0), script, True)
            self._acted_at, self._checked_since_action = inf, False

    def _withdraw_offer(self) -> None:
        if self._offered:
            self._host.forget(self._offered.cue or "")
            self._offered = None

    def _keep_offer(self) -> None:
        if self._offered:
            self._questions.append(self._offered)
            self._offered, self._plan, self._wait_for_reply = None, AnswerPlan(), None

    def _settled_record(self, question: Question) -> ModelRecord:
        def is_settled(record: ModelRecord) -> bool:
            is_writing = any(call.ended is None and not call.held for call in record.calls)
            return bool(record.calls) and not is_writing and record.calls[-1].outcome != "called a tool"

        return eventually(lambda: self.record(question), is_settled, timeout=self._scenario.run.step_timeout)

    def _check_at_the_end(self) -> None:
        self.refuse_unused_plan()
        for question in self._questions:
            if next(self.find_unplayed_parts(question), None) and self._serves_any_action:
                self._settled_record(question)
        if unmet := next(self.find_unmet(), None):
            raise ProductFault(unmet)
        for check in self._standing_checks:
            check()

    def _scripted_records(self) -> list[ModelRecord]:
        return [self._host.record(each.cue) for each in self._questions if each.cue and each.script]

    def _explain_failure(self) -> None:
        records = self._scripted_records()
        self.needs_confirming_alone |= any(record.doubted_since for record in records)
        self._may_have_been_bypassed = bool(records) and self._host.may_be_bypassed()
        if transcript := "\n\n".join(call.transcript for record in records for call in record.calls):
            self._scenario.evidence.attach("Calls to the model", transcript, Media.TEXT)


def _this_worker() -> str:
    return str(os.getpid())
