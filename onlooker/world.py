"""One scenario's drivers. Each is imported and started when a step first asks for it."""

from functools import cached_property
from typing import TYPE_CHECKING, Any, cast

from behave.runner import Context

from onlooker.targets import TARGETS, TargetDrivers
from onlooker_drivers.core.errors import SetupError, Unavailable
from onlooker_drivers.core.evidence import Evidence
from onlooker_drivers.target.interface import D, Target

if TYPE_CHECKING:
    from onlooker.settings import Settings
    from onlooker_drivers.core.scenario_context import Driver, ScenarioContext
    from onlooker_drivers.screen.driver import Screen
    from onlooker_drivers.screen.locations import ScreenTarget
    from onlooker_drivers.scripted_model.driver import ModelDriver
    from onlooker_drivers.services.driver import Services


class World(TargetDrivers):
    """What `world(context)` returns. Besides these members, it has each target's driver under the target's name."""

    def __init__(self, settings: "Settings", scenario: "ScenarioContext") -> None:
        self.settings = settings
        self.scenario = scenario
        self._drivers: dict[str, Driver] = {}
        self._surfaces: ScreenTarget | None = None

    @property
    def evidence(self) -> Evidence:
        return self.scenario.evidence

    @property
    def drivers(self) -> list["Driver"]:
        """Those made so far, oldest first."""
        return list(self._drivers.values())

    @cached_property
    def model(self) -> "ModelDriver":
        from onlooker_drivers.scripted_model.driver import ModelDriver

        self._drivers["model"] = model = ModelDriver(self.scenario)
        return model

    @cached_property
    def services(self) -> "Services":
        from onlooker_drivers.services.driver import Services

        self._drivers["services"] = services = Services(self.settings.services, self.scenario, self.model)
        return services

    def is_in_use(self, target: str) -> bool:
        """Whether a step has asked for the driver of the target with that name."""
        return target in self._drivers

    def driver_for(self, target: Target[Any, D]) -> D:
        """The target's driver. The first call starts the services that it needs."""
        if target.name not in self._drivers:
            section = self.settings.section(target)
            if section is None:
                raise Unavailable(f"the settings have no [{target.name}] section")
            self.services.wait_until_ready(target.name)
            self._drivers[target.name] = target.new_driver(section, self.scenario, self.services, self.model)
            if target.opening_step:
                self._surfaces = cast("ScreenTarget", self._drivers[target.name])
        return cast(D, self._drivers[target.name])

    @property
    def screen(self) -> "Screen":
        """The screen of the target that was opened last."""
        from onlooker_drivers.screen.driver import Screen

        if self._surfaces is None:
            steps = " or ".join(f"`{target.opening_step}`" for target in TARGETS if target.opening_step)
            raise SetupError(f"Nothing is on screen yet. Start with {steps}.")
        return Screen(self._surfaces, self.scenario)


def world(context: Context) -> World:
    """The running scenario's drivers."""
    if "onlooker" not in context:
        raise SetupError("This step runs only under Onlooker's runner. Run `onlooker init` to set behave up for it.")
    current: World = context.onlooker
    return current
