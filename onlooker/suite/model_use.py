"""Decides which of a project's targets are given the scripted model."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain

from onlooker.needs import Need
from onlooker.settings import Settings
from onlooker.suite.loading import Suite
from onlooker.suite.parsing import Mistake, read_feature
from onlooker.suite.scenarios import SelectedScenario, needs_of


def scripted_targets(settings: Settings, suite: Suite, selected: Sequence[SelectedScenario]) -> frozenset[str]:
    """Those with `model = "scripted"`. Where that is only the default, a screen needs a sentence about its bot too.

    All of the project's features count, so that a product starts the same whichever of them are selected.
    """
    wanted = [(target, section) for target, section in settings.configured() if section.model == "scripted"]
    undecided = {t.name for t, section in wanted if t.opening_step and "model" not in section.model_fields_set}
    every_need = chain((case.needs for case in selected), _needs_in_project(suite, settings))
    while undecided and (needs := next(every_need, None)) is not None:
        if needs & (Need.SCRIPTED_MODEL | Need.BOT):
            undecided -= {target.name for target in needs.targets}
    return frozenset(target.name for target, _ in wanted) - undecided


def _needs_in_project(suite: Suite, settings: Settings) -> Iterator[Need]:
    configured = [target for target, _ in settings.configured()]
    folder = suite.base / "features"
    for path in (folder if folder.is_dir() else suite.base).rglob("*.feature"):
        # A mistake in a file that is not selected does not stop the run.
        with suppress(Mistake):
            if file := read_feature(path, suite.config.lang):
                yield from (needs_of(scenario, configured) for scenario in file.feature.walk_scenarios())


def scheduling_needs(needs: Need, settings: Settings) -> Need:
    """Adds ALONE where a script has no question to be known by, and a shared server may ask for it."""
    if Need.SCRIPTED_MODEL not in needs or Need.BOT in needs:
        return needs
    services = [each for each in settings.services if each.model == "scripted"]
    for target, section in settings.configured():
        has_a_service = any(each.targets is None or target.name in each.targets for each in services)
        if target in needs.targets and target.opening_step and (has_a_service or target.has_a_shared_server(section)):
            return needs | Need.ALONE
    return needs
