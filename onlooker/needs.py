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

_NAMES = ["NOTHING", "SCREEN", "SCRIPTED_MODEL", "BOT", "CALM", "ALONE"]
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


def combined(needs: Iterable[Need]) -> Need:
    return Need(frozenset(name for need in needs for name in need.names))


def with_implied_target(needs: Need) -> Need:
    """A scenario about a bot that opens nothing on a screen is for the target that needs no opening step."""
    if needs.targets or not needs & (Need.SCRIPTED_MODEL | Need.BOT):
        return needs
    return needs | Need(frozenset([target.name.upper() for target in TARGETS if not target.opening_step][:1]))


def skip_reason(needs: Need, settings: "Settings", run: RunContext) -> str | None:
    """Why a scenario with these needs is skipped, if it is."""
    for target in needs.targets:
        if (section := settings.section(target)) is None:
            return f"the settings have no [{target.name}] section"
        if Need.SCRIPTED_MODEL in needs and section.model == "real":
            return "it scripts the model, and the bot uses a real one"
    reasons = (target.skip_reason(settings.section(target), needs.names, run) for target in needs.targets)
    return next(filter(None, reasons), None)
