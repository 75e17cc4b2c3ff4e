"""Things that start once and outlive a scenario."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass
from typing import Any, ParamSpec, Protocol, TypeVar, cast, runtime_checkable

P = ParamSpec("P")
T = TypeVar("T")


class Resources(Protocol):
    def once(self, start: Callable[P, AbstractContextManager[T]], *args: P.args, **kwargs: P.kwargs) -> T:
        """Enters `start(*args)` the first time that it is asked for, and leaves it when the keeper ends."""


@dataclass(frozen=True)
class LateFault:
    """Something that the product did after the scenario was judged."""

    scenario_key: str
    message: str


@runtime_checkable
class LateFaultSource(Protocol):
    """A thing kept for the whole run that is asked, after the last scenario, what it has seen since."""

    def late_faults(self) -> Sequence[LateFault]: ...


def identity(start: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> str:
    return f"{start.__module__}.{start.__qualname__}{args!r}{kwargs!r}"


class WorkerResources(ExitStack):
    """Keeps things in this process."""

    def __init__(self) -> None:
        super().__init__()
        self._started: dict[str, object] = {}

    def once(self, start: Callable[P, AbstractContextManager[T]], *args: P.args, **kwargs: P.kwargs) -> T:
        key = identity(start, args, kwargs)
        if key not in self._started:
            self._started[key] = self.enter_context(start(*args, **kwargs))
        return cast(T, self._started[key])
