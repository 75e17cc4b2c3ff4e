"""The variables with which a bot is started."""

import json
import os
from collections.abc import Mapping
from pathlib import Path

from onlooker_drivers.processes import fill
from onlooker_drivers.slack.bot.access import SlackAccess
from onlooker_drivers.slack.settings import SlackSettings

REAL_SLACK_API = "https://slack.com/api/"
DUMMY_KEY = "onlooker-scripted-model-dummy-key"

_REDIRECT = Path(__file__).parent / "redirect"
_LOOPBACK = ("127.0.0.1", "localhost", "::1")


def bot_environment(
    settings: SlackSettings, slack: SlackAccess, model_url: str | None, port: int, variables: Mapping[str, str]
) -> dict[str, str]:
    slack_url = None if slack.api_url.rstrip("/") == REAL_SLACK_API.rstrip("/") else slack.api_url
    model_url = model_url if settings.model == "scripted" else None
    pinned = {
        "SLACK_BOT_TOKEN": slack.bot_token,
        "SLACK_APP_TOKEN": slack.app_token,
        "SLACK_SIGNING_SECRET": slack.signing_secret,
        "SLACK_API_URL": slack_url or "",
        **(_model_variables(model_url) if model_url else {}),
    }
    pinned = {name: value for name, value in pinned.items() if value}
    environment = {**os.environ, **variables, "PORT": str(port), "PYTHONUNBUFFERED": "1"}
    if settings.events_url and not slack.live:
        # Many bots choose Socket Mode whenever there is an app token.
        pinned["SLACK_APP_TOKEN"] = ""
    placeholders = {"port": port, **{name.lower(): value for name, value in pinned.items()}}
    environment |= {name: fill(value, **placeholders) for name, value in settings.env.items()}
    environment |= pinned
    _keep_proxies_off_loopback(environment)
    if slack_url or model_url:
        plan = {"slack": slack_url, "model": model_url, "pinned": pinned}
        _add_redirect(environment, json.dumps(plan))
    return environment


def _model_variables(url: str) -> dict[str, str]:
    return {
        "OPENAI_BASE_URL": f"{url}/v1",
        "OPENAI_API_BASE": f"{url}/v1",
        "OPENAI_API_KEY": DUMMY_KEY,
        "ANTHROPIC_BASE_URL": url,
        "ANTHROPIC_API_KEY": DUMMY_KEY,
    }


def _keep_proxies_off_loopback(environment: dict[str, str]) -> None:
    listed = ",".join(environment.get(name, "") for name in ("no_proxy", "NO_PROXY"))
    hosts = dict.fromkeys(filter(None, [*map(str.strip, listed.split(",")), *_LOOPBACK]))
    environment["NO_PROXY"] = environment["no_proxy"] = "*" if "*" in hosts else ",".join(hosts)


def _add_redirect(environment: dict[str, str], plan: str) -> None:
    environment["ONLOOKER_REDIRECT"] = plan
