"""`onlooker slack`: login and serve."""

from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from onlooker_drivers.target.interface import OpenProject

if TYPE_CHECKING:
    from onlooker_drivers.slack.settings import SlackSettings

_say = partial(print, flush=True)


def slack_commands(open_project: "OpenProject[SlackSettings]") -> typer.Typer:
    app = typer.Typer(help="Sign in to live Slack, or chat with the bot in the local one.", no_args_is_help=True)

    @app.command()
    def login() -> None:
        """Sign in to live Slack once, in a browser, for all later runs with --live."""
        from onlooker_drivers.slack.live.login import sign_in

        with open_project(2) as (settings, run):
            folder = sign_in(settings.live, run, _say)
        _say(f"Signed in. The sign-in is kept in {folder}, which only you can read.")

    @app.command()
    def serve(port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free one.")] = 0) -> None:
        """Start the local Slack and the bot, and chat with it in a browser."""
        from onlooker_drivers.slack.local.client.serve import serve_chat

        with open_project(0) as (settings, run):
            serve_chat(settings, run, port, _say)

    return app
