"""`onlooker slack`: login and serve."""

import typer

app = typer.Typer(help="Sign in to live Slack, or chat with the bot in the local one.", no_args_is_help=True)
