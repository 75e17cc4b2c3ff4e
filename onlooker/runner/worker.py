"""A worker process: it runs the scenarios that it is fed, one at a time."""

import threading
from dataclasses import dataclass, replace
from multiprocessing.connection import Connection
from typing import Any

from behave.configuration import Configuration

from onlooker.runner.attempt import Problem, ScenarioAttempt, unseen_outcome, verdict
from onlooker.runner.children import Stopped
from onlooker.runner.hosting import Share, SharedResources
from onlooker.runner.plan import RunPlan
from onlooker.suite.cases import Case
from onlooker.suite.loading import Suite
from onlooker_drivers.core.shared_resources import WorkerResources


@dataclass(frozen=True)
class Job:
    case_id: str
    repetition: int
    key: str
    started: float


class StepBegan:
    """Tells the runner how far a scenario got, in case this worker can say no more."""


@dataclass(frozen=True)
class Farewell:
    errors: str


def work(pipe: Connection, plan: RunPlan, inherited: tuple[Suite, list[Case]] | None) -> None:
    if inherited is None:
        plan.keep_secrets()
        suite = Suite(Configuration(plan.arguments))
        suite.load_code()
        inherited = suite, suite.select(plan.run.root)
    _Worker(pipe, plan, *inherited).run()


class _Worker:
    def __init__(self, pipe: Connection, plan: RunPlan, suite: Suite, cases: list[Case]) -> None:
        self._pipe, self._plan, self._suite = pipe, plan, suite
        self._cases = {case.id: case for case in cases}
        self._lock = threading.RLock()
        self._problems: list[Problem] = []
        suite.run_hook = self._run_hook
        suite.context.on_cleanup_error = lambda _, __, error: self._problems.append(Problem.of(error, "A cleanup"))

    def run(self) -> None:
        suite = self._suite
        shared = SharedResources(self._ask, self._plan.key)
        with WorkerResources() as kept:
            suite.run_hook("before_all")
            unready = self._problems
            while job := self._pipe.recv():
                case = replace(self._cases[job.case_id], repetition=job.repetition)
                if unready:
                    self._send(unseen_outcome(self._plan, suite, case, job.key, unready[0], job.started, 0))
                    continue
                attempt = ScenarioAttempt(self._plan, suite, case, job.key, shared, kept, self._step_began)
                self._problems = attempt.problems
                attempt.run(self._send)
            self._problems = []
            suite.run_hook("after_all")
            suite.context.fail_on_cleanup_errors = False
            suite.context._do_remaining_cleanups()
            self._send(Farewell(verdict(self._problems).message))

    def _run_hook(self, name: str, *args: Any) -> bool:
        """In place of behave's, which prints a hook's error and drops it, so that some never reach a status."""
        context = self._suite.context
        try:
            with context.use_with_user_mode():
                self._suite.hooks.get(name, lambda *_: None)(context, *args)
        except Stopped:
            raise
        except BaseException as error:
            self._problems.append(Problem.of(error, f"The {name} hook"))
            # This is how behave knows to leave out what the hook stood before.
            for statement in [*args, *(getattr(context, layer, None) for layer in ("scenario", "rule", "feature"))]:
                if statement is not None and hasattr(statement, "hook_failed"):
                    statement.hook_failed = True
                    break
        return True

    def _step_began(self) -> None:
        self._send(StepBegan())

    def _send(self, message: object) -> None:
        with self._lock:
            self._pipe.send(message)

    def _ask(self, request: Share) -> str:
        with self._lock:
            self._pipe.send(request)
            return str(self._pipe.recv())
