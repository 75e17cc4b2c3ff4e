"""One rate-limit budget for all the scenarios of a run. Slack counts each method by itself."""

import threading
import time
from collections import defaultdict
from collections.abc import Callable

_BURST = 10


class ReadRateLimit:
    """Spaces calls evenly after a first burst, in the order of their reservation. Thread-safe."""

    def __init__(self, per_minute: int, clock: Callable[[], float] = time.time) -> None:
        self._spacing = 60 / per_minute
        self._burst = min(_BURST, per_minute)
        self._clock = clock
        self._lock = threading.Lock()
        self._next: dict[str, float] = defaultdict(float)
        self._blocked_until: dict[str, float] = defaultdict(float)

    def reserve(self, method: str) -> float:
        """The seconds to wait before making one call."""
        with self._lock:
            now = self._clock()
            slot = max(self._next[method], now - (self._burst - 1) * self._spacing)
            self._next[method] = slot + self._spacing
            return max(0, slot - now)

    def block(self, method: str, seconds: float) -> None:
        """After a 429: allows no call for `seconds`, and no burst after that."""
        with self._lock:
            until = self._blocked_until[method] = max(self._blocked_until[method], self._clock() + seconds)
            self._next[method] = max(self._next[method], until)

    def blocked_for(self, method: str) -> float:
        return max(0, self._blocked_until[method] - self._clock())
