"""Feeds scenarios to workers, and gives a result to the scenario of a worker that hangs or dies.

It runs on one thread, so that it can fork a new worker at any time.
"""

import time
from collections.abc import Callable
from multiprocessing.connection import wait

from onlooker.report.console import ConsoleReporter
from onlooker.runner.attempt import AttemptEnded, result_without_worker
from onlooker.runner.children import STOP_TIMEOUT, ChildProcess
from onlooker.runner.disk_space import lack_of_room
from onlooker.runner.plan import RunPlan
from onlooker.runner.resource_hosts import ResourceHosts, ResourceRequest
from onlooker.runner.results import RunResults
from onlooker.runner.schedule import Limits, Schedule
from onlooker.runner.verdict import Verdict
from onlooker.runner.worker import StartAttempt, StepBegan, WorkerFinished, run_worker
from onlooker.suite.loading import Suite
from onlooker.suite.scenarios import SelectedScenario

_TICK = 0.1
_INTERRUPTED = Verdict("broken", "The run was interrupted before this scenario ended.")


class _WorkerHandle(ChildProcess):
    """The runner's record of one worker process."""

    waits_only = False
    index: int | None = None
    job: StartAttempt
    steps_begun = 0
    had_company = False
    """Whether another scenario ran at any time beside its current one."""
    deadline = float("inf")
    stopped_because: Verdict | None = None
    told_to_finish = False
    finished_cleanly = False

    def must_end_within(self, seconds: float) -> None:
        self.deadline = min(self.deadline, time.monotonic() + seconds)


class Pool:
    def __init__(
        self,
        plan: RunPlan,
        suite: Suite,
        cases: list[SelectedScenario],
        limits: Limits,
        results: RunResults,
        hosts: ResourceHosts,
        console: ConsoleReporter,
    ) -> None:
        self._plan, self._suite, self._cases, self._limits = plan, suite, cases, limits
        self._results, self._hosts, self._console = results, hosts, console
        self._workers: list[_WorkerHandle] = []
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
                self._cancel(Verdict("skipped", "the run stopped at its first failure"))
            self._poll_workers(0 if self._start_one() else _TICK)

    def shut_down(self, interrupted: Callable[[], bool]) -> None:
        """Lets the workers run their closing hooks and end."""
        while self._workers:
            for worker in self._workers:
                if not worker.told_to_finish:
                    worker.told_to_finish = True
                    worker.must_end_within(self._plan.settings.scenario_timeout)
                    worker.send(None)
                if interrupted():
                    worker.must_end_within(STOP_TIMEOUT)
            self._poll_workers(_TICK)

    def kill_workers(self) -> None:
        for worker in self._workers:
            worker.kill_and_join()

    def _busy(self) -> list[_WorkerHandle]:
        return [worker for worker in self._workers if worker.index is not None]

    def _cancel(self, why: Verdict) -> None:
        for index in self._schedule.drain():
            self._results.record_without_running(index, why)

    def _start_one(self) -> bool:
        """Starts at most one scenario, so that workers' requests are answered between forks."""
        running = [worker.index for worker in self._workers if worker.index is not None]
        index = self._schedule.take(running, watching=bool(self._results.watch.seconds_left))
        if index is None:
            return False
        case = self._cases[index]
        worker = self._free_worker(self._limits.only_waits(case.needs))
        others = self._busy()
        worker.index, worker.steps_begun = index, 0
        for each in (worker, *others):
            each.had_company = bool(others)
        worker.job = StartAttempt(case.id, case.repetition, self._results.new_key(index), time.time())
        worker.deadline = time.monotonic() + self._plan.settings.scenario_timeout
        worker.send(worker.job)
        return True

    def _free_worker(self, waits_only: bool) -> _WorkerHandle:
        """An idle worker of the same kind, or else a new one, so that few workers ever hold a browser."""
        usable = [worker for worker in self._workers if not worker.stopped_because]
        idle = [worker for worker in usable if worker.index is None]
        fitting = [worker for worker in idle if worker.waits_only == waits_only]
        if fitting or (idle and len(usable) >= self._limits.total):
            return (fitting or idle)[0]
        start_method = self._plan.options.start_method
        inherited = (self._suite, self._cases) if start_method == "fork" else None
        worker = _WorkerHandle(start_method, self._plan.run.scratch, run_worker, self._plan, inherited)
        worker.waits_only = waits_only
        self._workers.append(worker)
        return worker

    def _poll_workers(self, timeout: float) -> None:
        ready = set(wait([end for worker in self._workers for end in (worker.pipe, worker.sentinel)], timeout))
        now = time.monotonic()
        for worker in list(self._workers):
            ended = worker.sentinel in ready
            if ended or worker.pipe in ready:
                for message in worker.receive():
                    self._handle(worker, message)
            if ended or (now > worker.deadline and (worker.stopped_because or worker.told_to_finish)):
                self._remove(worker, ended)
            elif now > worker.deadline:
                limit = self._plan.settings.scenario_timeout
                self._stop(worker, Verdict("broken", f"It ran past the limit of {limit:g} s (`scenario_timeout`)."))
        if now > self._next_tick:
            self._next_tick = now + _TICK
            running = [(self._cases[w.index or 0].name, time.time() - w.job.started) for w in self._busy()]
            self._console.progress(len(self._results.final), len(self._cases), sorted(running, key=lambda r: -r[1]))

    def _handle(self, worker: _WorkerHandle, message: object) -> None:
        if isinstance(message, ResourceRequest):
            worker.send(self._hosts.address(message))
        elif isinstance(message, StepBegan):
            worker.steps_begun += 1
        elif isinstance(message, WorkerFinished):
            worker.finished_cleanly = True
            if message.errors and message.errors not in self._results.errors:
                self._results.errors.append(message.errors)
        elif isinstance(message, AttemptEnded):
            if message.attempt["status"] == "broken" and not message.attempt["message"]:
                # Stopped from outside: it ends itself, and must be given no more work.
                worker.stopped_because = worker.stopped_because or Verdict("broken", "Its worker was told to stop.")
                worker.must_end_within(STOP_TIMEOUT)
            if worker.stopped_because:
                message.attempt.update({"status": "broken", "message": worker.stopped_because.message})
            else:
                worker.deadline = float("inf")
            self._record(worker, message)
            if message.needs_new_worker:
                self._stop(worker, Verdict("broken", message.attempt["message"]))

    def _record(self, worker: _WorkerHandle, outcome: AttemptEnded) -> None:
        index, worker.index = worker.index, None
        assert index is not None
        if outcome.needs_confirming_alone and worker.had_company and not worker.stopped_because:
            self._results.discard(worker.job.key, outcome)
            self._schedule.retry(index, alone=True)
        elif self._results.record(index, worker.job.key, outcome, may_retry=worker.stopped_because is not _INTERRUPTED):
            self._schedule.retry(index)

    def _stop(self, worker: _WorkerHandle, why: Verdict) -> None:
        if not worker.stopped_because:
            worker.stopped_because, worker.deadline = why, time.monotonic() + STOP_TIMEOUT
            worker.interrupt()

    def _remove(self, worker: _WorkerHandle, ended: bool) -> None:
        self._workers.remove(worker)
        if ended:
            worker.join(STOP_TIMEOUT)
        worker.kill_and_join()
        death = f"{worker.exit_description}."
        if worker.index is not None:
            cause = lack_of_room(self._plan.run.scratch) or f"The worker that ran this scenario {death}"
            why = worker.stopped_because or Verdict("broken", cause)
            case, job = self._cases[worker.index], worker.job
            outcome = result_without_worker(
                self._plan, self._suite, case, job.key, why, job.started, worker.steps_begun
            )
            self._record(worker, outcome)
        elif not worker.finished_cleanly and not worker.stopped_because:
            self._results.errors.append(f"Before its after_all hook had ended, a worker {death}")
