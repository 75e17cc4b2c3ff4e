"""`onlooker slack`: login and serve."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from onlooker_drivers.core.errors import SetupError

if TYPE_CHECKING:
    from onlooker_drivers.core.scenario_context import RunContext
    from onlooker_drivers.slack.settings import SlackSettings

app = typer.Typer(help="Sign in to live Slack, or chat with the bot in the local one.", no_args_is_help=True)


@app.command()
def login() -> None:
    """Sign in to live Slack once, in a browser, for all later runs with --live."""
    from onlooker_drivers.slack.live.login import sign_in

    with _project(interrupted=2) as (settings, run):
        folder = sign_in(settings.live, run, _say)
    _say(f"Signed in. The sign-in is kept in {folder}, which only you can read.")


@app.command()
def serve(port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free one.")] = 0) -> None:
    """Start the local Slack and the bot, and chat with it in a browser."""
    from onlooker_drivers.slack.local.client.serve import serve_chat

    with _project(interrupted=0) as (settings, run):
        serve_chat(settings, run, port, _say)


def _say(line: str) -> None:
    print(line, flush=True)


@contextmanager
def _project(*, interrupted: int) -> Iterator[tuple["SlackSettings", "RunContext"]]:
    """`interrupted` is the exit code on Ctrl-C or SIGTERM, which leave nothing running."""
    from onlooker.runner.children import STOP_SIGNALS
    from onlooker.runner.scratch import open_run
    from onlooker.settings import load_settings

    settings, root = load_settings(Path.cwd())
    if settings.slack is None:
        raise SetupError(f"The settings in {root} have no [slack] section. Add one.")

    def stop(*_: object) -> None:
        for number in STOP_SIGNALS:
            signal.signal(number, signal.SIG_IGN)
        sys.exit(interrupted)

    for number in STOP_SIGNALS:
        signal.signal(number, stop)
    with open_run(settings, root) as run:
        yield settings.slack, run
