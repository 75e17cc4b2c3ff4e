"""Bots written as their frameworks' users would write them, run through the real command behind a loopback fence."""

import json
import shutil

import pytest

from support.bots import BOTS, FENCE, FENCED, link_node_modules

HTTP = "http://127.0.0.1:{port}/slack/events"
FEATURE = """
    Feature: An unchanged bot
      Scenario: A short answer
        Given the model would answer "It is **Paris**, of course."
        When I ask the bot "What is the capital of France?"
        Then the reply contains "It is Paris, of course."
        And nothing looks broken

      Scenario: A long answer
        Given a long streaming reply
        Then code fences stay balanced
"""
UPLOAD = """
      Scenario: A file, which Node sends as a multipart form
        When I ask the bot "Export the totals"
        Then the reply has the file "totals.csv"
"""


@pytest.mark.parametrize(
    ("command", "events_url"),
    [
        ("{python} bolt_sync.py", None),
        ("{python} bolt_async.py", HTTP),
        ("{python} bolt_own_client.py", None),
        ("{node} bolt_5.mjs", None),
        ("{node} bolt_4.cjs", None),
        ("{node} bolt_4.cjs", HTTP),
        ("{node} chat_sdk.mjs", HTTP),
    ],
)
def test_it_is_judged_without_leaving_loopback(project, command, events_url):
    link_node_modules(shutil.copytree(BOTS / "unchanged", project.root / "the bot"))
    settings = {"command": command, "cwd": "the bot", "events_url": events_url, "start_timeout": 120, "quiet_time": 2}
    env = {**FENCE, "HTTPS_PROXY": "http://proxy.test:3128", "HTTP_PROXY": "http://proxy.test:3128"}
    project.write("onlooker.toml", f"[slack]\n{as_toml(settings)}\n[slack.env]\n{as_toml(env)}")
    project.feature(FEATURE + UPLOAD if "bolt_5" in command else FEATURE)
    run = project.run()
    run.assert_passed()
    assert set(run.statuses.values()) == {"passed"}
    [log] = run.results.rglob("bot.log")
    assert FENCED not in log.read_text()


def as_toml(values):
    return "\n".join(f"{name} = {json.dumps(value)}" for name, value in values.items() if value)
