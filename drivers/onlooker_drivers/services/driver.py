"""Starts the [[services]] that a scenario needs, and checks afterwards that they still run."""

from collections.abc import Sequence

from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.core.evidence import Media, shared_log
from onlooker_drivers.core.scenario_context import Driver, ScenarioContext
from onlooker_drivers.scripted_model.driver import ModelDriver
from onlooker_drivers.services.backend_faults import BackendFaults
from onlooker_drivers.services.running import RunningService, running_service
from onlooker_drivers.services.settings import ServiceSettings


class Services(Driver):
    def __init__(self, settings: Sequence[ServiceSettings], scenario: ScenarioContext, model: ModelDriver) -> None:
        self._model = model
        self._scenario = scenario
        self._settings = {
            f"{number} ({each.name})" if each.name else str(number): each for number, each in enumerate(settings, 1)
        }
        self.backend_faults = BackendFaults()
        self._used: dict[str, RunningService] = {}

    def wait_until_ready(self, target: str) -> list[tuple[ServiceSettings, str]]:
        """Starts this target's services in order, as one may need another. Gives each with its `ready_url`."""
        ready = []
        for name, settings in self._settings.items():
            if settings.targets is None or target in settings.targets:
                served = settings.targets or self._scenario.run.scripted_targets
                model = self._model.shared_access(*served) if settings.model == "scripted" else None
                service = self._scenario.shared.once(running_service, self._scenario.run, settings, name, model)
                ready.append((settings, service.ready_url()))
                self._used[name] = service
        return ready

    def finish(self, failed: bool) -> None:
        for name, service in self._used.items() if failed else ():
            self._scenario.evidence.attach(
                f"Log of service {name}", shared_log("service", service.output()), Media.TEXT
            )
        for service in self._used.values():
            service.check_running()
        if not (failed or self.backend_faults.listeners) and self.backend_faults.never_struck("it"):
            raise SetupError("A backend fault strikes a product on a screen, and this scenario opened none.")
