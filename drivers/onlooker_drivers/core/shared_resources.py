"""Resources that start once and outlive a scenario, such as a server or a browser."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass
from typing import Any, ParamSpec, Protocol, TypeVar, cast, runtime_checkable

P = ParamSpec("P")
T = TypeVar("T")


class Resources(Protocol):
    def once(self, start: Callable[P, AbstractContextManager[T]], *args: P.args, **kwargs: P.kwargs) -> T:
        """Enters `start(*args)` on the first call, and exits it when the run or the worker ends."""


@dataclass(frozen=True)
class LateFault:
    """Something that the product did after the scenario was judged."""

    scenario_key: str
    message: str
    delay: float = 0
    """Seconds from the verdict to the fault. A rerun watches for at least as long."""


@runtime_checkable
class LateFaultSource(Protocol):
    """A shared resource that the runner asks for late faults after the last scenario."""

    def late_faults(self) -> Sequence[LateFault]: ...


def identity(start: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> str:
    """A key that is equal for equal calls of `once`."""
    return f"{start.__module__}.{start.__qualname__}{args!r}{kwargs!r}"


class WorkerResources(ExitStack):
    """Implements `Resources` within this process."""

    def __init__(self) -> None:
        super().__init__()
        self._started: dict[str, object] = {}

    def once(self, start: Callable[P, AbstractContextManager[T]], *args: P.args, **kwargs: P.kwargs) -> T:
        key = identity(start, args, kwargs)
        if key not in self._started:
            self._started[key] = self.enter_context(start(*args, **kwargs))
        return cast(T, self._started[key])
