"""Slack and the providers go by reserved names here, and the probes run behind a fence that allows only loopback."""

import json
import shutil
from pathlib import Path

import pytest
from aiohttp import web

from onlooker_drivers import redirect
from onlooker_drivers.core.background_loop import BackgroundLoop
from onlooker_drivers.scripted_model import providers
from onlooker_drivers.slack.bot import environment
from onlooker_drivers.slack.bot.access import SlackAccess
from onlooker_drivers.slack.bot.process import BotProcess
from onlooker_drivers.slack.settings import SlackSettings
from support.bots import BOTS, FENCE, FENCED, link_node_modules


async def echo(request):
    key = request.headers.get("Authorization") or request.headers["X-Api-Key"]
    return web.json_response({"ok": True, "path": request.path, "key": key})


@pytest.fixture(scope="module", params=["{python} probe.py", "{node} probe.mjs"])
def results(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("probe") / "a folder with spaces"
    shutil.copytree(BOTS / "probes", folder)
    shutil.copy(BOTS / "unchanged" / "bot.env", folder)
    link_node_modules(folder)
    with BackgroundLoop() as background, pytest.MonkeyPatch.context() as patch:
        patch.setattr(environment, "SLACK_DOMAINS", ("slack.test",))
        patch.setattr(providers, "MODEL_DOMAINS", ("model.test",))
        patch.setattr(redirect, "HOOKS", Path(shutil.copytree(redirect.HOOKS, folder / "re direct")))
        echo_server = web.Application()
        echo_server.router.add_route("*", "/{path:.*}", echo)
        url = background.serve(echo_server)
        useless_proxy = background.serve(web.Application())
        env = {**FENCE, "HTTPS_PROXY": useless_proxy, "HTTP_PROXY": useless_proxy}
        settings = SlackSettings(command=request.param, cwd=folder, env=env, start_timeout=120)
        access = SlackAccess(f"{url}/slack/", "xoxb-of-this-run", "xapp-of-this-run", "secret-of-this-run")
        with BotProcess(settings, access, f"{url}/model", log=folder / "log") as bot:
            bot.start(lambda: bot.process.exit_code == 0)
    return json.loads((folder / "results.json").read_text())


def of_kind(results, kind):
    found = {name: result for name, result in results.items() if name.startswith(kind)}
    assert len(found) >= 3
    return found.items()


def test_calls_to_slack_arrive_here_with_this_runs_token(results):
    for name, result in of_kind(results, "slack"):
        assert (result["path"], result["key"]) == ("/slack/auth.test", "Bearer xoxb-of-this-run"), name


def test_calls_to_a_model_arrive_here_with_the_dummy_key(results):
    for name, result in of_kind(results, "model"):
        assert result["path"].startswith("/model/v1/"), name
        assert result["key"].removeprefix("Bearer ") == providers.DUMMY_KEY, name


def test_what_cannot_be_redirected_is_refused(results):
    for name, result in of_kind(results, "refused"):
        assert "Onlooker kept the bot from reaching" in result, name


def test_other_hosts_are_left_to_the_hooks_that_were_there_before(results):
    assert f"{FENCED} elsewhere.test" in results["elsewhere"]


def test_the_bots_own_env_file_cannot_undo_what_is_pinned(results):
    from_the_file = {name for name, value in results["variables"].items() if "own-file" in value or "gateway" in value}
    assert not from_the_file & {*providers.model_variables(""), "SLACK_BOT_TOKEN", "SLACK_APP_TOKEN"}
    assert results.get("signing secret", results["variables"]["SLACK_SIGNING_SECRET"]) == "secret-of-this-run"
    assert results["variables"]["PORT"] == "1", "a Socket Mode bot's port is its own business"
