"""Decides whether a version of a message is an answer, a note of progress or a placeholder."""

from collections.abc import Sequence

from onlooker_drivers.core.text import fold
from onlooker_drivers.reply.document import NodeKind, find
from onlooker_drivers.reply.placeholders import placeholder_within, role_of_text
from onlooker_drivers.reply.reading import Reading
from onlooker_drivers.reply.timeline import Role
from onlooker_drivers.reply.words import words

# Slack refuses an empty message, so bots send one of these in its place.
_INVISIBLE = " \t\r\n\u00a0\u00ad\u200b\u200c\u200d\u200e\u2060\u2800\u3000\u3164\ufeff"


class RoleClassifier:
    def __init__(self, intended: Reading | None = None, placeholders: Sequence[str] = ()) -> None:
        """`intended` is the scripted answer. `placeholders` is the setting: how a project's waiting messages begin."""
        self.intended = intended
        self._scripted = intended.body.strip() if intended else ""
        self._scripted_words = words(self._scripted)
        self._placeholders = tuple(map(fold, placeholders))

    def role(self, reading: Reading) -> Role:
        body = reading.body.strip(_INVISIBLE)
        if reading.controls:
            return Role.ANSWER
        if not body.strip():
            if reading.tasks:
                return Role.PROGRESS
            return Role.ANSWER if any(find(reading.nodes, NodeKind.IMAGE)) else Role.NOTHING
        if self._placeholders and fold(body).startswith(self._placeholders):
            role = Role.PLACEHOLDER
        else:
            role = Role.ANSWER if reading.has_code else role_of_text(body)
        return role if role is Role.ANSWER or not self._ends_the_script(body) else Role.ANSWER

    def placeholder(self, reading: Reading, role: Role) -> str:
        """The part of a message that only says that more is coming, unless the scripted answer itself has it."""
        text = reading.body if role is Role.PLACEHOLDER else placeholder_within(reading)
        return "" if self._scripted.startswith(text) or self._scripted.endswith(text) else text

    def _ends_the_script(self, body: str) -> bool:
        said = words(body)
        return bool(said) and self._scripted_words[-len(said) :] == said
