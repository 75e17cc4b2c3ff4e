"""Reserves a prompt for one scenario, so that parallel scenarios never get each other's scripted answer."""

import threading
from dataclasses import dataclass
from itertools import count

from onlooker_drivers.scripted_model.cues import normalize_cue
from onlooker_drivers.scripted_model.model import ScriptedModel
from onlooker_drivers.scripted_model.script import DEFAULT_SCRIPT, Script

_MOST_WORDS_IN_A_COMMAND = 3


@dataclass
class _Reservation:
    prompt: str
    scripted: bool
    scenarios: set[str]


class PromptReservations:
    """A prompt with no script is reserved too: otherwise another scenario's shorter cue could match a part of it."""

    def __init__(self, model: ScriptedModel) -> None:
        self._model = model
        self._by_cue: dict[str, _Reservation] = {}
        self._released = threading.Condition()
        self._references = count(1)

    def reserve(self, scenario_key: str, prompt: str, script: Script | None, timeout: float) -> str:
        """Registers the script, and returns the text to send, which is also its cue.

        If another scenario has the prompt, "(ref N)" is appended. That could spoil an exact command, so a prompt that
        may be one first waits up to `timeout` for its release.
        """
        may_be_a_command = script is None or len(prompt.split()) <= _MOST_WORDS_IN_A_COMMAND
        with self._released:
            timeout = timeout if may_be_a_command else 0
            if not self._released.wait_for(lambda: self._is_free(prompt, scenario_key, script), timeout):
                prompt = f"{prompt} (ref {next(self._references)})"
            reservation = self._by_cue.get(normalize_cue(prompt))
            if reservation and not reservation.scripted and script is None:
                reservation.scenarios.add(scenario_key)
            else:
                self._by_cue[normalize_cue(prompt)] = _Reservation(prompt, script is not None, {scenario_key})
                self._model.script(prompt, script or DEFAULT_SCRIPT)
        return prompt

    def release(self, scenario_key: str) -> None:
        """Ends all of the scenario's reservations."""
        with self._released:
            for cue, reservation in list(self._by_cue.items()):
                reservation.scenarios.discard(scenario_key)
                if not reservation.scenarios:
                    del self._by_cue[cue]
                    self._model.forget(reservation.prompt)
            self._released.notify_all()

    def _is_free(self, prompt: str, scenario_key: str, script: Script | None) -> bool:
        held = self._by_cue.get(normalize_cue(prompt))
        return held is None or held.scenarios == {scenario_key} or (script is None and not held.scripted)
