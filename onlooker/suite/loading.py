"""Loads a project's hooks, steps and features into one of behave's runners."""

import os
import sys
import traceback
from collections.abc import Iterable
from os.path import relpath
from pathlib import Path
from typing import TYPE_CHECKING

from behave.configuration import Configuration
from behave.runner import Context, Runner

from onlooker.suite.lint import mistakes_in, nothing_to_run
from onlooker.suite.parsing import Mistake, read_feature
from onlooker.suite.scenarios import SelectedScenario, scenarios_in
from onlooker.suite.selection import (
    expand_lists,
    has_feature_suffix,
    located,
    scenarios_at,
    split_line,
    wanted_lines,
    why_nothing_matches,
)
from onlooker.vocabulary import registry
from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.core.secret_variables import keep_secrets_among
from onlooker_drivers.core.text import counted

if TYPE_CHECKING:
    from onlooker.settings import Settings

_MISTAKES_SHOWN = 50
_MISNAMED = (
    "This file would not run, as its name does not end in .feature. "
    "Save it as plain text under such a name, or move it out of this folder."
)


class NoProject(SetupError):
    """The folder is not in a behave project."""


class Suite(Runner):  # type: ignore[misc]
    """A behave project: its hooks, steps and features."""

    def __init__(self, config: Configuration) -> None:
        super().__init__(config)
        self.step_registry = registry
        self.arguments = list(expand_lists(config.paths)) or [_default_features()]
        self.base = self._find_base()

    def _find_base(self) -> Path:
        """As behave does: the nearest folder, from the first path upwards, with steps or an environment file."""
        start = located(split_line(self.arguments[0])[0])
        for folder in [start, *start.parents]:
            if (folder / self.config.steps_dir).is_dir() or (folder / self.config.environment_file).is_file():
                return folder
        raise NoProject(f"There is no steps folder in or above {start}. Run `onlooker init` to set a project up.")

    def load_code(self) -> None:
        self.base_dir = self.config.base_dir = str(self.base)
        sys.path[:0] = [self.base_dir, str(Path.cwd())]
        self.context = Context(self)
        from onlooker.settings import keep_project_secrets

        keep_project_secrets(self.base)
        keep_secrets_among(self.config.userdata)
        try:
            self.load_hooks()
            self.load_step_definitions()
        except Exception as error:
            raise SetupError(f"The steps could not be loaded.\n{_where_and_what(error, self.base)}") from None
        finally:
            # environment.py may have loaded more.
            keep_secrets_among(os.environ)

    def select(self, root: Path, settings: "Settings | None" = None) -> list[SelectedScenario]:
        """The selected scenarios, in file order. Raises SetupError with every mistake found."""
        configured = [target for target, _ in settings.configured()] if settings else []
        cases: list[SelectedScenario] = []
        mistakes: set[Mistake] = set()
        for path, lines in wanted_lines(self.arguments).items():
            if self.config.exclude(relpath(path)):
                continue
            if not has_feature_suffix(path):
                mistakes.add(Mistake(path, 1, _MISNAMED))
                continue
            try:
                file = read_feature(path, self.config.lang)
                if file is None:
                    mistakes.update(nothing_to_run(path, 1, [], self.config))
                    continue
                named = {id(scenario) for line in lines for scenario in scenarios_at(file, line)}
            except Mistake as mistake:
                mistakes.add(mistake)
                continue
            self.features.append(file.feature)
            found = [
                c
                for c in scenarios_in(file, root, configured)
                if id(c.scenario) in named and c.scenario.should_run(self.config)
            ]
            mistakes.update(mistakes_in(file, [case.scenario for case in found], self.config))
            cases += found
        if mistakes:
            raise SetupError(listed_mistakes(sorted(mistakes)))
        if not cases:
            raise SetupError(why_nothing_matches(self.features, self.config))
        return cases


def _default_features() -> str:
    here = Path.cwd()
    return relpath(next((up / "features" for up in [here, *here.parents] if (up / "features").is_dir()), "features"))


def listed_mistakes(mistakes: list[Mistake]) -> str:
    lines = [f"{relpath(each.path)}:{each.line}: {each.message}" for each in mistakes[:_MISTAKES_SHOWN]]
    return "\n".join([*lines, f"{counted(len(mistakes), 'mistake')} in the feature files."])


def _where_and_what(error: Exception, base: Path) -> str:
    frames: Iterable[traceback.FrameSummary] = traceback.extract_tb(error.__traceback__)
    theirs = [
        f for f in frames if Path(f.filename).resolve().is_relative_to(base) and "site-packages" not in f.filename
    ]
    where = f"{relpath(theirs[-1].filename)}:{theirs[-1].lineno}: " if theirs else ""
    return where + "".join(traceback.format_exception_only(error)).strip()
