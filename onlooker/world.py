"""One scenario's drivers. Each is imported and started when a step first asks for it."""

from functools import cached_property
from typing import TYPE_CHECKING, Any, cast

from behave.runner import Context

from onlooker.needs import Need
from onlooker.targets import TARGETS, TargetDrivers
from onlooker_drivers.core.errors import SetupError, Unavailable
from onlooker_drivers.core.evidence import Evidence
from onlooker_drivers.target.interface import D, Target

if TYPE_CHECKING:
    from onlooker.settings import Settings
    from onlooker_drivers.core.scenario_context import Driver, ScenarioContext
    from onlooker_drivers.reply.bot import Bot
    from onlooker_drivers.reply.settings import ReplySettings
    from onlooker_drivers.screen.chat.driver import ChatDriver
    from onlooker_drivers.screen.driver import Screen
    from onlooker_drivers.screen.locations import ScreenTarget
    from onlooker_drivers.scripted_model.driver import ModelDriver
    from onlooker_drivers.services.driver import Services


class World(TargetDrivers):
    """What `world(context)` returns. Besides these members, it has each target's driver under the target's name."""

    def __init__(self, settings: "Settings", scenario: "ScenarioContext", needs: Need = Need.NOTHING) -> None:
        self._needs = needs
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
    def bot(self) -> "Bot":
        """The bot that the scenario talks to: its target's driver, or `chat` if that target has a screen."""
        target = self._bot_target()
        return self.chat if target.opening_step else cast("Bot", self.driver_for(target))

    @cached_property
    def chat(self) -> "ChatDriver":
        """The chat on the screen of that target."""
        from onlooker_drivers.screen.chat.driver import ChatDriver

        target = self._bot_target()
        if not target.opening_step:
            raise SetupError(
                f"This step is for a chat on a screen, and the scenario talks to the bot of [{target.name}]."
            )
        surfaces, section = self.driver_for(target), cast("ReplySettings", self.settings.section(target))
        checks_the_screen = Need.SCREEN_CHECK in self._needs or not self._needs.bot
        chat = ChatDriver(
            target.name, section, surfaces, self.scenario, self.model, checks_the_screen=checks_the_screen
        )
        self._drivers["chat"] = chat
        return chat

    def _bot_target(self) -> Target[Any, Any]:
        """A team's own step may talk to a bot without saying so beforehand."""
        in_use = [target for target in TARGETS if self.is_in_use(target.name)]
        return self._needs.bot or [*in_use, *(target for target, _ in self.settings.configured()), *TARGETS][0]

    @property
    def screen(self) -> "Screen":
        """The screen of the target that was opened last."""
        from onlooker_drivers.screen.driver import Screen

        if self._surfaces is None and (target := self._needs.bot) and target.opening_step:
            self.driver_for(target)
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
