"""Starts the scripted model, and controls it from any thread."""

from collections.abc import Iterator
from contextlib import contextmanager

from onlooker_drivers.core.background_loop import BackgroundLoop
from onlooker_drivers.core.waiting import eventually
from onlooker_drivers.scripted_model.record import ModelRecord
from onlooker_drivers.scripted_model.script import Script
from onlooker_drivers.scripted_model.script_registry import ScriptRegistry
from onlooker_drivers.scripted_model.server import application


class ScriptedModel:
    """Answers a request with the script whose cue (prompt text) comes last in it. A script can answer many calls."""

    def __init__(self, background: BackgroundLoop) -> None:
        self._background = background
        self._scripts = ScriptRegistry()
        self._url = self.listen("")

    def listen(self, client: str) -> str:
        """Serves at one more address, for a product that serves one scenario at a time, and returns it."""
        return self._background.serve(application(self._scripts, client))

    def join(self, scenario_key: str, client: str = "") -> None:
        """Notes a running scenario, whose own product is this client."""
        self._background.call(lambda: self._scripts.join(scenario_key, client))

    def assign(self, scenario_key: str, cue: str) -> None:
        """Makes this the scenario's latest question, which a request in other words may be taken for."""
        self._background.call(lambda: self._scripts.assign(scenario_key, cue))

    def leave(self, scenario_key: str) -> None:
        self._background.call(lambda: self._scripts.leave(scenario_key))

    def url(self) -> str:
        """The base address, with no path: `http://127.0.0.1:port`."""
        return self._url

    def script(self, cue: str, script: Script) -> None:
        """Answers requests that contain `cue` with `script`, replacing any earlier script and its record."""
        self._background.call(lambda: self._scripts.add(cue, script))

    def release(self, cue: str, hold: str = "") -> None:
        """Lets calls past the Hold of that name, now and later."""
        self._background.call(lambda: self._scripts.release(cue, hold))

    def record(self, cue: str) -> ModelRecord:
        """The calls that matched the cue so far. Empty if it has no script."""
        return self._background.call(lambda: self._scripts.record(cue))

    def wait_until_idle(self, cue: str, timeout: float) -> ModelRecord:
        """The record, once no call is in flight or time is up."""
        return eventually(lambda: self.record(cue), lambda record: not record.in_flight, timeout=timeout)

    def forget(self, *cues: str) -> None:
        """Drops scripts and records. A call that is held or stalled ends there, as a finished answer."""
        self._background.call(lambda: self._scripts.forget(cues))


@contextmanager
def scripted_model() -> Iterator[ScriptedModel]:
    with BackgroundLoop() as background:
        yield ScriptedModel(background)
