"""The Chrome extension as a target."""

from pathlib import Path
from typing import TYPE_CHECKING

from onlooker_drivers.core.scenario_context import ScenarioContext
from onlooker_drivers.target.interface import Table, Target
from onlooker_drivers.target.product_folder import ProductFolder

if TYPE_CHECKING:
    from onlooker_drivers.extension.driver import ExtensionDriver
    from onlooker_drivers.extension.settings import ExtensionSettings
    from onlooker_drivers.scripted_model.driver import ModelDriver
    from onlooker_drivers.services.driver import Services

_BUILT = ["dist", "build", "out", ".output/chrome-mv3", "build/chrome-mv3-prod", "dist/chrome", "build/extension"]
_UNBUILT = [".", "extension", "src", "public", "app", "static"]
_FRAMEWORK_OUTPUTS = {"wxt": ".output/chrome-mv3", "plasmo": "build/chrome-mv3-prod", "@crxjs/vite-plugin": "dist"}


class ExtensionTarget(Target["ExtensionSettings", "ExtensionDriver"]):
    name = "extension"
    title = "Chrome extension"
    example_settings = 'path = "dist"\npages = "pages"'
    opening_step = 'Given the page "…" is open'
    page_kinds = ("main window", "window", "popup", "side panel", "options page")

    def settings_type(self) -> type["ExtensionSettings"]:
        from onlooker_drivers.extension.settings import ExtensionSettings

        return ExtensionSettings

    def driver_type(self) -> type["ExtensionDriver"]:
        from onlooker_drivers.extension.driver import ExtensionDriver

        return ExtensionDriver

    def new_driver(
        self, settings: "ExtensionSettings", scenario: ScenarioContext, services: "Services", model: "ModelDriver"
    ) -> "ExtensionDriver":
        return self.driver_type()(settings, scenario, services, model)

    def generated_paths(self, settings: "ExtensionSettings") -> list[Path]:
        return settings.output_folders() + ([settings.path] if settings.build else [])

    def recognise(self, folder: ProductFolder) -> Table | None:
        found = [path for path in _BUILT + _UNBUILT if "manifest_version" in folder.read_json(f"{path}/manifest.json")]
        built = [path for name, path in _FRAMEWORK_OUTPUTS.items() if name in folder.dependencies]
        built += [path for path in found if path in _BUILT]
        if not built and not found:
            return None
        if "build" not in folder.scripts:
            return {"path": (built or found)[0], "pages": "pages"}
        path = built[0] if built else "dist"
        return {"path": path, "pages": "pages", "build": ["npm", "run", "build"], "outputs": [f"{path}/manifest.json"]}

    def starter_files(self, folder: ProductFolder, table: Table, features: str) -> dict[str, bytes]:
        return super().starter_files(folder, table, features) | {"pages/first.html": self.template("first.html")}
