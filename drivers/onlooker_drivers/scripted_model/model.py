"""Starts the scripted model, and controls it from any thread."""

from collections.abc import Iterator
from contextlib import contextmanager

from onlooker_drivers.core.background_loop import BackgroundLoop
from onlooker_drivers.core.waiting import eventually
from onlooker_drivers.scripted_model.cues import Cues
from onlooker_drivers.scripted_model.record import ModelRecord
from onlooker_drivers.scripted_model.script import Script
from onlooker_drivers.scripted_model.server import application


class ScriptedModel:
    """A request gets the script whose cue comes latest in its conversation. No call uses a script up."""

    def __init__(self, background: BackgroundLoop) -> None:
        self._background = background
        self._cues = Cues()
        self._url = background.serve(application(self._cues))

    def url(self) -> str:
        """With no path: `http://127.0.0.1:port`."""
        return self._url

    def script(self, cue: str, script: Script) -> None:
        """`cue` is text that the prompt holds. Scripting it again starts its record afresh."""
        self._background.call(lambda: self._cues.add(cue, script))

    def release(self, cue: str, hold: str = "") -> None:
        """Lets calls past the Hold of that name, now and later."""
        self._background.call(lambda: self._cues.release(cue, hold))

    def record(self, cue: str) -> ModelRecord:
        """Empty for a cue with no script."""
        return self._background.call(lambda: self._cues.record(cue))

    def wait_until_held(self, cue: str, timeout: float) -> bool:
        """Whether a call came to a Hold or a Stall in time. All that precedes it has then been sent."""
        return eventually(lambda: any(call.held for call in self.record(cue).calls), timeout=timeout)

    def wait_until_idle(self, cue: str, timeout: float) -> ModelRecord:
        """The record, once no call is in flight or time is up."""
        return eventually(lambda: self.record(cue), lambda record: not record.in_flight, timeout=timeout)

    def forget(self, *cues: str) -> None:
        """Drops scripts and records. A call that is held or stalled ends there, as a finished answer."""
        self._background.call(lambda: self._cues.forget(cues))


@contextmanager
def scripted_model() -> Iterator[ScriptedModel]:
    with BackgroundLoop() as background:
        yield ScriptedModel(background)
