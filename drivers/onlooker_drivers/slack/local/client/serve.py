"""`onlooker slack serve`: the local Slack, its web client and the bot, until the bot ends or a person stops them."""

import socket
from collections.abc import Callable

from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.core.scenario_context import RunContext
from onlooker_drivers.core.waiting import eventually
from onlooker_drivers.scripted_model.model import scripted_model
from onlooker_drivers.slack.local.client.routes import ChatClient
from onlooker_drivers.slack.local.workspace import local_bot_host
from onlooker_drivers.slack.settings import SlackSettings


def serve_chat(settings: SlackSettings, run: RunContext, port: int, say: Callable[[str], None]) -> None:
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError as error:
        raise SetupError(f"Port {port} cannot be used: {error.strerror}. Give another with --port, or none.") from None
    client = ChatClient()
    with (
        scripted_model() as model,
        local_bot_host(settings, run, model.url(), port=port, extensions=[client.attach]) as host,
    ):
        say(f"The bot is connected to the local Slack. Chat with it at:\n\n  {client.sign_in_link}\n")
        say(f"The link holds the password, {client.sign_in.password}. The bot's output: {run.log('bot')}")
        if settings.model == "scripted":
            say('The scripted model gives the same answer to everything. For the bot\'s own, set model = "real".')
        say("Ctrl-C stops it all.")
        bot = host.bot.process
        eventually(lambda: bot.exit_code is not None, timeout=float("inf"))
        raise SetupError(bot.explain(f"exited with code {bot.exit_code}"))
