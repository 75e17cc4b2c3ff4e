"""Lends a prompt's words to one script at a time, so that scenarios that ask alike never swap answers."""

import threading
from dataclasses import dataclass
from itertools import count

from onlooker_drivers.scripted_model.cues import DEFAULT_ANSWER, cue_key
from onlooker_drivers.scripted_model.model import ScriptedModel
from onlooker_drivers.scripted_model.script import Say, Script

DEFAULT_SCRIPT = Script((Say(DEFAULT_ANSWER),))
_LONGEST_COMMAND = 3


@dataclass
class _Reservation:
    words: str
    scripted: bool
    holders: set[str]


class PromptReservations:
    """A prompt with no script is lent too: otherwise another scenario's shorter cue could match a part of it."""

    def __init__(self, model: ScriptedModel, patience: float) -> None:
        self._model = model
        self._patience = patience
        self._loans: dict[str, _Reservation] = {}
        self._returned = threading.Condition()
        self._references = count(1)

    def borrow(self, holder: str, words: str, script: Script | None) -> str:
        """The words to send, which are also the cue.

        On a clash, words that may be an exact command wait for their turn. A question for the model gets a reference.
        """
        may_be_a_command = script is None or len(words.split()) <= _LONGEST_COMMAND
        with self._returned:
            patience = self._patience if may_be_a_command else 0
            if not self._returned.wait_for(lambda: self._is_free(words, holder, script), patience):
                words = f"{words} (ref {next(self._references)})"
            loan = self._loans.get(cue_key(words))
            if loan and not loan.scripted and script is None:
                loan.holders.add(holder)
            else:
                self._loans[cue_key(words)] = _Reservation(words, script is not None, {holder})
                self._model.script(words, script or DEFAULT_SCRIPT)
        return words

    def give_back(self, holder: str) -> None:
        with self._returned:
            for cue, loan in list(self._loans.items()):
                loan.holders.discard(holder)
                if not loan.holders:
                    del self._loans[cue]
                    self._model.forget(loan.words)
            self._returned.notify_all()

    def _is_free(self, words: str, holder: str, script: Script | None) -> bool:
        loan = self._loans.get(cue_key(words))
        return loan is None or loan.holders == {holder} or (script is None and not loan.scripted)
