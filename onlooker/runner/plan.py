"""The settings and options that the runner hands to each worker."""

from dataclasses import dataclass, field

from onlooker.report.folder import ResultsFolder
from onlooker.runner.options import Options
from onlooker.settings import Settings
from onlooker_drivers.core.scenario_context import RunContext


@dataclass(frozen=True)
class RunPlan:
    arguments: list[str]
    """behave's command line, from which a spawned worker loads the project again."""
    options: Options
    settings: Settings
    run: RunContext
    folder: ResultsFolder
    key: bytes = field(repr=False)
    """Authenticates workers to the hosts of shared resources."""
