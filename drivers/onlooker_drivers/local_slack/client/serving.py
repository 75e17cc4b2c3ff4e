"""`onlooker slack serve`: the local Slack, its web client and the bot, until the bot ends or a person stops them."""

import socket
from collections.abc import Callable

from onlooker_drivers.errors import SetupError
from onlooker_drivers.local_slack.client.routes import WebClient
from onlooker_drivers.rig import Run
from onlooker_drivers.slack.local import local_stage
from onlooker_drivers.slack.settings import SlackSettings
from onlooker_drivers.waiting import eventually


def serve_chat(settings: SlackSettings, run: Run, port: int, say: Callable[[str], None]) -> None:
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError as error:
        raise SetupError(f"Port {port} cannot be used: {error.strerror}. Give another with --port, or none.") from None
    client = WebClient()
    with local_stage(settings, run, port=port, extensions=[client.attach]) as stage:
        say(f"The bot is connected to the local Slack. Chat with it at:\n\n  {client.invitation}\n")
        say(f"The link holds the password, {client.door.password}. The bot's output: {run.log('bot')}")
        if settings.model == "scripted":
            say('The scripted model gives the same answer to everything. For the bot\'s own, set model = "real".')
        say("Ctrl-C stops it all.")
        bot = stage.bot.process
        eventually(lambda: bot.exit_code is not None, timeout=float("inf"))
        raise SetupError(bot.explain(f"exited with code {bot.exit_code}"))
