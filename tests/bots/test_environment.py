import json

import pytest

from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.redirect import PLAN_VARIABLE
from onlooker_drivers.scripted_model.providers import DUMMY_KEY
from onlooker_drivers.slack.bot.access import SlackAccess
from onlooker_drivers.slack.bot.environment import REAL_SLACK_API, bot_environment
from onlooker_drivers.slack.bot.process import BotProcess
from onlooker_drivers.slack.settings import SlackSettings

LOCAL = SlackAccess("http://127.0.0.1:1/api/", "xoxb-local", "xapp-local", "local")
LIVE = SlackAccess(REAL_SLACK_API, "xoxb-real")
MODEL = "http://127.0.0.1:2"
OWN = {"OPENAI_API_KEY": "real", "ANTHROPIC_AUTH_TOKEN": "real", "SLACK_APP_TOKEN": "xapp-real", "NO_PROXY": "corp"}


def given_to_a_bot(access, **settings):
    return bot_environment(SlackSettings(**settings), access, MODEL, 4000, OWN)


def test_a_local_run_replaces_real_credentials_wherever_they_come_from():
    variables = given_to_a_bot(LOCAL, env={"SLACK_BOT_TOKEN": "xoxb-real"})
    assert (variables["SLACK_BOT_TOKEN"], variables["SLACK_APP_TOKEN"]) == ("xoxb-local", "xapp-local")
    assert (variables["OPENAI_API_KEY"], variables["OPENAI_BASE_URL"]) == (DUMMY_KEY, f"{MODEL}/v1")
    assert "ANTHROPIC_AUTH_TOKEN" not in variables
    assert {"corp", "127.0.0.1"} <= set(variables["NO_PROXY"].split(","))


def test_placeholders_give_the_values_under_the_bots_own_names():
    variables = given_to_a_bot(LOCAL, env={"LISTEN": ":{port}", "TOKEN": "{slack_bot_token}", "JSON": '{"a": 1}'})
    assert (variables["LISTEN"], variables["TOKEN"], variables["JSON"]) == (":4000", "xoxb-local", '{"a": 1}')


def test_an_http_bot_gets_no_app_token():
    assert given_to_a_bot(LOCAL, events_url="http://127.0.0.1:{port}/")["SLACK_APP_TOKEN"] == ""


def test_a_real_model_is_left_alone():
    variables = given_to_a_bot(LOCAL, model="real")
    assert variables["OPENAI_API_KEY"] == variables["ANTHROPIC_AUTH_TOKEN"] == "real"
    assert json.loads(variables[PLAN_VARIABLE])["model"] is None


def test_live_slack_is_not_redirected():
    variables = given_to_a_bot(LIVE)
    assert (variables["SLACK_BOT_TOKEN"], variables["SLACK_APP_TOKEN"]) == ("xoxb-real", "xapp-real")
    assert json.loads(variables[PLAN_VARIABLE])["slack"] is None
    assert PLAN_VARIABLE not in given_to_a_bot(LIVE, model="real")


def test_a_live_run_against_another_address_points_the_bot_there():
    variables = given_to_a_bot(SlackAccess("http://127.0.0.1:3/api", "xoxb-real"))
    assert variables["SLACK_API_URL"] == "http://127.0.0.1:3/api/"
    assert json.loads(variables[PLAN_VARIABLE])["slack"]["url"] == "http://127.0.0.1:3/api/"


@pytest.mark.parametrize("command", ["{python} -I bot.py", "uv run python3.12 -uS bot.py"])
def test_a_python_that_would_skip_the_redirect_is_not_started(command, tmp_path):
    with pytest.raises(SetupError, match="would not load the redirect"):
        BotProcess(SlackSettings(command=command), LOCAL, MODEL, log=tmp_path / "log")
