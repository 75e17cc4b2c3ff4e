"""What a driver is given, and what the runner expects of it."""

from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from onlooker_drivers.core.evidence import Evidence
from onlooker_drivers.core.shared_resources import Resources


@dataclass(frozen=True)
class RunContext:
    """The facts that all scenarios of a run share. It can be passed to `ScenarioContext.shared.once`."""

    root: Path
    """The folder of the settings file."""
    scratch: Path
    """A private folder, removed when the run ends."""
    variables: Mapping[str, str] = field(default_factory=dict, repr=False)
    """The environment, over the project's .env."""
    browser: str | None = None
    step_timeout: float = 10
    live: bool = False
    headed: bool = False
    approve: bool = False
    scripted_targets: frozenset[str] = frozenset()
    """The targets whose products are given the scripted model."""
    names: Mapping[str, str] = field(default_factory=dict)
    """CSS selectors, by the names that features call them."""

    def log(self, name: str) -> Path:
        """A log file that is copied into the results when the run ends."""
        return self.scratch / "logs" / f"{name}.log"


ColourScheme = Literal["dark", "light"]


@dataclass
class SystemPreferences:
    """What a scenario has said of the person's computer. A driver follows it from its start."""

    colour_scheme: ColourScheme | None = None


@dataclass(frozen=True)
class ScenarioContext:
    """One attempt at one scenario."""

    run: RunContext
    key: str
    """Unique in the run: letters, digits and hyphens."""
    folder: Path
    """Empty, private, and removed after the scenario."""
    evidence: Evidence
    shared: Resources
    """Starts a resource once a run, in a process of its own, and returns a proxy for it at once.

    Only methods can be called on the proxy. Each call waits for the start, raises what the start raised, and is
    served on a thread of its own. `start` is a module-level name; arguments, results and errors are pickled.
    """
    worker: Resources
    """Starts a resource once in this worker process, which runs one scenario at a time."""
    cleanups: ExitStack
    """Unwound after `Driver.finish`, whatever happened."""
    system: SystemPreferences = field(default_factory=SystemPreferences)


class Driver:
    """The base of all drivers. One is made when a step first asks for it, and lasts for that scenario."""

    needs_confirming_alone = False
    """Other scenarios may have swayed this verdict. If any ran meanwhile, it is dropped and the scenario runs alone."""
    watch_until = 0.0
    """The `time.time()` before which the run must not end, so that its shared resource can see a late fault."""
    late_fault_delay = 0.0
    """As `LateFault.delay`, for a late fault that it saw itself."""

    def before_step(self, is_check: bool) -> None:
        """Called before each step. One that is no check is an action."""

    def follow_system(self) -> None:
        """Called when `ScenarioContext.system` has changed."""

    def after_step(self, step: str, failed: bool) -> None:
        """Called after each step. Evidence attached here belongs to that step."""

    def setup_fault(self) -> str | None:
        """Why nothing that it saw can be trusted, such as the death of its display. The scenario is then broken."""
        return None

    def finish(self, failed: bool) -> None:
        """Attaches the closing evidence. Raises ProductFault for a fault that no step saw, such as a crash."""
