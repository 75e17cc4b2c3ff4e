"""The hooks that give our steps their drivers under another runner.

behavex calls before_all for each unit of work, so what is costly to start is kept for the life of its process:
the best that its user could do.
"""

import os
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from multiprocessing.util import Finalize
from pathlib import Path
from typing import Any
from uuid import uuid4

import allure
from allure_behave.formatter import AllureFormatter

import onlooker
from onlooker.needs import skip_reason
from onlooker.runner.run_context import open_run
from onlooker.settings import load_settings
from onlooker.suite.scenarios import needs_of
from onlooker_drivers.core.scenario_context import ScenarioContext
from onlooker_drivers.core.shared_resources import WorkerResources

# As it ships, the formatter fails on a scenario under a Rule.
AllureFormatter.rule = lambda self, rule: self._wrap_scenario(rule.scenarios)


class AllureEvidence:
    def attach(self, name: str, body: bytes | str, media: onlooker.Media, *, headline: bool = False) -> None:
        allure.attach(body, name=name, attachment_type=media.value[0], extension=media.value[1])

    def add_samples(self, samples: Sequence[Mapping[str, object]]) -> None:
        """behavex has no report.json of ours to put them in."""

    def add_replay(self, replay: object) -> None:
        """Nor a replay."""

    def note(self, name: str, value: str) -> None:
        """Nor an environment."""


def _worker_run() -> Any:
    # This file is run anew for each unit of work; a module that it imports is not.
    if "benchmark" not in vars(onlooker):
        resources = WorkerResources()
        settings, root = load_settings(Path(os.environ["BENCHMARK_PROJECT"]))
        # Of the benchmarks' features, only the catalog has a chat on a screen.
        has_chats = (root / "features" / "streaming.feature").exists()
        scripted = frozenset(target.name for target, _ in settings.configured() if has_chats or target.name == "slack")
        run = resources.enter_context(open_run(settings, root, scripted_targets=scripted))
        vars(onlooker)["benchmark"] = resources, settings, run
        Finalize(None, resources.close, exitpriority=1)
    return vars(onlooker)["benchmark"]


def before_scenario(context: Any, scenario: Any) -> None:
    resources, settings, run = _worker_run()
    folder = Path(tempfile.mkdtemp(dir=run.scratch, prefix=""))
    scenario_context = ScenarioContext(
        run, uuid4().hex[:8], folder, AllureEvidence(), resources, resources, ExitStack()
    )
    needs = needs_of(scenario, [target for target, _ in settings.configured()])
    context.onlooker = onlooker.World(settings, scenario_context, needs)
    if reason := skip_reason(needs, settings, run):
        scenario.skip(reason)


def after_step(context: Any, step: Any) -> None:
    if isinstance(step.exception, onlooker.Unavailable):
        step.status = type(step.status).skipped
        context.scenario.skip(str(step.exception))
    for driver in context.onlooker.drivers:
        driver.after_step(f"{step.keyword} {step.name}", step.status.has_failed())


def after_scenario(context: Any, scenario: Any) -> None:
    with context.onlooker.scenario.cleanups:
        for driver in reversed(context.onlooker.drivers):
            driver.finish(scenario.status.has_failed())
