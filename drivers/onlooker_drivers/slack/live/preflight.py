"""Checks the tokens and the channel. It only reads."""

import re
from dataclasses import dataclass

from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.core.scenario_context import RunContext
from onlooker_drivers.slack.live.api import BOT_TOKEN, USER_TOKEN, WebApi
from onlooker_drivers.slack.live_settings import LiveSettings


@dataclass(frozen=True)
class Account:
    """The user or bot that a token belongs to."""

    api: WebApi
    user: str
    name: str
    team: str
    team_name: str
    scopes: frozenset[str] | None
    """None if Slack did not say."""

    def require(self, scope: str) -> None:
        if self.scopes is not None and scope not in self.scopes:
            raise SetupError(self.api.missing_scope(scope))


def bot_account(settings: LiveSettings, run: RunContext) -> Account:
    if not (account := _account(settings, run, BOT_TOKEN, "bot")):
        raise SetupError(
            f"{BOT_TOKEN} is not set. A live run reads with the bot's token (xoxb-…): "
            "put it in the environment or in .env."
        )
    return account


def user_account(settings: LiveSettings, run: RunContext, bot: Account) -> Account | None:
    if account := _account(settings, run, USER_TOKEN, "user"):
        if account.team != bot.team:
            raise SetupError(
                f"{USER_TOKEN} is for the workspace {account.team_name}, and {BOT_TOKEN} for {bot.team_name}. "
                "Take both from the same workspace."
            )
        account.require("chat:write")
    return account


def readable_channel(settings: LiveSettings, run: RunContext, bot: Account) -> str:
    channel = (settings.channel or run.variables.get("E2E_CHANNEL", "")).strip()
    if not re.fullmatch(r"[CG][A-Z0-9]+", channel):
        problem = f'"{channel}" is not the id of a channel' if channel else "No channel is named"
        raise SetupError(
            f"{problem}. Set `channel` in [slack.live], or E2E_CHANNEL, to the id of a channel that is kept for "
            "tests, such as C0123456789. The id is at the foot of the channel's details."
        )
    # The second call detects an app that is limited to one read a minute.
    for _ in range(2):
        bot.api.call("conversations.history", channel=channel, limit=1)
    return channel


def _account(settings: LiveSettings, run: RunContext, variable: str, kind: str) -> Account | None:
    if not (token := run.variables.get(variable, "").strip()):
        return None
    prefix = "xoxb-" if kind == "bot" else "xoxp-"
    if not re.fullmatch(rf"(xoxe\.)?{prefix}[!-~]+", token):
        raise SetupError(
            f"{variable} is not a {kind} token, which starts with {prefix}. "
            "Copy it from the app's OAuth & Permissions page."
        )
    api = WebApi(settings.api_url, variable, token)
    who = api.call("auth.test")
    scopes = frozenset(who["scopes"]) if who["scopes"] else None
    return Account(api, who["user_id"], who["user"], who["team_id"], who["team"], scopes)
