"""A bot that Onlooker starts with the real tokens."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import psutil

from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.core.process_tree import with_descendants
from onlooker_drivers.core.scenario_context import RunContext
from onlooker_drivers.slack.bot.access import SlackAccess
from onlooker_drivers.slack.bot.bot_host import BotHost
from onlooker_drivers.slack.live.api import BOT_TOKEN
from onlooker_drivers.slack.settings import SlackSettings

_SHORTEST_CONNECTION = 1.5


def bot_access(settings: SlackSettings, run: RunContext) -> SlackAccess:
    needed = "SLACK_SIGNING_SECRET" if settings.events_url else "SLACK_APP_TOKEN"
    if not (run.variables.get(needed) or settings.env.get(needed)):
        raise SetupError(
            f"{needed} is not set, and the bot that `command` starts needs it to hear from Slack. Put it in the "
            "environment or in .env. To test a bot that is running already, remove `command` from [slack]."
        )
    secrets = [run.variables.get(name, "").strip() for name in (BOT_TOKEN, "SLACK_APP_TOKEN", "SLACK_SIGNING_SECRET")]
    bot_token, app_token, signing_secret = secrets
    return SlackAccess(settings.live.api_url, bot_token, app_token, signing_secret)


class LiveBotHost(BotHost):
    def __init__(self, settings: SlackSettings, run: RunContext, model_url: str | None) -> None:
        super().__init__(settings, run, bot_access(settings, run), model_url, self._seems_connected)
        self._ready_output = settings.live.ready_output
        self._first_seen: dict[object, float] = {}

    def _seems_connected(self) -> bool:
        """Slack does not say who is connected, so this is inferred from the bot's output or else from its sockets."""
        process = self.bot.process
        if self._ready_output:
            return process.exit_code is None and self._ready_output in "".join(process.unredacted_lines())
        sockets = []
        with suppress(psutil.Error):
            processes = with_descendants([psutil.Process(process.pid)])
            sockets = [socket for member in processes for socket in member.net_connections("tcp")]
        if self.bot.events_url:
            return any(socket.status == psutil.CONN_LISTEN for socket in sockets)
        now = time.monotonic()
        opened = [self._first_seen.setdefault(each.laddr, now) for each in sockets if each.status == "ESTABLISHED"]
        return any(now - since >= _SHORTEST_CONNECTION for since in opened)


@contextmanager
def live_bot_host(settings: SlackSettings, run: RunContext, model_url: str | None) -> Iterator[LiveBotHost]:
    """Yields once the bot seems to be connected."""
    with LiveBotHost(settings, run, model_url) as host:
        host.ensure_started()
        yield host
