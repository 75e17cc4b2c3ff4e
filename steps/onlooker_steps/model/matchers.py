"""Matchers for the record of the model's calls."""

from onlooker_drivers.core.text import fold, shorten
from onlooker_drivers.reply.findings import excerpt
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
