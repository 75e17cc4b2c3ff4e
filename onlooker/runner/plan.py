"""The settings and options that the runner hands to each worker."""

import re
from dataclasses import dataclass, field

from onlooker.report.folder import ResultsFolder
from onlooker.runner.options import Options
from onlooker.settings import Settings
from onlooker_drivers.core.redaction import keep_secret
from onlooker_drivers.core.scenario_context import RunContext

_SECRET_NAME = re.compile(r"(TOKEN|SECRET|PASSWORD|API_?KEY|COOKIE)$", re.IGNORECASE)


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

    def keep_secrets(self) -> None:
        """Has this process redact the value of every variable whose name looks secret."""
        of_targets = [target.secret_variables(section) for target, section in self.settings.configured()]
        for variables in [self.run.variables, *of_targets, *(service.env for service in self.settings.services)]:
            for name, value in variables.items():
                if _SECRET_NAME.search(name):
                    keep_secret(value)
