"""Collects what a scenario's steps say about the model's next answer, and makes a script of it."""

from dataclasses import dataclass, field

from onlooker_drivers.scripted_model.long_answers import long_answer
from onlooker_drivers.scripted_model.script import Part, Say, Script

_LONGEST_SECONDS = 3


@dataclass
class AnswerPlan:
    answer: str | None = None
    first: list[Part] = field(default_factory=list)
    """What comes before the answer: reasoning, a tool call, a refusal."""
    halfway: list[Part] = field(default_factory=list)
    """What interrupts the answer in the middle: a pause, a hold, a failure."""
    pace: float | None = None

    def add(self, paragraphs: str) -> None:
        self.answer = f"{self.answer}\n\n{paragraphs}" if self.answer else paragraphs

    def script(self, pause_in_markup: float = 0) -> Script | None:
        """None if no step has changed the plan. Without an `answer`, `long_answer()` is used."""
        if self == AnswerPlan():
            return None
        answer = long_answer() if self.answer is None else self.answer
        middle = _middle(answer) if self.halfway else 0
        parts = (*self.first, Say(answer[:middle]), *self.halfway, Say(answer[middle:]))
        pace = self.pace or max(Script.pace, len(answer) / _LONGEST_SECONDS)
        return Script(tuple(part for part in parts if part != Say("")), pace, pause_in_markup=pause_in_markup)


def _middle(answer: str) -> int:
    """Where to insert `halfway`: just after a space, as a bot may hold back a word that could still grow."""
    half = len(answer) // 2
    return answer.find(" ", half) + 1 or half
