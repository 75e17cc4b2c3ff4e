"""Feeds scenarios to workers, and answers for a worker that hangs or dies.

It runs on one thread, so that it can fork a new worker at any time.
"""

import time
from collections.abc import Callable
from multiprocessing.connection import wait

from onlooker.report.console import Display
from onlooker.runner.attempt import Outcome, Problem, unseen_outcome
from onlooker.runner.children import GRACE, Child
from onlooker.runner.hosting import Hosts, Share
from onlooker.runner.plan import RunPlan
from onlooker.runner.results import RunResults
from onlooker.runner.schedule import Limits, Schedule
from onlooker.runner.worker import Farewell, Job, StepBegan, work
from onlooker.suite.cases import Case
from onlooker.suite.loading import Suite

_TICK = 0.1
_INTERRUPTED = Problem("broken", "The run was interrupted before this scenario ended.")


class _Worker(Child):
    waits_only = False
    index: int | None = None
    job: Job
    steps_begun = 0
    deadline = float("inf")
    stopped_because: Problem | None = None
    dismissed = False
    said_farewell = False


class Pool:
    def __init__(
        self,
        plan: RunPlan,
        suite: Suite,
        cases: list[Case],
        limits: Limits,
        results: RunResults,
        hosts: Hosts,
        display: Display,
    ) -> None:
        self._plan, self._suite, self._cases, self._limits = plan, suite, cases, limits
        self._results, self._hosts, self._display = results, hosts, display
        self._workers: list[_Worker] = []
        self._next_tick = 0.0

    def run(self, schedule: Schedule, interrupted: Callable[[], bool]) -> None:
        """Returns when every scenario has its result."""
        self._schedule = schedule
        while schedule or self._busy():
            if interrupted():
                self._cancel(_INTERRUPTED)
                for worker in self._busy():
                    self._stop(worker, _INTERRUPTED)
            elif self._suite.config.stop and self._results.has_failure():
                self._cancel(Problem("skipped", "the run stopped at its first failure"))
            self._listen(0 if self._start_one() else _TICK)

    def dismiss(self, interrupted: Callable[[], bool]) -> None:
        """Lets the workers run their closing hooks and end."""
        while self._workers:
            for worker in self._workers:
                if not worker.dismissed:
                    worker.dismissed = True
                    worker.deadline = min(worker.deadline, time.monotonic() + self._plan.settings.scenario_timeout)
                    worker.send(None)
                if interrupted():
                    worker.deadline = min(worker.deadline, time.monotonic() + GRACE)
            self._listen(_TICK)

    def abandon(self) -> None:
        for worker in self._workers:
            worker.bury()

    def _busy(self) -> list[_Worker]:
        return [worker for worker in self._workers if worker.index is not None]

    def _cancel(self, why: Problem) -> None:
        for index in self._schedule.drain():
            self._results.settle(index, why)

    def _start_one(self) -> bool:
        """One at a time, so that a worker's request for a shared resource need not wait until all are forked."""
        index = self._schedule.take([worker.index for worker in self._workers if worker.index is not None])
        if index is None:
            return False
        case = self._cases[index]
        worker = self._free_worker(self._limits.only_waits(case.needs))
        worker.index, worker.steps_begun = index, 0
        worker.job = Job(case.id, case.repetition, self._results.new_key(index), time.time())
        worker.deadline = time.monotonic() + self._plan.settings.scenario_timeout
        worker.send(worker.job)
        return True

    def _free_worker(self, waits_only: bool) -> _Worker:
        """Few workers should hold a browser, so each keeps to its kind of scenario while there is room for more."""
        usable = [worker for worker in self._workers if not worker.stopped_because]
        idle = [worker for worker in usable if worker.index is None]
        fitting = [worker for worker in idle if worker.waits_only == waits_only]
        if fitting or (idle and len(usable) >= self._limits.total):
            return (fitting or idle)[0]
        start_method = self._plan.options.start_method
        worker = _Worker(start_method, work, self._plan, (self._suite, self._cases) if start_method == "fork" else None)
        worker.waits_only = waits_only
        self._workers.append(worker)
        return worker

    def _listen(self, timeout: float) -> None:
        ready = set(wait([end for worker in self._workers for end in (worker.pipe, worker.sentinel)], timeout))
        now = time.monotonic()
        for worker in list(self._workers):
            ended = worker.sentinel in ready
            if ended or worker.pipe in ready:
                for message in worker.receive():
                    self._hear(worker, message)
            if ended or (now > worker.deadline and (worker.stopped_because or worker.dismissed)):
                self._lose(worker, ended)
            elif now > worker.deadline:
                limit = self._plan.settings.scenario_timeout
                self._stop(worker, Problem("broken", f"It ran past the limit of {limit:g} s (`scenario_timeout`)."))
        if now > self._next_tick:
            self._next_tick = now + _TICK
            running = [(self._cases[w.index or 0].name, time.time() - w.job.started) for w in self._busy()]
            self._display.progress(len(self._results.final), len(self._cases), sorted(running, key=lambda r: -r[1]))

    def _hear(self, worker: _Worker, message: object) -> None:
        if isinstance(message, Share):
            worker.send(self._hosts.address(message))
        elif isinstance(message, StepBegan):
            worker.steps_begun += 1
        elif isinstance(message, Farewell):
            worker.said_farewell = True
            if message.errors and message.errors not in self._results.errors:
                self._results.errors.append(message.errors)
        elif isinstance(message, Outcome):
            if message.attempt["status"] == "broken" and not message.attempt["message"]:
                # Stopped from outside: it ends itself, and must be given no more work.
                worker.stopped_because = worker.stopped_because or Problem("broken", "Its worker was told to stop.")
                worker.deadline = min(worker.deadline, time.monotonic() + GRACE)
            if worker.stopped_because:
                message.attempt.update({"status": "broken", "message": worker.stopped_because.message})
            else:
                worker.deadline = float("inf")
            self._record(worker, message)

    def _record(self, worker: _Worker, outcome: Outcome) -> None:
        index, worker.index = worker.index, None
        assert index is not None
        if self._results.record(index, worker.job.key, outcome, may_retry=worker.stopped_because is not _INTERRUPTED):
            self._schedule.retry(index)

    def _stop(self, worker: _Worker, why: Problem) -> None:
        if not worker.stopped_because:
            worker.stopped_because, worker.deadline = why, time.monotonic() + GRACE
            worker.interrupt()

    def _lose(self, worker: _Worker, ended: bool) -> None:
        self._workers.remove(worker)
        if ended:
            worker.join(GRACE)
        worker.bury()
        death = f"{worker.manner_of_death}."
        if worker.index is not None:
            why = worker.stopped_because or Problem("broken", f"The worker that ran this scenario {death}")
            case, job = self._cases[worker.index], worker.job
            outcome = unseen_outcome(self._plan, self._suite, case, job.key, why, job.started, worker.steps_begun)
            self._record(worker, outcome)
        elif not worker.said_farewell and not worker.stopped_because:
            self._results.errors.append(f"Before its after_all hook had ended, a worker {death}")
