"""The environment variables with which a bot is started."""

import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from onlooker_drivers.core.processes import fill
from onlooker_drivers.slack.bot.access import SlackAccess
from onlooker_drivers.slack.settings import SlackSettings

REAL_SLACK_API = "https://slack.com/api/"
PLAN_VARIABLE = "ONLOOKER_REDIRECT"
DUMMY_KEY = "sk-onlooker-scripted-model"
SLACK_DOMAINS = ("slack.com", "slack-gov.com")
MODEL_DOMAINS = (
    "api.openai.com",
    "openai.azure.com",
    "services.ai.azure.com",
    "api.anthropic.com",
    "generativelanguage.googleapis.com",
    "aiplatform.googleapis.com",
    "openrouter.ai",
    "ai-gateway.vercel.sh",
    "api.cohere.com",
    "api.deepseek.com",
    "api.groq.com",
    "api.mistral.ai",
    "api.together.xyz",
    "api.x.ai",
)

_REDIRECT = Path(__file__).parent / "redirect"
_LOOPBACK = ("127.0.0.1", "localhost")


def bot_environment(
    settings: SlackSettings, slack: SlackAccess, model_url: str | None, port: int, variables: Mapping[str, str]
) -> dict[str, str]:
    """Variables that redirect the bot are pinned: they win over `env`, and over the bot's own .env."""
    slack_url = slack.api_url.rstrip("/") + "/"
    redirect_slack = slack_url != REAL_SLACK_API
    model_url = model_url if settings.model == "scripted" else None
    for_slack = _slack_variables(slack, slack_url, over_http=bool(settings.events_url))
    for_model = _model_variables(model_url) if model_url else {}

    placeholders = {"port": port, **{name.lower(): value for name, value in (for_slack | for_model).items()}}
    own = {name: fill(value, **placeholders) for name, value in settings.env.items()}
    environment = {**os.environ, **variables, **for_slack, "PORT": str(port), "PYTHONUNBUFFERED": "1", **own}
    if model_url:
        environment.pop("ANTHROPIC_AUTH_TOKEN", None)

    slack_domains = SLACK_DOMAINS if redirect_slack else ()
    model_domains = MODEL_DOMAINS if model_url else ()
    pinned = {
        **({"PORT": environment["PORT"]} if settings.events_url else {}),
        **{name: value for name, value in own.items() if value != settings.env[name]},
        **(for_slack if redirect_slack else {}),
        **for_model,
        **_no_proxy_variables(environment, (*_LOOPBACK, *slack_domains, *model_domains)),
    }
    environment |= pinned
    if redirect_slack or model_url:
        tokens = {"xoxb": slack.bot_token, "xapp": slack.app_token}
        plan = {
            "pinned": pinned,
            "slack": {"url": slack_url, "domains": slack_domains, "tokens": tokens} if redirect_slack else None,
            "model": {"url": model_url, "domains": model_domains, "key": DUMMY_KEY} if model_url else None,
        }
        environment |= _redirect_variables(environment, plan)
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


def _model_variables(url: str) -> dict[str, str]:
    return {
        "OPENAI_BASE_URL": f"{url}/v1",
        "OPENAI_API_BASE": f"{url}/v1",
        "OPENAI_API_KEY": DUMMY_KEY,
        "ANTHROPIC_BASE_URL": url,
        "ANTHROPIC_API_KEY": DUMMY_KEY,
    }


def _no_proxy_variables(environment: Mapping[str, str], hosts: Iterable[str]) -> dict[str, str]:
    names = ("no_proxy", "NO_PROXY")
    listed = [host.strip() for name in names for host in environment.get(name, "").split(",")]
    # Clients disagree on whether a bare domain covers its subdomains.
    added = [form for host in hosts for form in ([host] if host in _LOOPBACK else [host, f".{host}"])]
    return dict.fromkeys(names, "*" if "*" in listed else ",".join(dict.fromkeys(filter(None, listed + added))))


def _redirect_variables(environment: Mapping[str, str], plan: Mapping[str, object]) -> dict[str, str]:
    script = json.dumps(str(_REDIRECT / "redirect.cjs"), ensure_ascii=False)
    return {
        PLAN_VARIABLE: json.dumps(plan),
        "PYTHONPATH": os.pathsep.join(filter(None, [str(_REDIRECT), environment.get("PYTHONPATH")])),
        "NODE_OPTIONS": f"{environment.get('NODE_OPTIONS', '')} --require {script}".strip(),
    }
