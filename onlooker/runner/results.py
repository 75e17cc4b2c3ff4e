"""Gives every selected scenario exactly one final result."""

import json
import shutil
import time
from itertools import count
from typing import Any

from onlooker.behave_internals import example_of
from onlooker.report.allure_results import amend_attempt, write_attempt
from onlooker.report.console import ConsoleReporter
from onlooker.report.folder import naming_write_errors
from onlooker.report.history import History
from onlooker.report.record import (
    FAULTS,
    Attempt,
    Report,
    ScenarioResult,
    printable,
    printable_address,
    printable_tree,
)
from onlooker.report.unfinished import UnfinishedRecord
from onlooker.runner.attempt import AttemptEnded, attempt_without_result, result_without_worker, samples_file
from onlooker.runner.evidence_recorder import slug
from onlooker.runner.late_watch import LateWatch
from onlooker.runner.plan import RunPlan
from onlooker.runner.verdict import Verdict
from onlooker.suite.loading import Suite
from onlooker.suite.scenarios import SelectedScenario
from onlooker_drivers.core.shared_resources import LateFault


class RunResults:
    def __init__(
        self, plan: RunPlan, suite: Suite, cases: list[SelectedScenario], console: ConsoleReporter, report: Report
    ) -> None:
        self._plan, self._suite, self._cases, self._console = plan, suite, cases, console
        self._numbers = count(1)
        self._attempts: list[list[Attempt]] = [[] for _ in cases]
        self._last_keys: dict[int, str] = {}
        self._by_key: dict[str, tuple[int, Attempt]] = {}
        self._discarded: set[str] = set()
        self._late_faults: set[LateFault] = set()
        last = History(plan.run.root).scenarios()
        self.watch = LateWatch({name: each.get("late_ms", 0) for name, each in last.items()})
        self.final: set[int] = set()
        self.notes: dict[str, str] = {}
        self.errors: list[str] = []
        pending = [_entry(case, [attempt_without_result(case, report["started_ms"])]) for case in cases]
        self.unfinished = UnfinishedRecord(plan.folder, report | {"scenarios": pending})

    def new_key(self, index: int) -> str:
        """A name for one attempt that is unique in the run, and safe in a path."""
        shard = self._plan.options.shard
        number = f"{next(self._numbers):03}{f's{shard[0]}' if shard else ''}"
        return f"{number}-{slug(self._cases[index].name) or 'scenario'}"

    def record(self, index: int, key: str, outcome: AttemptEnded, *, may_retry: bool) -> bool:
        """Stores and prints an attempt. Returns whether the scenario is to be tried again."""
        attempts = self._attempts[index]
        if attempts and outcome.attempt["status"] == "skipped":
            # A retry that judged nothing does not undo a failure.
            outcome.attempt.update({"status": attempts[-1]["status"], "message": attempts[-1]["message"]})
        attempts.append(outcome.attempt)
        self._last_keys[index] = key
        self._by_key[key] = index, outcome.attempt
        self.notes |= outcome.notes
        self.watch.add(self._cases[index].id, outcome.attempt, outcome.watch_until)
        entry = self._entry(index)
        write_attempt(self._plan.folder, entry, outcome.attempt, outcome.allure)
        self.unfinished.update(index, entry)
        again = may_retry and entry["status"] in FAULTS and len(attempts) <= self._plan.options.retries
        if not again:
            self.final.add(index)
        self._console.result(entry, "  (will be tried again)" if again else "")
        return again

    def discard(self, key: str, outcome: AttemptEnded) -> None:
        """Forgets an attempt that gave no verdict, with its evidence."""
        self._discarded.add(key)
        for attachment in outcome.attempt["attachments"]:
            (self._plan.folder.path / attachment["path"]).unlink(missing_ok=True)
        for path in outcome.attempt.get("replays", []):
            (self._plan.folder.path / path).unlink(missing_ok=True)
        shutil.rmtree(self._plan.folder.path / "screenshots" / key, ignore_errors=True)

    def record_without_running(self, index: int, why: Verdict) -> None:
        """Ends a scenario that will not be run. One that was waiting for a retry keeps the result that it has."""
        if self._attempts[index]:
            self.final.add(index)
            return
        key = self.new_key(index)
        outcome = result_without_worker(self._plan, self._suite, self._cases[index], key, why, time.time(), 0)
        self.record(index, key, outcome, may_retry=False)

    def add_late_faults(self, faults: list[LateFault]) -> list[int]:
        """Takes all that the product has done late so far. Returns the scenarios that are to be tried again."""
        now = round(time.time() * 1000)
        for _, attempt in self._by_key.values():
            if attempt["status"] == "passed":
                attempt["watched_ms"] = now - attempt["started_ms"] - attempt["duration_ms"]
        before = set(self.final)
        for fault in faults:
            if fault not in self._late_faults and fault.scenario_key not in self._discarded:
                self._late_faults.add(fault)
                self._add_late_fault(fault)
        return sorted(before - self.final)

    def _add_late_fault(self, fault: LateFault) -> None:
        if fault.scenario_key not in self._by_key:
            self.errors.append(printable(fault.message))
            return
        index, attempt = self._by_key[fault.scenario_key]
        if attempt["status"] == "passed":
            attempt.update({"status": "failed", "message": printable(fault.message)})
            attempt["late_ms"] = round(fault.delay * 1000)
            del attempt["watched_ms"]
            self.watch.add(self._cases[index].id, attempt, 0)
            if again := len(self._attempts[index]) <= self._plan.options.retries:
                self.final.discard(index)
            self._console.result(self._entry(index), f"  (after it was judged{'; will be tried again' * again})")
        elif attempt["status"] != "skipped":
            attempt["message"] += f"\n\nAlso: {printable(fault.message)}"
        with naming_write_errors(self._plan.folder.path):
            amend_attempt(self._plan.folder, attempt)
        self.unfinished.update(index, self._entry(index))

    def has_failure(self) -> bool:
        return any(self._attempts[index][-1]["status"] in FAULTS for index in self.final)

    def entries(self) -> list[ScenarioResult]:
        return [self._entry(index) for index in range(len(self._cases))]

    def samples_of(self, index: int) -> list[Any]:
        file = samples_file(self._plan, self._last_keys[index])
        return list(json.loads(file.read_bytes() or b"[]")) if file.exists() else []

    def _entry(self, index: int) -> ScenarioResult:
        return _entry(self._cases[index], self._attempts[index])


def _entry(case: SelectedScenario, attempts: list[Attempt]) -> ScenarioResult:
    about = {
        "name": case.name,
        "target": case.target_title,
        "feature": case.feature,
        "rule": case.rule.name if case.rule else None,
        "tags": sorted(case.scenario.effective_tags),
        "description": case.scenario.description,
        **({"example": example} if (example := example_of(case.scenario)) else {}),
        "repetition": case.repetition,
        "flaky": len(attempts) > 1 and attempts[-1]["status"] == "passed",
    }
    # A secret may be an ordinary word, and these two have to lead back to the scenario.
    address = {"id": printable_address(case.id), "location": printable_address(case.location)}
    entry: ScenarioResult = address | printable_tree(about) | attempts[-1] | {"attempts": attempts}
    return entry
