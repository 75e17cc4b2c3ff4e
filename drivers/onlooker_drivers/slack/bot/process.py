"""A team's bot, as a process that can be stopped, killed and started again."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from itertools import pairwise
from pathlib import Path

from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.core.processes import Process, fill, free_port
from onlooker_drivers.redirect import PLAN_VARIABLE
from onlooker_drivers.slack.bot.access import SlackAccess
from onlooker_drivers.slack.bot.environment import bot_environment
from onlooker_drivers.slack.settings import SlackSettings

_FIX = "Run the command by hand to see that it starts, and check `command`, `cwd` and `env` under [slack]."
_SOCKET_FIX = (
    "It has to open a Socket Mode connection, with SLACK_APP_TOKEN, to the address in SLACK_API_URL. "
    "If it takes events over HTTP, set `events_url`; if it is only slow, raise `start_timeout`."
)
_HTTP_FIX = (
    "It has to listen at `events_url` (PORT and {port} hold a free port) and accept requests signed with "
    "SLACK_SIGNING_SECRET. If it uses Socket Mode, remove `events_url`; if it is only slow, raise `start_timeout`."
)


class BotProcess(AbstractContextManager["BotProcess"]):
    """Not running until `start`. Leaving the `with` block stops it. Its port stays the same over restarts."""

    def __init__(
        self,
        settings: SlackSettings,
        slack: SlackAccess,
        model_url: str | None,
        *,
        log: Path,
        variables: Mapping[str, str] | None = None,
    ) -> None:
        """`model_url` is ignored with `model = "real"`. `variables` is `RunContext.variables`: the project's .env."""
        if not settings.command:
            raise SetupError('There is no bot to start. Set `command` under [slack], as in command = "node bot.js".')
        port = free_port()
        self.events_url = fill(settings.events_url, port=port) if settings.events_url else None
        self._settings = settings
        self._command = [fill(word, port=port) for word in settings.command]
        self._environment = bot_environment(settings, slack, model_url, port, variables or {})
        if PLAN_VARIABLE in self._environment:
            _refuse_an_isolated_python(settings.command)
        self._log = log
        self._process: Process | None = None

    @property
    def process(self) -> Process:
        """The process of the latest start. Its output includes that of earlier starts."""
        assert self._process, "the bot was never started"
        return self._process

    def start(self, ready: Callable[[], object]) -> None:
        """Returns once `ready()` is true. Raises SetupError, with the bot stopped, if it exits or takes too long."""
        settings = self._settings
        self._process = Process("The bot", self._command, cwd=settings.cwd, env=self._environment, log=self._log)
        doing = f"answering at {self.events_url}" if self.events_url else "connecting to Slack"
        fix = f"{_FIX} {_HTTP_FIX if self.events_url else _SOCKET_FIX}"
        try:
            self._process.wait_until(ready, doing=doing, timeout=settings.start_timeout, fix=fix)
        except BaseException:
            self.kill()
            raise

    def stop(self) -> None:
        """Lets the bot shut down gracefully, as a deployment would."""
        if self._process:
            self._process.stop()

    def kill(self) -> None:
        """Ends the bot at once, as a crash would."""
        if self._process:
            self._process.stop(grace=0)

    def __exit__(self, *_: object) -> None:
        self.stop()


def _refuse_an_isolated_python(command: Sequence[str]) -> None:
    for program, flags in pairwise(command):
        if re.search(r"python[\d.]*(\.exe|})?$", program) and re.fullmatch(r"-[A-Za-z]*[IES][A-Za-z]*", flags):
            raise SetupError(
                f"With `{flags}`, Python would not load the redirect that keeps the bot from real Slack and real "
                "models. Remove that option from `command` under [slack]."
            )
