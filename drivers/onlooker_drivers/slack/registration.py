"""The Slack bot as a target."""

from collections.abc import Iterator, Mapping, Set
from typing import TYPE_CHECKING, ClassVar

from onlooker_drivers.core.diagnosis import Diagnosis
from onlooker_drivers.core.scenario_context import RunContext, ScenarioContext
from onlooker_drivers.slack.capabilities import CAPABILITIES, need_for
from onlooker_drivers.slack.recognition import place_to_ask, recognise_bot
from onlooker_drivers.target.interface import OpenProject, OpenRun, Table, Target
from onlooker_drivers.target.product_folder import ProductFolder

if TYPE_CHECKING:
    from typer import Typer

    from onlooker_drivers.scripted_model.driver import ModelDriver
    from onlooker_drivers.services.driver import Services
    from onlooker_drivers.slack.driver import SlackDriver
    from onlooker_drivers.slack.settings import SlackSettings


class SlackTarget(Target["SlackSettings", "SlackDriver"]):
    name = "slack"
    title = "Slack bot"
    example_settings = 'command = "node bot.js"'
    live_service = "the live Slack workspace"
    needs = (
        "LOCAL_SLACK",
        "STARTED_BOT",
        "BOT_TO_ITSELF",
        "SOCKET_MODE",
        "INTERACTIVITY",
        *map(need_for, CAPABILITIES),
    )
    """With BOT_TO_ITSELF no other Slack scenario runs meanwhile. `skipping.py` says what the others skip."""
    tags: ClassVar[Mapping[str, str]] = {"local-only": "LOCAL_SLACK"}
    exclusive_need = "BOT_TO_ITSELF"
    restart_needs = ("BOT_TO_ITSELF", "STARTED_BOT")

    def settings_type(self) -> type["SlackSettings"]:
        from onlooker_drivers.slack.settings import SlackSettings

        return SlackSettings

    def driver_type(self) -> type["SlackDriver"]:
        from onlooker_drivers.slack.driver import SlackDriver

        return SlackDriver

    def new_driver(
        self, settings: "SlackSettings", scenario: ScenarioContext, services: "Services", model: "ModelDriver"
    ) -> "SlackDriver":
        return self.driver_type()(settings, scenario, model)

    def skip_reason(self, settings: "SlackSettings", needs: Set[str], run: RunContext) -> str | None:
        from onlooker_drivers.slack.skipping import skip_reasons

        return next(skip_reasons(settings, needs, run), None)

    def concurrency(self, settings: "SlackSettings") -> int:
        return settings.conversations

    def diagnose(self, settings: "SlackSettings | None", live: bool, open_run: OpenRun) -> Iterator[Diagnosis]:
        if live and settings is None:
            yield Diagnosis("Live Slack", False, "The settings have no [slack] section. Add one, with [slack.live].")
        elif live and settings:
            from onlooker_drivers.slack.live.doctor import examine

            with open_run() as run:
                yield from examine(settings, run)

    def commands(self, open_project: "OpenProject[SlackSettings]") -> "Typer":
        from onlooker_drivers.slack.commands import slack_commands

        return slack_commands(open_project)

    def recognise(self, folder: ProductFolder) -> Table | None:
        return recognise_bot(folder)

    def starter_files(self, folder: ProductFolder, table: Table, features: str) -> dict[str, bytes]:
        if place := place_to_ask(folder, table):
            feature = self.template("slack-private.feature").replace(b"PLACE", place.encode())
            return {f"{features}slack.feature": feature}
        return super().starter_files(folder, table, features)
