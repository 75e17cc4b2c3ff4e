"""The registry of targets. No other module of this package names one."""

from abc import ABC, abstractmethod
from typing import Any, Generic, cast

from onlooker_drivers.desktop.registration import DesktopTarget
from onlooker_drivers.extension.registration import ExtensionTarget
from onlooker_drivers.slack.registration import SlackTarget
from onlooker_drivers.target.interface import D, Target
from onlooker_drivers.web.registration import WebTarget

TARGETS: list[Target[Any, Any]] = []


class _Registered(Generic[D]):
    """Adds a target to TARGETS, and is the typed attribute of `World` that gives its driver."""

    def __init__(self, target: Target[Any, D]) -> None:
        self._target = target
        TARGETS.append(target)

    def __get__(self, world: "TargetDrivers | None", owner: type) -> D:
        return cast(D, self) if world is None else world.driver_for(self._target)


class TargetDrivers(ABC):
    """One line for each target. When `init` recognises no product, it writes the first one's feature."""

    slack = _Registered(SlackTarget())
    desktop = _Registered(DesktopTarget())
    extension = _Registered(ExtensionTarget())
    web = _Registered(WebTarget())

    @abstractmethod
    def driver_for(self, target: Target[Any, D]) -> D: ...
