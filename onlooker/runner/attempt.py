"""Runs one scenario once, through behave, and decides how it ended."""

import json
import shutil
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from behave.formatter.base import Formatter
from behave.model import Step
from behave.runner import Context

from onlooker.report.allure_results import AllureResult, result_path
from onlooker.report.record import Attempt, Status, StepEntry, printable
from onlooker.runner.children import Stopped
from onlooker.runner.plan import RunPlan
from onlooker.runner.recording import Recording
from onlooker.suite.cases import Case
from onlooker.suite.loading import Suite
from onlooker.world import World
from onlooker_drivers.core.errors import SetupError, Unavailable
from onlooker_drivers.core.evidence import Media
from onlooker_drivers.core.scenario_context import ScenarioContext
from onlooker_drivers.core.shared_resources import Resources
from onlooker_drivers.core.text import shorten

_LONGEST_MESSAGE = 20_000


@dataclass(frozen=True)
class Outcome:
    attempt: Attempt
    allure: AllureResult
    notes: dict[str, str]


@dataclass(frozen=True)
class Problem:
    status: Status
    message: str
    trace: str = ""

    @classmethod
    def of(cls, error: BaseException, place: str = "") -> "Problem":
        """`place` names the hook that it came from. A team's hooks and cleanups are set-up, even when they assert."""
        error = _behind_sub_steps(error)
        said = str(error).strip("\n")
        if isinstance(error, Unavailable):
            return cls("skipped", said)
        trace = "".join(traceback.format_exception(error))
        if isinstance(error, AssertionError) and not place:
            return cls("failed", said or f"This was not true: {_last_line(error)}", trace)
        if not isinstance(error, SetupError):
            said = f"{type(error).__name__}: {said}".removesuffix(": ")
        return cls("broken", f"{place} raised {said}" if place else said, trace)


def _behind_sub_steps(error: BaseException) -> BaseException:
    """`context.execute_steps` turns any error of a step into an AssertionError, which would blame the product."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    if not (isinstance(error, AssertionError) and frames and frames[-1].f_code is Context.execute_steps.__code__):
        return error
    step = frames[-1].f_locals["step"]
    return _behind_sub_steps(step.exception) if step.exception else SetupError(_unfinished(step))


def _unfinished(step: Step) -> str:
    return f'The step "{step.name}" is {step.status.normalized_name}.'


def _last_line(error: BaseException) -> str:
    return traceback.extract_tb(error.__traceback__)[-1].line or "an assertion"


def verdict(problems: list[Problem]) -> Problem:
    """The first fault decides, since later ones tend to follow from it. All are told."""
    faults = [problem for problem in problems if problem.status != "skipped"] or problems
    if not faults:
        return Problem("passed", "")
    message = "\n\nAlso: ".join(dict.fromkeys(shorten(fault.message, _LONGEST_MESSAGE) for fault in faults))
    return Problem(faults[0].status, printable(message), "\n".join(fault.trace for fault in faults).strip())


def samples_file(plan: RunPlan, key: str) -> Path:
    return plan.run.scratch / f"{key}.samples"


def unseen_outcome(
    plan: RunPlan, suite: Suite, case: Case, key: str, why: Problem, started: float, begun: int
) -> Outcome:
    """For a scenario that was skipped, or whose worker could not say how it ended, after `begun` steps."""
    recording = Recording(case, key, suite.config, plan.folder)
    steps: list[StepEntry] = []
    for number in range(1, begun + 1):
        steps.append(_step_entry(recording.start_step(), "passed" if number < begun else why.status))
        recording.stop_step(steps[-1]["status"])
    return _outcome(case, recording, verdict([why]), started, steps)


class ScenarioAttempt(Formatter):  # type: ignore[misc]
    """It follows the steps as a behave formatter, and judges by the errors themselves, not by behave's statuses."""

    def __init__(
        self,
        plan: RunPlan,
        suite: Suite,
        case: Case,
        key: str,
        shared: Resources,
        kept: Resources,
        on_step: Callable[[], None],
    ) -> None:
        self._plan, self._suite, self._case, self._on_step = plan, suite, case, on_step
        self._recording = Recording(case, key, suite.config, plan.folder)
        # A short path, because sockets are made below it.
        folder = plan.run.scratch / key.partition("-")[0]
        self._scenario_context = ScenarioContext(plan.run, key, folder, self._recording, shared, kept, ExitStack())
        self._world = World(plan.settings, self._scenario_context)
        self._steps: list[StepEntry] = []
        self.problems: list[Problem] = []
        self._known = 0
        """How many of the problems came before the running step."""

    def run(self, report: Callable[[Outcome], None]) -> None:
        started = time.time()
        self._scenario_context.folder.mkdir()
        self._scenario_context.cleanups.callback(shutil.rmtree, self._scenario_context.folder, ignore_errors=True)
        with self._scenario_context.cleanups:
            try:
                with self._alone_in_its_feature():
                    self._run_and_finish()
                with self._noting_errors():
                    self._scenario_context.cleanups.close()
            except BaseException as error:
                # The runner knows why it stopped this worker, and says so.
                self.problems.insert(0, Problem("broken", "") if isinstance(error, Stopped) else Problem.of(error))
                if isinstance(error, Stopped):
                    raise
            finally:
                samples_file(self._plan, self._scenario_context.key).write_text(json.dumps(self._recording.samples))
                report(_outcome(self._case, self._recording, verdict(self.problems), started, self._steps))

    def _run_and_finish(self) -> None:
        scenario = self._case.scenario
        self._case.file.feature.run(self._suite)
        if not self.problems and scenario.should_skip:
            self.problems.append(Problem("skipped", scenario.skip_reason or "a hook or step skipped it"))
        if not self.problems and len(self._steps) < len(list(scenario.all_steps)):
            self.problems.append(Problem("broken", "behave stopped before the last step."))
        if not self.problems and scenario.status.has_failed():
            self.problems.append(Problem("failed", scenario.error_message or "A hook or step marked it as failed."))
        for driver in reversed(self._world.drivers):
            with self._noting_errors():
                driver.finish(self._went_wrong)
        if self._went_wrong and (printed := self._suite_output()):
            self._recording.attach("Printed by the steps", printed, Media.TEXT)

    def _suite_output(self) -> str:
        captured = self._case.scenario.captured
        return "\n".join(filter(None, [captured.stdout, captured.stderr, captured.log])).strip()

    @property
    def _went_wrong(self) -> bool:
        return any(problem.status != "skipped" for problem in self.problems)

    @contextmanager
    def _noting_errors(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self.problems.append(Problem.of(error))

    @contextmanager
    def _alone_in_its_feature(self) -> Iterator[None]:
        """Trims the feature to this scenario, so that behave runs the feature's and the rule's hooks around it."""
        suite, scenario, feature, rule = self._suite, self._case.scenario, self._case.file.feature, self._case.rule
        row, depth = scenario._row, len(suite.context._stack)
        feature.run_items = [rule or scenario]
        (rule or feature).run_items = [scenario]
        suite.feature, suite.formatters = feature, [self]
        for name, value in {"onlooker": self._world, "active_outline": row, "aborted": False, "failed": False}.items():
            suite.context._set_root_attribute(name, value)
        try:
            yield
        finally:
            # The model is used again on a retry, and its errors hold on to much memory.
            feature.reset()
            scenario.captured.reset()
            scenario.error_message, scenario.exception, scenario.exc_traceback = None, None, None
            scenario._row = row
            del suite.context._stack[:-depth]
            suite.stop_capture()
            suite.teardown_capture()

    def feature(self, _: Any) -> None:
        """Undoes behave's autoretry, under which a pass would hide the attempts before it. `--retries` keeps them."""
        scenario = self._case.scenario
        while getattr(scenario.run, "func", scenario).__module__ == "behave.contrib.scenario_autoretry":
            scenario.run = scenario.run.args[0]

    def match(self, match: Any) -> None:
        self._recording.start_step()
        self._on_step()
        self._known = len(self.problems)

    def result(self, step: Step) -> None:
        if step.exception is not None:
            self.problems.insert(self._known, Problem.of(step.exception))
        elif step.status.name not in ("passed", "skipped", "hook_error"):
            self.problems.append(Problem("broken", _unfinished(step)))
        for driver in self._world.drivers:
            with self._noting_errors():
                driver.after_step(f"{step.keyword} {step.name}", self._went_wrong)
        status = verdict(self.problems[self._known :]).status
        self._steps.append(_step_entry(step, "skipped" if step.status.name == "skipped" else status))
        self._recording.stop_step(self._steps[-1]["status"])


def _step_entry(step: Step, status: Status) -> StepEntry:
    text = printable(f"{step.keyword} {step.name}")
    return StepEntry(text=text, line=step.line, status=status, duration_ms=round(step.duration * 1000))


def _outcome(case: Case, recording: Recording, ending: Problem, started: float, steps: list[StepEntry]) -> Outcome:
    allure, attachments = recording.close(ending.status, ending.trace)
    rest = list(case.scenario.all_steps)[len(steps) :]
    attempt = Attempt(
        status=ending.status,
        message=ending.message,
        started_ms=round(started * 1000),
        duration_ms=round((time.time() - started) * 1000),
        steps=steps + [_step_entry(step, "skipped") for step in rest],
        attachments=attachments,
        allure=result_path(allure),
    )
    return Outcome(attempt, allure, recording.notes)
