"""The web app as a target."""

from pathlib import Path
from typing import TYPE_CHECKING

from onlooker_drivers.core.diagnosis import Diagnosis
from onlooker_drivers.core.scenario_context import ScenarioContext
from onlooker_drivers.target.interface import OpenRun, Table, Target
from onlooker_drivers.target.product_folder import ProductFolder

if TYPE_CHECKING:
    from onlooker_drivers.scripted_model.driver import ModelDriver
    from onlooker_drivers.services.driver import Services
    from onlooker_drivers.web.driver import WebDriver
    from onlooker_drivers.web.settings import WebSettings


class WebTarget(Target["WebSettings", "WebDriver"]):
    name = "web"
    title = "Web app"
    example_settings = 'command = "npm run dev -- --port {port}"\nurl = "http://localhost:{port}/"'
    opening_step = "Given the web app is open"
    is_recognised_only_alone = True

    def settings_type(self) -> type["WebSettings"]:
        from onlooker_drivers.web.settings import WebSettings

        return WebSettings

    def driver_type(self) -> type["WebDriver"]:
        from onlooker_drivers.web.driver import WebDriver

        return WebDriver

    def new_driver(
        self, settings: "WebSettings", scenario: ScenarioContext, services: "Services", model: "ModelDriver"
    ) -> "WebDriver":
        return self.driver_type()(settings, scenario, services.backend_faults, model)

    def generated_paths(self, settings: "WebSettings") -> list[Path]:
        return settings.output_folders()

    def diagnose(self, settings: "WebSettings | None", live: bool, open_run: OpenRun) -> list[Diagnosis]:
        from onlooker_drivers.web.diagnosis import diagnose_server

        return [diagnose_server(settings)] if settings else []

    def has_a_shared_server(self, settings: "WebSettings") -> bool:
        return bool(settings.command)

    def recognise(self, folder: ProductFolder) -> Table | None:
        from onlooker_drivers.web.recognition import recognise_web_app

        return recognise_web_app(folder)
