"""The faults that a scenario gives the product's backend, for any target that can make them strike."""

from collections.abc import Callable
from dataclasses import dataclass

ERROR_BODY = '{"error": "The backend failed."}'


@dataclass(frozen=True)
class BackendFault:
    """How the backend misbehaves. With neither field it is offline."""

    status: int | None = None
    stalls: bool = False

    def __str__(self) -> str:
        return "stall" if self.stalls else f"fail with status {self.status}" if self.status else "be offline"


FaultListener = Callable[[BackendFault | None], None]


class BackendFaults:
    """One scenario's fault in force, and those that have struck no request. It is there before any driver."""

    def __init__(self) -> None:
        self.current: BackendFault | None = None
        self.listeners: list[FaultListener] = []
        self._unused: dict[str, None] = {}

    def set(self, fault: BackendFault | None) -> None:
        self.current = fault
        if fault:
            self._unused[str(fault)] = None
        for listener in self.listeners:
            listener(fault)

    def follow(self, listener: FaultListener) -> None:
        """Tells the listener of the fault in force, if there is one, and of each change."""
        self.listeners.append(listener)
        if self.current:
            listener(self.current)

    def note_strike(self, fault: BackendFault | str) -> None:
        """Any thread may call this."""
        self._unused.pop(str(fault), None)

    def excuse_unused(self) -> None:
        self._unused.clear()

    def never_struck(self, product: str) -> list[str]:
        """A sentence for each fault that has struck no request. `product` is as in "the extension"."""
        return [
            f"The backend was to {fault}, but {product} sent no request meanwhile, so that was not tested."
            for fault in self._unused.copy()
        ]
