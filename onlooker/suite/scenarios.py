"""A selected scenario, with all that the runner and the reports need to know of it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from os.path import relpath
from pathlib import Path

from behave.model import Rule, Scenario

from onlooker.needs import TAGS, Need, combined, with_implied_target
from onlooker.suite.definitions import definitions_of
from onlooker.suite.parsing import FeatureFile
from onlooker.vocabulary import Sentence
from onlooker_drivers.core.redaction import public_id


@dataclass(frozen=True)
class SelectedScenario:
    id: str
    """The same on every machine and after lines move, and unique even among equal names."""
    path: str
    file: FeatureFile
    scenario: Scenario
    repetition: int = 0
    """From 1 when the run repeats its scenarios."""

    @property
    def name(self) -> str:
        return str(self.scenario.name.strip() or self.scenario.keyword)

    @property
    def location(self) -> str:
        return f"{self.path}:{self.scenario.line}"

    @property
    def feature(self) -> str:
        return str(self.file.feature.name or self.file.path.stem)

    @property
    def rule(self) -> Rule | None:
        return _rule_of(self.scenario)

    @cached_property
    def needs(self) -> Need:
        return needs_of(self.scenario)

    @property
    def target_title(self) -> str:
        return " and ".join(target.title for target in self.needs.targets) or "Other"


def needs_of(scenario: Scenario) -> Need:
    of_steps = combined(
        each.needs_of(step.name)
        for step in scenario.all_steps
        for each in definitions_of(step)
        if isinstance(each, Sentence)
    )
    return with_implied_target(of_steps | Need(frozenset(TAGS[tag] for tag in scenario.effective_tags if tag in TAGS)))


def scenarios_in(file: FeatureFile, root: Path) -> Iterator[SelectedScenario]:
    path = Path(relpath(file.path, root)).as_posix()
    seen: Counter[str] = Counter()
    for scenario in file.feature.walk_scenarios():
        rule = _rule_of(scenario)
        name = " > ".join([path, *([rule.name] if rule else []), scenario.name.strip()])
        seen[name] += 1
        yield SelectedScenario(public_id(name if seen[name] == 1 else f"{name} ({seen[name]})"), path, file, scenario)


def _rule_of(scenario: Scenario) -> Rule | None:
    parent = scenario.parent
    while parent is not None and not isinstance(parent, Rule):
        parent = parent.parent
    return parent
