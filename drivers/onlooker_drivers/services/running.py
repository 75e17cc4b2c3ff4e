"""Starts one service, and keeps it for the whole run."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPException
from urllib.request import ProxyHandler, build_opener

from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.core.processes import Process, child_environment, fill, free_port
from onlooker_drivers.core.scenario_context import RunContext
from onlooker_drivers.scripted_model.access import ModelAccess
from onlooker_drivers.services.settings import ServiceSettings

_PROBE_TIMEOUT = 5


class RunningService:
    def __init__(self, process: Process, ready_url: str) -> None:
        self._process = process
        self._ready_url = ready_url

    def ready_url(self) -> str:
        """With its port filled in."""
        self.check_running()
        return self._ready_url

    def check_running(self) -> None:
        if (code := self._process.exit_code) is not None:
            raise SetupError(self._process.explain(f"exited with code {code} during the run"))

    def output(self) -> str:
        return self._process.output()


@contextmanager
def running_service(
    run: RunContext, settings: ServiceSettings, name: str, model: ModelAccess | None
) -> Iterator[RunningService]:
    port = free_port()
    url = fill(settings.ready_url, port=port)
    if _answers(url):
        raise SetupError(
            f"Something already answers at {url}, and would be taken for the service {name}. "
            "Stop it, or use {port} in the service's `command` or `env` and in `ready_url`."
        )
    environment = child_environment(settings.env, port=port)
    with Process(
        f"The service {name}",
        [fill(word, port=port) for word in settings.command],
        cwd=settings.cwd,
        env=model.environment(environment) if model else environment,
        log=run.log("service-" + re.sub(r"\W+", "-", name).strip("-")),
    ) as process:
        process.wait_until(
            lambda: _answers(url),
            doing=f"answering at {url}",
            timeout=settings.ready_timeout,
            fix="In [[services]], `command` has to keep running and `ready_url` has to answer with success "
            "within `ready_timeout`.",
        )
        yield RunningService(process, url)


def _answers(url: str) -> bool:
    try:
        # A proxy in the environment would answer in the service's place.
        with build_opener(ProxyHandler({})).open(url, timeout=_PROBE_TIMEOUT):
            return True
    except (OSError, HTTPException):
        return False
