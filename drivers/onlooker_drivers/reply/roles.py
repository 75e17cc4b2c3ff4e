"""Decides whether a version of a message is an answer, a note of progress or a placeholder.

With the scripted model, the answer is the text that carries its words. Otherwise the wording is all there is to go by.
"""

import math
import re
from collections.abc import Sequence

from onlooker_drivers.core.text import fold
from onlooker_drivers.reply.document import NodeKind, find
from onlooker_drivers.reply.placeholders import placeholder_within, role_beside_controls, role_of_text
from onlooker_drivers.reply.reading import Reading
from onlooker_drivers.reply.scripted_text import ScriptedText
from onlooker_drivers.reply.timeline import Role
from onlooker_drivers.scripted_model.record import ModelRecord
from onlooker_drivers.scripted_model.script import Failure, Hold, Part, Pause

# Slack refuses an empty message, so bots send one of these in its place.
_INVISIBLE = " \t\r\n\u00a0\u00ad\u200b\u200c\u200d\u200e\u2060\u2800\u3000\u3164\ufeff"
_LEADING_SIGNS = re.compile(r"^\W+")


class RoleClassifier:
    def __init__(self, intended: Reading | None = None, question: str = "", placeholders: Sequence[str] = ()) -> None:
        """`intended` is the scripted answer. `placeholders` is the setting: how a project's waiting messages begin."""
        self._scripted = intended.body.strip() if intended else ""
        self._script = ScriptedText(self._scripted, question)
        self.knows_the_answer = self._script.is_for_reading
        self._placeholders = tuple(filter(None, map(_comparable, placeholders)))

    def role(self, reading: Reading) -> Role:
        """ANSWER if it carries the script's words. Other text that reads like an answer is OWN_WORDS."""
        body = reading.body.strip(_INVISIBLE)
        guess = self._guess(reading, body)
        if self._scripted and self._script.is_in(body, looks_like_a_note=guess is not Role.ANSWER):
            return Role.ANSWER
        return Role.OWN_WORDS if guess is Role.ANSWER else guess

    def own_words_answer_from(self, model: ModelRecord, script: Sequence[Part], *, cut_short: bool) -> float:
        """From when, as `time.time()`, the product's own words are its answer, as the model's are not to be had."""
        if not model.calls or not self.knows_the_answer:
            return -math.inf
        outcome = model.calls[-1].outcome
        gave_up = outcome == "hung up" and any(isinstance(part, Pause | Hold | Failure) for part in script)
        return (
            model.calls[0].started
            if cut_short or gave_up or outcome in ("failed", "refused", "called a tool")
            else math.inf
        )

    def placeholder(self, reading: Reading, role: Role) -> str:
        """The part of a message that only says that more is coming, unless the scripted answer itself has it."""
        text = reading.body if role is Role.PLACEHOLDER else placeholder_within(reading)
        if not text and self._is_a_named_placeholder(reading):
            text = reading.body.strip().partition("\n")[0]
        return "" if self._scripted.startswith(text) or self._scripted.endswith(text) else text

    def _guess(self, reading: Reading, body: str) -> Role:
        if self._is_a_named_placeholder(reading):
            return Role.PLACEHOLDER
        if reading.has_code:
            return Role.ANSWER
        if reading.controls:
            return role_beside_controls(body, reading.controls)
        if body.strip():
            return role_of_text(body)
        if reading.tasks:
            return Role.PROGRESS
        return Role.ANSWER if any(find(reading.nodes, NodeKind.IMAGE)) else Role.NOTHING

    def _is_a_named_placeholder(self, reading: Reading) -> bool:
        """Whether it begins as one of `placeholders` does, as it is drawn or as it was sent."""
        if not self._placeholders:
            return False
        forms = [reading.body, _LEADING_SIGNS.sub("", reading.body), *(each.source for each in reading.fields[:1])]
        return any(_comparable(form).startswith(self._placeholders) for form in forms)


def _comparable(text: str) -> str:
    return fold(text.replace("\ufe0f", ""))
