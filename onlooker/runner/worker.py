"""A worker process: it runs the scenarios that it is fed, one at a time."""

import os
import threading
from dataclasses import dataclass, replace
from multiprocessing.connection import Connection
from typing import Any

from behave.configuration import Configuration

from onlooker.behave_internals import run_remaining_cleanups
from onlooker.runner.attempt import ScenarioAttempt, result_without_worker
from onlooker.runner.children import Stopped
from onlooker.runner.plan import RunPlan
from onlooker.runner.resource_hosts import ResourceRequest, SharedResources
from onlooker.runner.verdict import Verdict, overall
from onlooker.suite.loading import Suite
from onlooker.suite.scenarios import SelectedScenario
from onlooker_drivers.core.secret_variables import keep_secrets_among
from onlooker_drivers.core.shared_resources import WorkerResources


@dataclass(frozen=True)
class StartAttempt:
    """The runner's message that starts an attempt."""

    case_id: str
    repetition: int
    key: str
    started: float


class StepBegan:
    """Tells the runner how far a scenario got, in case this worker dies."""


@dataclass(frozen=True)
class WorkerFinished:
    """A worker's last message, with the errors of its after_all hook and cleanups."""

    errors: str


def run_worker(pipe: Connection, plan: RunPlan, inherited: tuple[Suite, list[SelectedScenario]] | None) -> None:
    """A forked worker inherits the loaded project. A spawned one loads it again."""
    if inherited is None:
        suite = Suite(Configuration(plan.arguments))
        suite.load_code()
        inherited = suite, suite.select(plan.run.root, plan.settings)
    _WorkerLoop(pipe, plan, *inherited).run()


class _WorkerLoop:
    def __init__(self, pipe: Connection, plan: RunPlan, suite: Suite, cases: list[SelectedScenario]) -> None:
        self._pipe, self._plan, self._suite = pipe, plan, suite
        self._cases = {case.id: case for case in cases}
        self._lock = threading.RLock()
        self._problems: list[Verdict] = []
        suite.run_hook = self._run_hook
        suite.context.on_cleanup_error = lambda _, __, error: self._problems.append(
            Verdict.from_error(error, "A cleanup")
        )

    def run(self) -> None:
        suite = self._suite
        shared = SharedResources(self._request_address, self._plan.key)
        with WorkerResources() as per_worker:
            suite.run_hook("before_all")
            setup_problems = self._problems
            while job := self._pipe.recv():
                case = replace(self._cases[job.case_id], repetition=job.repetition)
                if setup_problems:
                    self._send(
                        result_without_worker(self._plan, suite, case, job.key, setup_problems[0], job.started, 0)
                    )
                    continue
                attempt = ScenarioAttempt(self._plan, suite, case, job.key, shared, per_worker, self._step_began)
                self._problems = attempt.problems
                attempt.run(self._send)
            self._problems = []
            suite.run_hook("after_all")
            suite.context.fail_on_cleanup_errors = False
            run_remaining_cleanups(suite.context)
            self._send(WorkerFinished(overall(self._problems).message))

    def _run_hook(self, name: str, *args: Any) -> bool:
        """Runs a hook and records its error. behave's own method only prints some of those errors."""
        context = self._suite.context
        try:
            with context.use_with_user_mode():
                self._suite.hooks.get(name, lambda *_: None)(context, *args)
        except Stopped:
            raise
        except BaseException as error:
            self._problems.append(Verdict.from_error(error, f"The {name} hook"))
            # This is how behave knows to skip what follows the hook.
            for statement in [*args, *(getattr(context, layer, None) for layer in ("scenario", "rule", "feature"))]:
                if statement is not None and hasattr(statement, "hook_failed"):
                    statement.hook_failed = True
                    break
        # A hook or a step may have fetched a secret.
        keep_secrets_among(os.environ)
        return True

    def _step_began(self) -> None:
        self._send(StepBegan())

    def _send(self, message: object) -> None:
        with self._lock:
            self._pipe.send(message)

    def _request_address(self, request: ResourceRequest) -> str:
        with self._lock:
            self._pipe.send(request)
            return str(self._pipe.recv())
