"""Starts a web app's server once a run, and again if it has died."""

import ssl
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from urllib.parse import quote, urlsplit

from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.core.processes import Process, child_environment, fill, free_port
from onlooker_drivers.core.scenario_context import RunContext
from onlooker_drivers.core.shared_resources import LateFault
from onlooker_drivers.scripted_model.access import ModelAccess
from onlooker_drivers.web.settings import WebSettings

_PROBE_TIMEOUT = 5
_STILL_STARTING = {502, 503, 504}


@dataclass
class _Start:
    """One process of the server."""

    process: Process
    scenarios: list[str] = field(default_factory=list)
    is_death_reported: bool = False

    def death(self, when: str) -> str | None:
        code = self.process.exit_code
        return None if code is None else self.process.explain(f"exited with code {code} {when}")


class WebServer:
    def __init__(self, run: RunContext, settings: WebSettings, model: ModelAccess | None) -> None:
        self._model = model
        self._run = run
        self._settings = settings
        self._port = free_port()
        self._url = fill(settings.url, port=self._port)
        self._starts: list[_Start] = []
        self._by_scenario: dict[str, _Start] = {}
        self._failure: SetupError | None = None
        self._lock = threading.Lock()

    def url_for(self, scenario: str) -> str:
        """Its address, once it answers. If it has failed to start, later scenarios are told so at once."""
        with self._lock:
            if self._failure:
                raise self._failure
            if not self._starts or self._starts[-1].process.exit_code is not None:
                self.stop()
                try:
                    self._start()
                except SetupError as error:
                    self._failure = error
                    raise
            self._starts[-1].scenarios.append(scenario)
            self._by_scenario[scenario] = self._starts[-1]
        return self._url

    def death_during(self, scenario: str) -> str | None:
        start = self._by_scenario[scenario]
        death = start.death("during the scenario")
        start.is_death_reported |= bool(death)
        return death

    def explain(self, scenario: str, what_happened: str, fix: str = "") -> str:
        return self._by_scenario[scenario].process.explain(what_happened, fix)

    def output(self, scenario: str) -> str:
        return self._by_scenario[scenario].process.output()

    def late_faults(self) -> list[LateFault]:
        """A death between two scenarios is put down to the last that had used the server."""
        unreported = [start for start in self._starts if start.scenarios and not start.is_death_reported]
        deaths = [(start.scenarios[-1], start.death("after the scenario")) for start in unreported]
        return [LateFault(scenario, death) for scenario, death in deaths if death]

    def stop(self) -> None:
        if self._starts:
            self._starts[-1].process.stop()

    def _start(self) -> None:
        settings, url, port = self._settings, self._url, self._port
        check_address_is_free(url)
        # Many development servers would open the person's own browser.
        environment = child_environment({"BROWSER": "none", **settings.env}, port=port)
        process = Process(
            "The web app's server",
            [fill(word, port=port) for word in settings.command or ()],
            cwd=settings.cwd,
            env=self._model.environment(environment) if self._model else environment,
            log=self._run.log(f"web-{len(self._starts) + 1}" if self._starts else "web"),
        )
        self._starts.append(_Start(process))
        try:
            process.wait_until(
                lambda: status_at(url) not in {None, *_STILL_STARTING},
                doing=f"answering at {url}",
                timeout=settings.start_timeout,
                fix="In [web], `command` has to keep running and to serve `url` within `start_timeout`.",
            )
        except SetupError:
            # One that keeps answering with an error has started, and the scenario judges that answer.
            if process.exit_code is not None or status_at(url) is None:
                raise


@contextmanager
def web_server(run: RunContext, settings: WebSettings, model: ModelAccess | None = None) -> Iterator[WebServer]:
    server = WebServer(run, settings, model)
    try:
        yield server
    finally:
        server.stop()


def check_address_is_free(url: str) -> None:
    if status_at(url) is not None:
        raise SetupError(
            f"Something already answers at {url}, and would be taken for the web app. Stop it, or use {{port}} "
            "in `command` or `env` and in `url`. To test what runs there, leave `command` out of [web]."
        )


def status_at(url: str) -> int | None:
    """None if nothing answers, and 0 for a certificate that is not trusted. It follows no redirect or proxy."""
    parts = urlsplit(url)
    connection_type = HTTPSConnection if parts.scheme == "https" else HTTPConnection
    try:
        with closing(connection_type(parts.hostname or "", parts.port, timeout=_PROBE_TIMEOUT)) as connection:
            connection.request("GET", quote(parts.path or "/", safe="/%"), headers={"Accept": "text/html"})
            response = connection.getresponse()
            # A server logs a traceback when its reader leaves early.
            response.read()
            return response.status
    except ssl.SSLCertVerificationError:
        return 0
    except (OSError, HTTPException):
        return None
