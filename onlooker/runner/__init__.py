"""The behave runner, named in behave's settings as `onlooker.runner:Runner`."""

import sys
from typing import Any, NoReturn

from behave.api.runner import ITestRunner
from behave.configuration import Configuration

from onlooker.report.stdout import spell_out_unwritable_characters

RUNNER = "onlooker.runner:Runner"


class Runner(ITestRunner):  # type: ignore[misc]
    def __init__(self, config: Configuration, **_: Any) -> None:
        self.config = config

    @property
    def undefined_steps(self) -> list[Any]:
        return []

    def run(self) -> NoReturn:
        from onlooker.runner.session import run_features

        spell_out_unwritable_characters()
        # behave turns whatever a runner returns into 0 or 1, and there are three exit codes.
        sys.exit(run_features(self.config, sys.argv[1:]))
