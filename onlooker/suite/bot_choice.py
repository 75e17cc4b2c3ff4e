"""Decides which target's bot a scenario means by "the bot" and "the reply"."""

from collections.abc import Sequence
from typing import Any

from onlooker.needs import Need, combined
from onlooker.targets import TARGETS
from onlooker_drivers.target.interface import Target

AnyTarget = Target[Any, Any]


def with_bot(steps: Sequence[Need], configured: Sequence[AnyTarget]) -> Need:
    """The needs of a scenario's steps together, and those that follow from whose bot it talks to."""
    needs = combined(steps)
    first = next((at for at, step in enumerate(steps) if Need.BOT in step), None)
    if first is None and (needs.targets or Need.SCRIPTED_MODEL not in needs):
        return needs
    named = [target for step in steps[: (first or 0) + 1] for target in step.targets]
    # A target with no screen is named only by sentences about its bot. A screen may be open for another reason.
    named.sort(key=lambda target: not target.opening_step)
    wants_a_screen = any(Need.SCREEN | Need.BOT in step for step in steps[: (first or 0) + 1])
    bot = named[-1] if named else _default(configured, needs, wants_a_screen)
    needs |= Need(frozenset({bot.name.upper(), f"BOT:{bot.name}"}))
    return needs | Need.TWO_BOTS if any(is_for_another_bot(step, bot) for step in steps) else needs


def is_for_another_bot(step: Need, bot: AnyTarget) -> bool:
    if bot.opening_step:
        return any(not target.opening_step for target in step.targets)
    return Need.SCREEN | Need.BOT in step


def _default(configured: Sequence[AnyTarget], needs: Need, wants_a_screen: bool) -> AnyTarget:
    """The target that needs no opening step, unless the project lacks it and has just one screen."""
    screens = [target for target in configured if target.opening_step]
    without_screen = next(target for target in TARGETS if not target.opening_step)
    has_no_other = without_screen not in configured and without_screen not in needs.targets
    return screens[0] if len(screens) == 1 and (wants_a_screen or has_no_other) else without_screen
