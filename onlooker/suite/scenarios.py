"""A selected scenario, with all that the runner and the reports need to know of it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from os.path import relpath
from pathlib import Path

from behave.model import Rule, Scenario, Step

from onlooker.needs import TAGS, Need, combined
from onlooker.suite.bot_choice import AnyTarget, with_bot
from onlooker.suite.definitions import definitions_of, is_check
from onlooker.suite.parsing import FeatureFile
from onlooker.vocabulary import Sentence
from onlooker_drivers.core.redaction import public_id
from onlooker_drivers.screen.locations import ScreenLocation


@dataclass(frozen=True)
class SelectedScenario:
    id: str
    """The same on every machine and after lines move, and unique even among equal names."""
    path: str
    file: FeatureFile
    scenario: Scenario
    repetition: int = 0
    """From 1 when the run repeats its scenarios."""
    configured: Sequence[AnyTarget] = ()
    """The targets that the project has."""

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
        return needs_of(self.scenario, self.configured)

    @property
    def target_title(self) -> str:
        return " and ".join(target.title for target in self.needs.targets) or "Other"


def needs_of(scenario: Scenario, configured: Sequence[AnyTarget] = ()) -> Need:
    of_tags = Need(frozenset(TAGS[tag] for tag in scenario.effective_tags if tag in TAGS))
    return with_bot([*map(needs_of_step, scenario.all_steps), of_tags], configured)


def needs_of_step(step: Step) -> Need:
    sentences = [each for each in definitions_of(step) if isinstance(each, Sentence)]
    needs = combined(each.needs_of(step.name) for each in sentences)
    if Need.BOT in needs:
        values = (argument.value for each in sentences for argument in each.check_match(step.name) or [])
        names_a_place = any(isinstance(value, ScreenLocation) and value != ScreenLocation() for value in values)
        return needs | Need.SCREEN if names_a_place else needs
    is_about_a_bot = Need.SCRIPTED_MODEL in needs or any(not target.opening_step for target in needs.targets)
    return needs | Need.SCREEN_CHECK if is_check(step) and not is_about_a_bot else needs


def scenarios_in(file: FeatureFile, root: Path, configured: Sequence[AnyTarget] = ()) -> Iterator[SelectedScenario]:
    path = Path(relpath(file.path, root)).as_posix()
    seen: Counter[str] = Counter()
    for scenario in file.feature.walk_scenarios():
        rule = _rule_of(scenario)
        name = " > ".join([path, *([rule.name] if rule else []), scenario.name.strip()])
        seen[name] += 1
        yield SelectedScenario(
            public_id(name if seen[name] == 1 else f"{name} ({seen[name]})"),
            path,
            file,
            scenario,
            configured=configured,
        )


def _rule_of(scenario: Scenario) -> Rule | None:
    parent = scenario.parent
    while parent is not None and not isinstance(parent, Rule):
        parent = parent.parent
    return parent
