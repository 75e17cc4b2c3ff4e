"""Matchers for what a reader has set while a reply arrives on a screen: their view, selection and draft."""

from collections.abc import Callable

from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.core.text import shorten
from onlooker_drivers.reply.findings import Finding, when
from onlooker_drivers.screen.chat.timeline import ScreenReply
from onlooker_steps.matchers.check import Check
from onlooker_steps.matchers.reply.answer_check import answer_check

_NOTICEABLE_PIXELS = 4
_ACTIONS = {
    "view": "I scroll up in the reply",
    "selection": "I select some words of the reply",
    "draft": 'I start typing "…" to the bot',
}
Value = str | int


def keeps_the_view() -> Check[ScreenReply]:
    def describe(first: Value, later: Value) -> str | None:
        moved = abs(int(later) - int(first))
        return f"it moved by {moved:,} pixels" if moved > _NOTICEABLE_PIXELS else None

    return _stays("view", "a view that stays where I scrolled", describe)


def keeps(what: str) -> Check[ScreenReply]:
    def describe(first: Value, later: Value) -> str | None:
        how = f'became "{shorten(str(later), 80)}"' if later else "was lost"
        return None if first == later else f'"{shorten(str(first), 80)}" {how}'

    return _stays(what, f"my {what} to be kept", describe)


def _stays(what: str, expected: str, describe: Callable[[Value, Value], str | None]) -> Check[ScreenReply]:
    def find_fault(reply: ScreenReply) -> str | None:
        if not (states := [state for state in reply.reader if state.what == what]):
            raise SetupError(f"There is no {what} to keep. Put `When {_ACTIONS[what]}` before this step.")
        if states[0].value == "":
            return f"my {what} did not take"
        for state in states[1:]:
            if change := describe(states[0].value, state.value):
                frame = next(
                    (each for each in reversed(reply.frames) if each.seconds <= state.seconds), reply.frames[0]
                )
                return Finding(f"{change} {when(frame)}", frame, str(states[0].value) if what == "selection" else "")
        return "nothing more arrived, so nothing was checked" if reply.frames[-1].seconds <= states[0].seconds else None

    return answer_check(expected, find_fault)
