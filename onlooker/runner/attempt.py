"""Runs one scenario once, through behave, and decides how it ended."""

import json
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from uuid import uuid4

from behave.formatter.base import Formatter
from behave.model import Step

from onlooker.behave_internals import scenario_attributes, undo_autoretry
from onlooker.report.allure_results import AllureResult, result_path
from onlooker.report.record import Attempt, Status, StepResult, printable
from onlooker.report.unfinished import NO_RESULT
from onlooker.runner.children import Stopped
from onlooker.runner.disk_space import lack_of_room
from onlooker.runner.evidence_recorder import EvidenceRecorder
from onlooker.runner.plan import RunPlan
from onlooker.runner.verdict import Verdict, describe_status, overall
from onlooker.suite.loading import Suite
from onlooker.suite.scenarios import SelectedScenario
from onlooker.vocabulary import is_check
from onlooker.world import World
from onlooker_drivers.browser.launch import playwright_has_died
from onlooker_drivers.core.evidence import Media
from onlooker_drivers.core.scenario_context import ScenarioContext
from onlooker_drivers.core.shared_resources import Resources

_PLAYWRIGHT_DIED = "Playwright's own process died during the scenario. It may have run out of memory."


@dataclass(frozen=True)
class AttemptEnded:
    """A worker's message when an attempt has ended."""

    attempt: Attempt
    allure: AllureResult
    notes: dict[str, str]
    needs_confirming_alone: bool = False
    watch_until: float = 0
    needs_new_worker: bool = False


def samples_file(plan: RunPlan, key: str) -> Path:
    return plan.run.scratch / f"{key}.samples"


def result_without_worker(
    plan: RunPlan, suite: Suite, case: SelectedScenario, key: str, why: Verdict, started: float, begun: int
) -> AttemptEnded:
    """The result of a scenario that never ran, or whose worker died after `begun` steps had started."""
    recorder = EvidenceRecorder(case, key, suite.config, plan.folder)
    steps: list[StepResult] = []
    for number in range(1, begun + 1):
        steps.append(_step_result(recorder.start_step(), "passed" if number < begun else why.status))
        recorder.stop_step(steps[-1]["status"])
    return _outcome(case, recorder, overall([why]), started, steps)


class ScenarioAttempt(Formatter):  # type: ignore[misc]
    """One attempt. It follows the steps as a behave formatter, and judges by their errors, not behave's statuses."""

    def __init__(
        self,
        plan: RunPlan,
        suite: Suite,
        case: SelectedScenario,
        key: str,
        shared: Resources,
        per_worker: Resources,
        on_step: Callable[[], None],
    ) -> None:
        self._plan, self._suite, self._case, self._on_step = plan, suite, case, on_step
        self._recorder = EvidenceRecorder(case, key, suite.config, plan.folder)
        # A short path, because sockets are made below it.
        folder = plan.run.scratch / key.partition("-")[0]
        self._scenario_context = ScenarioContext(plan.run, key, folder, self._recorder, shared, per_worker, ExitStack())
        self._world = World(plan.settings, self._scenario_context, case.needs)
        self._steps: list[StepResult] = []
        self.problems: list[Verdict] = []
        self._before_step = 0
        """How many of the problems came before the running step."""

    def run(self, report: Callable[[AttemptEnded], None]) -> None:
        started = time.time()
        self._scenario_context.cleanups.callback(shutil.rmtree, self._scenario_context.folder, ignore_errors=True)
        with self._scenario_context.cleanups:
            try:
                self._scenario_context.folder.mkdir()
                with self._alone_in_its_feature():
                    self._run_and_finish()
                with self._recording_errors():
                    self._scenario_context.cleanups.close()
            except BaseException as error:
                # The runner knows why it stopped this worker, and says so.
                self.problems.insert(
                    0, Verdict("broken", "") if isinstance(error, Stopped) else Verdict.from_error(error)
                )
                if isinstance(error, Stopped):
                    raise
            finally:
                with self._recording_errors():
                    self._save_samples()
                outcome = _outcome(self._case, self._recorder, overall(self.problems), started, self._steps)
                in_doubt = any(driver.needs_confirming_alone for driver in self._world.drivers)
                if delay := max((driver.late_fault_delay for driver in self._world.drivers), default=0):
                    outcome.attempt["late_ms"] = round(delay * 1000)
                until = max((driver.watch_until for driver in self._world.drivers), default=0)
                outcome = replace(outcome, needs_confirming_alone=in_doubt, watch_until=until)
                report(replace(outcome, needs_new_worker=playwright_has_died()))

    def _run_and_finish(self) -> None:
        scenario = self._case.scenario
        self._case.file.feature.run(self._suite)
        if not self.problems and scenario.should_skip:
            self.problems.append(Verdict("skipped", scenario.skip_reason or "a hook or step skipped it"))
        if not self.problems and len(self._steps) < len(list(scenario.all_steps)):
            self.problems.append(Verdict("broken", "behave stopped before the last step."))
        if not self.problems and scenario.status.has_failed():
            self.problems.append(Verdict("failed", scenario.error_message or "A hook or step marked it as failed."))
        for driver in reversed(self._world.drivers):
            with self._recording_errors():
                driver.finish(self._has_fault)
        # Before the cleanups, which make room again.
        failed = any(problem.status == "failed" for problem in self.problems)
        causes = [lack_of_room(self._plan.run.scratch, failed=failed)]
        causes += [driver.setup_fault() for driver in self._world.drivers]
        causes += [_PLAYWRIGHT_DIED] * playwright_has_died()
        self.problems[:0] = [Verdict("broken", cause) for cause in causes if cause]
        if self._has_fault and (printed := self._captured_output()):
            self._recorder.attach("Printed by the steps", printed, Media.TEXT)

    def _save_samples(self) -> None:
        if self._recorder.samples:
            draft = samples_file(self._plan, f"{self._scenario_context.key}-draft")
            draft.write_text(json.dumps(self._recorder.samples))
            draft.replace(samples_file(self._plan, self._scenario_context.key))

    def _captured_output(self) -> str:
        captured = self._case.scenario.captured
        return "\n".join(filter(None, [captured.stdout, captured.stderr, captured.log])).strip()

    @property
    def _has_fault(self) -> bool:
        return any(problem.status != "skipped" for problem in self.problems)

    @contextmanager
    def _recording_errors(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self.problems.append(Verdict.from_error(error))

    @contextmanager
    def _alone_in_its_feature(self) -> Iterator[None]:
        """Trims the feature to this scenario, so that behave runs the feature's and the rule's hooks around it."""
        suite, scenario, feature, rule = self._suite, self._case.scenario, self._case.file.feature, self._case.rule
        feature.run_items = [rule or scenario]
        (rule or feature).run_items = [scenario]
        suite.feature, suite.formatters = feature, [self]
        with scenario_attributes(suite.context, scenario, onlooker=self._world, aborted=False, failed=False):
            try:
                yield
            finally:
                # The model is used again on a retry, and its errors hold on to much memory.
                feature.reset()
                scenario.captured.reset()
                scenario.error_message, scenario.exception, scenario.exc_traceback = None, None, None
                suite.stop_capture()
                suite.teardown_capture()

    def feature(self, _: Any) -> None:
        """Undoes behave's autoretry, under which a pass would hide the attempts before it. `--retries` keeps them."""
        undo_autoretry(self._case.scenario)

    def match(self, match: Any) -> None:
        self._recorder.start_step()
        self._on_step()
        self._before_step = len(self.problems)
        for driver in self._world.drivers:
            with self._recording_errors():
                driver.before_step(is_check(match.func))

    def result(self, step: Step) -> None:
        if step.exception is not None:
            self.problems.insert(self._before_step, Verdict.from_error(step.exception))
        elif step.status.name not in ("passed", "skipped", "hook_error"):
            self.problems.append(Verdict("broken", describe_status(step)))
        for driver in self._world.drivers:
            with self._recording_errors():
                driver.after_step(f"{step.keyword} {step.name}", self._has_fault)
        status = overall(self.problems[self._before_step :]).status
        self._steps.append(_step_result(step, "skipped" if step.status.name == "skipped" else status))
        self._recorder.stop_step(self._steps[-1]["status"])


def attempt_without_result(case: SelectedScenario, started_ms: int) -> Attempt:
    """What stands for a scenario if the run dies before it has ended."""
    return Attempt(
        status="broken",
        message=NO_RESULT,
        started_ms=started_ms,
        duration_ms=0,
        steps=[_step_result(step, "skipped") for step in case.scenario.all_steps],
        attachments=[],
        allure=result_path({"uuid": str(uuid4())}),
    )


def _step_result(step: Step, status: Status) -> StepResult:
    text = printable(f"{step.keyword} {step.name}")
    return StepResult(text=text, line=step.line, status=status, duration_ms=round(step.duration * 1000))


def _outcome(
    case: SelectedScenario, recorder: EvidenceRecorder, ending: Verdict, started: float, steps: list[StepResult]
) -> AttemptEnded:
    allure, attachments = recorder.close(ending.status, ending.trace)
    rest = list(case.scenario.all_steps)[len(steps) :]
    attempt = Attempt(
        status=ending.status,
        message=ending.message,
        started_ms=round(started * 1000),
        duration_ms=round((time.time() - started) * 1000),
        steps=steps + [_step_result(step, "skipped") for step in rest],
        attachments=attachments,
        allure=result_path(allure),
    )
    if recorder.replays:
        attempt["replays"] = recorder.replays
    return AttemptEnded(attempt, allure, recorder.notes)
