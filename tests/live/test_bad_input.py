"""Each mistake ends the run with exit 2 and its fix, before anything is sent."""

import socket

import pytest

from onlooker_drivers.slack.local.server.info_types import GENERAL_SPACE
from onlooker_drivers.slack.model.faults import READS, RateLimit
from support.simulated_live_slack import SAMPLE_BOT
from support.slack_space import issue_token

FEATURE = """
Feature: A question
  Scenario: It is answered
    When I ask the bot "Hello?"
    Then the reply contains "Hello"
"""


def refused(workspace, *fragments, slack="", live=None, **env):
    project = workspace.project(slack, **(live or {}))
    project.feature(FEATURE)
    run = project.run("--live", env=workspace.env(**{"user_token": True, **env}))
    run.assert_refused(*fragments)
    assert workspace.versions() == []
    return run


@pytest.mark.parametrize(
    ("env", "fragments"),
    [
        ({"SLACK_BOT_TOKEN": ""}, ["SLACK_BOT_TOKEN is not set"]),
        ({"SLACK_BOT_TOKEN": "xoxb-1-not-the-right-one"}, ["SLACK_BOT_TOKEN: invalid_auth", "Copy the token again"]),
        ({"SLACK_BOT_TOKEN": "xoxp-1-not-the-right-one"}, ["SLACK_BOT_TOKEN is not a bot token"]),
        ({"SLACK_USER_TOKEN": "xoxp-1-not-the-right-one"}, ["SLACK_USER_TOKEN: invalid_auth"]),
        ({"SLACK_USER_TOKEN": ""}, ["onlooker slack login", "SLACK_USER_TOKEN is not set"]),
    ],
)
def test_a_missing_or_wrong_token(workspace, env, fragments):
    assert "not-the-right-one" not in refused(workspace, *fragments, **env).output


def test_a_bot_token_that_cannot_read(workspace):
    token = issue_token(workspace.slack, scopes=["chat:write"])
    refused(workspace, "SLACK_BOT_TOKEN lacks the scope channels:history", "reinstall", SLACK_BOT_TOKEN=token)


def test_a_user_token_that_cannot_write(workspace):
    token = issue_token(workspace.slack, user=workspace.place.person.id, scopes=["im:write"])
    refused(workspace, "SLACK_USER_TOKEN lacks the scope chat:write", "User Token Scopes", SLACK_USER_TOKEN=token)


@pytest.mark.parametrize(
    ("channel", "fragment"),
    [("C0000NOSUCH", "channel_not_found"), ("#general", "is not the id of a channel"), ("", "E2E_CHANNEL")],
)
def test_an_unknown_channel(workspace, channel, fragment):
    refused(workspace, fragment, live={"channel": channel})


def test_an_unreachable_api(workspace):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}/api/"
        refused(workspace, f"{url} cannot be reached", live={"api_url": url})


def test_an_address_that_is_not_the_api(workspace):
    refused(workspace, "cannot be reached", "`api_url`", live={"api_url": f"{workspace.given.url}/static/"})


def test_an_app_that_may_read_once_a_minute(workspace):
    workspace.slack.inject(GENERAL_SPACE, RateLimit(methods=READS, after=1, retry_after=60))
    refused(workspace, "only once a minute", "internal copy of the app")


def test_a_started_bot_with_no_app_token(workspace):
    refused(workspace, "SLACK_APP_TOKEN is not set", slack=SAMPLE_BOT, SLACK_APP_TOKEN="")


def test_a_profile_inside_the_project(workspace):
    refused(workspace, "inside the project", live={"profile": "profile"})


def test_a_sign_in_that_has_expired(workspace):
    workspace.sign_in()
    workspace.client.sign_in.expire_sessions()
    # Were it found by waiting for the client, this would take longer than a test may.
    refused(workspace, "sign-in to Slack has expired", "onlooker slack login", live={"page_timeout": 3000})


def test_a_saved_sign_in_that_is_damaged(workspace):
    workspace.sign_in()
    workspace.profile.session.write_text("{")
    refused(workspace, "cannot be read", "onlooker slack login")


def test_a_selector_that_no_longer_holds_is_named(workspace):
    workspace.sign_in()
    live = {"selectors.signed_in": "#gone", "page_timeout": 2}
    refused(workspace, "[slack.live.selectors]", "signed_in = '#gone'", live=live)


def test_a_dm_that_is_not_the_bots_is_never_written_to(workspace):
    project = workspace.project(dm="D0000NOSUCH")
    project.feature(FEATURE.replace('"Hello?"', '"Hello?" in a direct message'))
    project.run("--live", env=workspace.env(user_token=True)).assert_refused("direct messages with bot were not found")
    assert workspace.versions() == []


def test_a_prompt_that_could_ping_everybody_is_not_sent(workspace):
    project = workspace.project()
    project.feature(FEATURE.replace("Hello?", "Hello @here"))
    project.run("--live", env=workspace.env(user_token=True)).assert_refused("could ping a whole", "@local-only")
    assert workspace.versions() == []


def test_nothing_goes_to_the_live_workspace_without_the_flag(workspace):
    project = workspace.project(SAMPLE_BOT)
    project.feature(FEATURE.replace('contains "Hello"', 'contains "default answer"'))
    project.run(env=workspace.env(user_token=True)).assert_passed()
    assert workspace.slack.read(GENERAL_SPACE).entries == ()
