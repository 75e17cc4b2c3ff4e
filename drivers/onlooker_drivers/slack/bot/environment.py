"""The environment variables with which a bot is started."""

import os
from collections.abc import Mapping

from onlooker_drivers.core.processes import fill
from onlooker_drivers.redirect import LOOPBACK, no_proxy_variables, redirect_variables
from onlooker_drivers.scripted_model import providers
from onlooker_drivers.slack.bot.access import SlackAccess
from onlooker_drivers.slack.settings import SlackSettings

REAL_SLACK_API = "https://slack.com/api/"
SLACK_DOMAINS = ("slack.com", "slack-gov.com")


def bot_environment(
    settings: SlackSettings, slack: SlackAccess, model_url: str | None, port: int, variables: Mapping[str, str]
) -> dict[str, str]:
    """Variables that redirect the bot are pinned: they win over `env`, and over the bot's own .env."""
    slack_url = slack.api_url.rstrip("/") + "/"
    redirect_slack = slack_url != REAL_SLACK_API
    model_url = model_url if settings.model == "scripted" else None
    for_slack = _slack_variables(slack, slack_url, over_http=bool(settings.events_url))
    for_model = providers.model_variables(model_url) if model_url else {}

    placeholders = {"port": port, **{name.lower(): value for name, value in (for_slack | for_model).items()}}
    own = {name: fill(value, **placeholders) for name, value in settings.env.items()}
    environment = {**os.environ, **variables, **for_slack, "PORT": str(port), "PYTHONUNBUFFERED": "1", **own}
    if model_url:
        environment.pop("ANTHROPIC_AUTH_TOKEN", None)

    slack_domains = SLACK_DOMAINS if redirect_slack else ()
    model_domains = providers.MODEL_DOMAINS if model_url else ()
    pinned = {
        **({"PORT": environment["PORT"]} if settings.events_url else {}),
        **{name: value for name, value in own.items() if value != settings.env[name]},
        **(for_slack if redirect_slack else {}),
        **for_model,
        **no_proxy_variables(environment, (*LOOPBACK, *slack_domains, *model_domains)),
    }
    environment |= pinned
    if redirect_slack or model_url:
        tokens = {"xoxb": slack.bot_token, "xapp": slack.app_token}
        plan = {
            "pinned": pinned,
            "slack": {"url": slack_url, "domains": slack_domains, "tokens": tokens} if redirect_slack else None,
            "model": providers.redirect_plan(model_url) if model_url else None,
        }
        environment |= redirect_variables(environment, plan)
    return environment


def _slack_variables(slack: SlackAccess, url: str, *, over_http: bool) -> dict[str, str]:
    given = {
        "SLACK_API_URL": url,
        "SLACK_BOT_TOKEN": slack.bot_token,
        "SLACK_APP_TOKEN": slack.app_token,
        "SLACK_SIGNING_SECRET": slack.signing_secret,
    }
    # Many bots choose Socket Mode whenever there is an app token.
    return {name: value for name, value in given.items() if value} | ({"SLACK_APP_TOKEN": ""} if over_http else {})
