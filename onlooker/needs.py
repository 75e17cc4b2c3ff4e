"""What a scenario needs from a run. Its steps and tags say so, and the runner schedules or skips it accordingly."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from onlooker.targets import TARGETS
from onlooker_drivers.core.scenario_context import RunContext
from onlooker_drivers.core.text import did_you_mean
from onlooker_drivers.target.interface import Target

if TYPE_CHECKING:
    from onlooker.settings import Settings

_NAMES = ["NOTHING", "SCREEN", "SCRIPTED_MODEL", "BOT", "TWO_BOTS", "SCREEN_CHECK", "CALM", "ALONE"]
_NAMES += [name for target in TARGETS for name in (target.name.upper(), *target.needs)]
TAGS = {"alone": "ALONE", "timing": "CALM"} | {tag: name for target in TARGETS for tag, name in target.tags.items()}


class _NeedType(type):
    """Gives `Need` its members. An enum would not do, as targets add to them."""

    def __getattr__(cls, name: str) -> "Need":
        if name not in _NAMES:
            raise AttributeError(f"Need has no {name}.{did_you_mean(name, _NAMES)}")
        return Need(frozenset({name} - {"NOTHING"}))


@dataclass(frozen=True)
class Need(metaclass=_NeedType):
    """A set of needs, joined with `|`. Each target's name in capitals is one, as are its `needs`, and these:

    NOTHING
    SCREEN: it uses a screen, of any target that has one.
    SCRIPTED_MODEL: skipped unless the product asks the scripted model.
    BOT: it talks to the product's bot, which is therefore given the scripted model unless `model = "real"`.
        BOT:NAME then says whose bot that is. With SCREEN, the sentence is only for a chat on a screen.
    TWO_BOTS: one of its sentences has no meaning for that bot. Such a scenario is skipped.
    SCREEN_CHECK: it has a check that is not about a reply, and that may ask what showed on a screen.
    CALM: it measures time, so only a few others of its kind run meanwhile.
    ALONE: no other scenario runs meanwhile.
    """

    names: frozenset[str]

    def __or__(self, other: "Need") -> "Need":
        return Need(self.names | other.names)

    def __and__(self, other: "Need") -> "Need":
        return Need(self.names & other.names)

    def __contains__(self, other: "Need") -> bool:
        return other.names <= self.names

    def __bool__(self) -> bool:
        return bool(self.names)

    def by_name(self) -> "Need":
        """This need, and also the one thing of its kind that a step's first argument names, as in TOOLS:search."""
        return self | Need(frozenset(f"{name}:" for name in self.names))

    def named(self, argument: str) -> "Need":
        """Completes the needs made by `by_name` with the argument's first word."""
        word = "".join(argument.split()[:1])
        return Need(frozenset(name + word if name.endswith(":") else name for name in self.names))

    @cached_property
    def targets(self) -> list[Target[Any, Any]]:
        return [target for target in TARGETS if target.name.upper() in self.names]

    @property
    def bot(self) -> Target[Any, Any] | None:
        """The target whose bot a scenario talks to."""
        return next((target for target in TARGETS if f"BOT:{target.name}" in self.names), None)


def combined(needs: Iterable[Need]) -> Need:
    return Need(frozenset(name for need in needs for name in need.names))


def skip_reason(needs: Need, settings: "Settings", run: RunContext) -> str | None:
    """Why a scenario with these needs is skipped, if it is."""
    if Need.TWO_BOTS in needs and needs.bot:
        return f"one of its sentences has no meaning for the bot of [{needs.bot.name}]"
    for target in needs.targets:
        if (section := settings.section(target)) is None:
            return f"the settings have no [{target.name}] section"
        if Need.SCRIPTED_MODEL in needs and section.model == "real":
            return "it scripts the model, and the bot uses a real one"
    reasons = (target.skip_reason(settings.section(target), needs.names, run) for target in needs.targets)
    return next(filter(None, reasons), None)
