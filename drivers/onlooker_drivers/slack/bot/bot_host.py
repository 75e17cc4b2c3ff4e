"""The bot, started once a run for whichever workspace it uses."""

import threading
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack

from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.core.scenario_context import RunContext
from onlooker_drivers.core.shared_resources import LateFault
from onlooker_drivers.core.waiting import eventually
from onlooker_drivers.slack.bot.access import SlackAccess
from onlooker_drivers.slack.bot.process import BotProcess
from onlooker_drivers.slack.settings import SlackSettings

_DISCONNECT_TIMEOUT = 2


class BotHost(ExitStack):
    """Thread-safe. Each start of the bot has a number, by which a scenario asks whether its bot crashed."""

    def __init__(
        self,
        settings: SlackSettings,
        run: RunContext,
        access: SlackAccess,
        model_url: str | None,
        connected: Callable[[], object],
    ) -> None:
        """`connected` says whether the bot can be reached. Nothing runs until `ensure_started`."""
        super().__init__()
        self.bot = self.enter_context(
            BotProcess(settings, access, model_url, log=run.log("bot"), variables=run.variables)
        )
        self._connected = connected
        self._lock = threading.Lock()
        self._start_number = 0
        self._crashes: dict[int, str] = {}
        self._start_error: SetupError | None = None
        self._last_ended: tuple[str, float] | None = None

    def ensure_started(self) -> int:
        """Starts the bot unless it is running, and returns the number of that start."""
        with self._lock:
            if self._start_error:
                raise self._start_error
            if not self._start_number or self._check_for_crash(self._start_number):
                self._start()
            return self._start_number

    def restart(self, *, kill: bool) -> int:
        with self._lock:
            if kill:
                self.bot.kill()
            else:
                self.bot.stop()
            self._start()
            return self._start_number

    def crash(self, start_number: int) -> str | None:
        """How that start of the bot ended, with its last output, if it ended by itself."""
        with self._lock:
            return self._check_for_crash(start_number)

    def output(self) -> str:
        return self.bot.process.output()

    def note_end(self, scenario_key: str) -> None:
        self._last_ended = scenario_key, time.time()

    def late_faults(self) -> Sequence[LateFault]:
        """A crash that came too late for any scenario to see. It goes to the scenario that ended last."""
        with self._lock:
            is_known = self._start_error or self._start_number in self._crashes
            if is_known or not (self._last_ended and self._start_number):
                return []
            crash = self._check_for_crash(self._start_number, "after this scenario, the last to end")
        key, ended = self._last_ended
        return [LateFault(key, crash, time.time() - ended)] if crash else []

    def _start(self) -> None:
        if self._start_number:
            self.bot.kill()
            eventually(lambda: not self._connected(), timeout=_DISCONNECT_TIMEOUT)
        try:
            self.bot.start(self._connected)
        except SetupError as error:
            self._start_error = error
            raise
        self._start_number += 1

    def _check_for_crash(self, start_number: int, when: str = "during the scenario") -> str | None:
        process = self.bot.process
        if start_number == self._start_number and start_number not in self._crashes and process.exit_code is not None:
            self._crashes[start_number] = process.explain(f"exited with code {process.exit_code} {when}")
        return self._crashes.get(start_number)
