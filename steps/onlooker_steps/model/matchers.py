"""Matchers for the record of the model's calls."""

from itertools import chain

from onlooker_drivers.core.text import fold, shorten
from onlooker_drivers.reply.findings import excerpt
from onlooker_drivers.scripted_model.cues import normalize_cue
from onlooker_drivers.scripted_model.record import ModelRecord
from onlooker_steps.matchers.check import Check


def was_told(text: str) -> Check[ModelRecord]:
    def find_fault(record: ModelRecord) -> str | None:
        if not record.calls:
            return "the model was never asked"
        if fold(text) and fold(text) in fold(record.told):
            return None
        turns = (f"{each.role}: {shorten(fold(each.text), 100)}" for each in record.calls[-1].messages)
        return "it was told only:\n" + excerpt("\n".join(turns), 800)

    return Check(f'a model that was told "{text}"', find_fault)


def was_not_told(text: str) -> Check[ModelRecord]:
    """A request without the question's words counts too, as does text that was put in JSON or stripped of markup."""

    def find_fault(record: ModelRecord) -> str | None:
        if not record.calls:
            return "the model was never asked, so nothing was checked"
        wanted = normalize_cue(text)
        for message in chain(*(call.messages for call in record.calls), record.unmatched):
            for told in (fold(message.text).casefold(), normalize_cue(message.text)):
                if (at := max(told.find(wanted), told.find(fold(text).casefold()))) >= 0:
                    return f"a {message.role} message held it:\n" + excerpt(told[max(0, at - 80) : at + len(text) + 80])
        return None

    return Check(f'a model that was not told "{text}"', find_fault)
