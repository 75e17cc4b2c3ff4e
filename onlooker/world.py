"""One scenario's drivers. Each is imported and started when a step first asks for it."""

from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from behave.runner import Context

from onlooker_drivers.core.errors import SetupError, Unavailable
from onlooker_drivers.core.evidence import Evidence

if TYPE_CHECKING:
    from onlooker.settings import Settings
    from onlooker_drivers.core.scenario_context import Driver, ScenarioContext
    from onlooker_drivers.desktop.driver import DesktopDriver
    from onlooker_drivers.extension.driver import ExtensionDriver
    from onlooker_drivers.screen.driver import Screen
    from onlooker_drivers.screen.locations import BaseScreenDriver
    from onlooker_drivers.services.driver import Services
    from onlooker_drivers.slack.driver import SlackDriver

D = TypeVar("D", bound="Driver")
S = TypeVar("S")


class World:
    def __init__(self, settings: "Settings", scenario: "ScenarioContext") -> None:
        self.settings = settings
        self.scenario = scenario
        self.drivers: list[Driver] = []
        self._surfaces: BaseScreenDriver | None = None

    @property
    def evidence(self) -> Evidence:
        return self.scenario.evidence

    @cached_property
    def services(self) -> "Services":
        from onlooker_drivers.services.driver import Services

        return self._adopt(Services(self.settings.services, self.scenario))

    @cached_property
    def slack(self) -> "SlackDriver":
        from onlooker_drivers.slack.driver import SlackDriver

        return self._adopt(SlackDriver(self._section(self.settings.slack, "slack"), self.scenario))

    @cached_property
    def desktop(self) -> "DesktopDriver":
        from onlooker_drivers.desktop.driver import DesktopDriver

        self._surfaces = driver = DesktopDriver(self._section(self.settings.desktop, "desktop"), self.scenario)
        return self._adopt(driver)

    @cached_property
    def extension(self) -> "ExtensionDriver":
        from onlooker_drivers.extension.driver import ExtensionDriver

        section = self._section(self.settings.extension, "extension")
        self._surfaces = driver = ExtensionDriver(section, self.scenario, self.services)
        return self._adopt(driver)

    @property
    def screen(self) -> "Screen":
        """The screen of the desktop app or the browser, whichever was opened last."""
        from onlooker_drivers.screen.driver import Screen

        if self._surfaces is None:
            raise SetupError(
                'Nothing is on screen yet. Start with `Given the desktop app is open` or `Given the page "…" is open`.'
            )
        return Screen(self._surfaces, self.scenario)

    def _section(self, section: S | None, name: str) -> S:
        """A target's settings, once the backends that it may need are up."""
        if section is None:
            raise Unavailable(f"the settings have no [{name}] section")
        if self.settings.services:
            self.services.wait_until_ready(name)
        return section

    def _adopt(self, driver: D) -> D:
        self.drivers.append(driver)
        return driver


def world(context: Context) -> World:
    """The running scenario's drivers."""
    if "onlooker" not in context:
        raise SetupError("This step runs only under Onlooker's runner. Run `onlooker init` to set behave up for it.")
    current: World = context.onlooker
    return current
