"""The registry of the checks that `nothing looks broken` runs. They need no expected text."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

from onlooker_drivers.reply.timeline import AnyReply, Reply

Finder = TypeVar("Finder", bound=Callable[[Any], Iterable[str | None]])


@dataclass(frozen=True)
class BreakageCheck:
    name: str
    """As `ignore` takes it in the settings."""
    finds: str
    allows: str
    """With `finds`, its row in the manual."""
    find: Callable[[Any], Iterable[str | None]]
    applies_to: type


CHECKS: dict[str, BreakageCheck] = {}


def check(name: str, *, finds: str, allows: str = "", applies_to: type = Reply) -> Callable[[Finder], Finder]:
    """Registers a function that takes a reply and yields a message for each fault. A None is passed over."""

    def register(find: Finder) -> Finder:
        CHECKS[name] = BreakageCheck(name, finds, allows, find, applies_to)
        return find

    return register


def known_check(name: str) -> str:
    """Validates a name in the `ignore` setting."""
    if name not in CHECKS:
        raise ValueError(f"it should be one of {', '.join(map(repr, CHECKS))}")
    return name


def faults_in(reply: AnyReply, ignored: Collection[str]) -> Iterator[tuple[str | None, str]]:
    """Each fault, after the name of its check. One with no name, such as there being no answer, cannot be ignored."""
    for fault in unfinished(reply, None):
        yield None, fault
    for each in CHECKS.values():
        if each.name not in ignored and isinstance(reply, each.applies_to):
            yield from ((each.name, fault) for fault in each.find(reply) if fault)


def unfinished(reply: AnyReply, name: str | None) -> list[str]:
    """Why the reply was not finished in time, as far as that is the business of the check with this name."""
    return [f"after {reply.seconds:.0f} s, {each.text}" for each in reply.obstacles if each.check == name]
