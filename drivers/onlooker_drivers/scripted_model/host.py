"""The run's one scripted model, as a shared resource."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from onlooker_drivers.core.background_loop import BackgroundLoop
from onlooker_drivers.scripted_model import providers
from onlooker_drivers.scripted_model.access import ModelAccess
from onlooker_drivers.scripted_model.model import ScriptedModel
from onlooker_drivers.scripted_model.ollama_port import OllamaPort
from onlooker_drivers.scripted_model.prompt_reservations import PromptReservations
from onlooker_drivers.scripted_model.script import Script

if TYPE_CHECKING:
    from onlooker_drivers.core.proxy.certificate import RunCertificate


class ModelHost(ScriptedModel):
    """Thread-safe. A client is a product that serves one scenario at a time; "" stands for all the shared ones."""

    def __init__(self, background: BackgroundLoop, folder: Path, cleanups: ExitStack) -> None:
        super().__init__(background)
        self._reservations = PromptReservations(self)
        self._accesses: dict[str, ModelAccess] = {}
        self._lock = threading.Lock()
        self._folder = folder
        self._cleanups = cleanups
        self._ollama_port = cleanups.enter_context(OllamaPort(background, _port(self.url())))

    def access(self, client: str = "") -> ModelAccess:
        """The client's own addresses, by which its requests are told from those of others."""
        # Not at the top, as a Slack bot's run needs no certificate.
        from onlooker_drivers.core.proxy.server import LocalProxy

        with self._lock:
            self._ollama_port.take()
            if client not in self._accesses:
                url = self.listen(client)
                proxy = LocalProxy(self._background, self._certificate, {providers.MODEL_DOMAINS: _port(url)})
                self._accesses[client] = ModelAccess(url, self._cleanups.enter_context(proxy).access, self._folder)
            return self._accesses[client]

    def may_be_bypassed(self) -> bool:
        """Whether another program has Ollama's port, and no product has shown that it finds this model without it."""
        with self._lock:
            return bool(self._accesses) and not self._scripts.was_reached and not self._ollama_port.is_ours

    @cached_property
    def _certificate(self) -> "RunCertificate":
        from onlooker_drivers.core.proxy.certificate import RunCertificate

        return RunCertificate(providers.MODEL_DOMAINS)

    def reserve(self, scenario_key: str, prompt: str, script: Script | None, timeout: float) -> str:
        """Registers the script as the scenario's latest, and returns the text to send, which is also its cue."""
        cue = self._reservations.reserve(scenario_key, prompt, script, timeout)
        self.assign(scenario_key, cue)
        return cue

    def leave(self, scenario_key: str) -> None:
        super().leave(scenario_key)
        self._reservations.release(scenario_key)


@contextmanager
def model_host(folder: Path) -> Iterator[ModelHost]:
    with BackgroundLoop() as background, ExitStack() as cleanups:
        yield ModelHost(background, folder, cleanups)


def _port(url: str) -> int:
    return urlsplit(url).port or 0
