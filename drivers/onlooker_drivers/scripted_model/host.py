"""The run's one scripted model, as a shared resource."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from onlooker_drivers.core.background_loop import BackgroundLoop
from onlooker_drivers.scripted_model.access import ModelAccess
from onlooker_drivers.scripted_model.model import ScriptedModel
from onlooker_drivers.scripted_model.prompt_reservations import PromptReservations
from onlooker_drivers.scripted_model.script import Script


class ModelHost(ScriptedModel):
    """Thread-safe. A client is a product that serves one scenario at a time; "" stands for all the shared ones."""

    def __init__(self, background: BackgroundLoop) -> None:
        super().__init__(background)
        self._reservations = PromptReservations(self)
        self._accesses: dict[str, ModelAccess] = {}
        self._lock = threading.Lock()

    def access(self, client: str = "") -> ModelAccess:
        """The client's own addresses, by which its requests are told from those of others."""
        with self._lock:
            if client not in self._accesses:
                self._accesses[client] = ModelAccess(self.listen(client))
            return self._accesses[client]

    def reserve(self, scenario_key: str, prompt: str, script: Script | None, timeout: float) -> str:
        """Registers the script as the scenario's latest, and returns the text to send, which is also its cue."""
        cue = self._reservations.reserve(scenario_key, prompt, script, timeout)
        self.assign(scenario_key, cue)
        return cue

    def leave(self, scenario_key: str) -> None:
        super().leave(scenario_key)
        self._reservations.release(scenario_key)


@contextmanager
def model_host() -> Iterator[ModelHost]:
    with BackgroundLoop() as background:
        yield ModelHost(background)
