"""Judges where things were, and their colours. An observation is an `Appearance`, or why there is none."""

from collections.abc import Callable

from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.screen import colours
from onlooker_drivers.screen.observed_appearance import Appearance
from onlooker_steps.matchers.check import Check

Seen = Appearance | str
_OVERLAP = 0.25
"""The share of the smaller box by which neighbours may overlap."""


def _about(expected: str, judge: Callable[[Appearance], str | None]) -> Check[Seen]:
    return Check(expected, lambda seen: seen if isinstance(seen, str) else judge(seen))


def has_background(subject: str, colour: str) -> Check[Seen]:
    def judge(seen: Appearance) -> str | None:
        is_right = colours.is_called(seen.background, colour)
        return None if is_right else f"its background is {colours.described(seen.background)}"

    return _about(f"{subject} with a {colour} background", judge)


def is_written_in(subject: str, colour: str) -> Check[Seen]:
    def judge(seen: Appearance) -> str | None:
        if not seen.letters:
            raise SetupError(f"Onlooker cannot tell the colour of {seen.label}: it has no letters in a plain colour.")
        wrong = [each for each in seen.letters if not colours.is_called(each, colour)]
        part = "" if len(wrong) == len(seen.letters) else "part of "
        return f"{part}{seen.label} is written in {colours.described(wrong[0])}" if wrong else None

    return _about(f"{subject} written in {colour}", judge)


def is_in_view(subject: str, wanted: bool) -> Check[Seen]:
    words = {True: "in view", False: "out of view"}
    return _about(
        f"{subject} {words[wanted]}",
        lambda seen: None if seen.in_view == wanted else f"{seen.label} is {words[seen.in_view]}",
    )


def is_placed(subject: str, side: str, other: str) -> Check[tuple[Seen, Seen]]:
    def find_fault(pair: tuple[Seen, Seen]) -> str | None:
        one, another = pair
        if isinstance(one, str) or isinstance(another, str):
            return one if isinstance(one, str) else str(another)
        sides = _sides(one, another)
        return (
            None if side in sides else f"{one.label} is {' and '.join(sides) or 'in the same place as'} {another.label}"
        )

    return Check(f"{subject} {side} {other}", find_fault)


def _sides(one: Appearance, other: Appearance) -> list[str]:
    def is_before(first: Appearance, second: Appearance, axis: int) -> bool:
        smaller = min(each.box[axis + 2] - each.box[axis] for each in (first, second))
        return first.box[axis + 2] - second.box[axis] <= _OVERLAP * smaller

    holds = {
        "above": is_before(one, other, 1),
        "below": is_before(other, one, 1),
        "to the left of": is_before(one, other, 0),
        "to the right of": is_before(other, one, 0),
    }
    return [side for side, does in holds.items() if does]
