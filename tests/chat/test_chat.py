"""Streamed answers on a screen, through the real command."""

from pathlib import Path

import pytest
from behave.parser import parse_feature

import onlooker_steps  # noqa: F401
from onlooker.needs import Need
from onlooker.suite.scenarios import needs_of
from onlooker.targets import TARGETS
from support.web import web_project

HERE = Path(__file__).parent


def chat_project(root, more=""):
    command = f"{{python}} {HERE / 'site/serve.py'} {{port}}"
    return web_project(root, command=command, step_timeout=5, more=f"quiet_time = 2\n{more}")


def test_odd_but_sound_chats_pass(tmp_path):
    project = chat_project(tmp_path)
    project.add_features(HERE / "green")
    run = project.run("--jobs", "3")
    run.assert_passed()
    assert len(run.scenario("It keeps up")["samples"]) > 2


def test_each_fault_is_caught_and_pictured(tmp_path):
    project = chat_project(tmp_path)
    project.add_features(HERE / "red")
    run = project.run("--jobs", "3")
    run.assert_all_red()
    assert {"The frame that broke", "Timeline of the reply", "Samples"} < set(run.attachments("Raw stars flash"))
    assert "The frame before it" in run.attachments("Bold text strobes")


def test_a_check_can_be_ignored_and_slacks_sentences_are_kept_off_a_screen(tmp_path):
    project = chat_project(tmp_path, 'ignore = ["flicker"]\n[slack]\ncommand = "never started"')
    project.feature("""
        Feature: Two bots
          Background:
            Given the web app is open at "/?strobe"
            And a long streaming reply
          Scenario: ignored
            Then nothing looks broken
          Scenario: in a thread
            Then the reply is in the thread
    """)
    run = project.run()
    run.assert_passed(skipped=["in a thread"])
    assert "no meaning for the bot of [web]" in run.scenario("in a thread")["message"]
    project.onlooker("lint").assert_refused('"the reply is in the thread" has no meaning for the bot of [web]')


@pytest.mark.parametrize(
    ("steps", "sections", "bot", "is_skipped"),
    [
        (["a long streaming reply"], "slack web", "slack", False),
        (["a long streaming reply"], "desktop", "desktop", False),
        (["a long streaming reply"], "desktop web", "slack", False),
        (['I ask the bot "Why?" in the side panel'], "slack extension", "extension", False),
        (["the web app is open", "a long streaming reply"], "slack desktop web", "web", False),
        (["a long streaming reply", "the web app is open"], "slack web", "slack", False),
        (["the web app is open", "the chat is in Slack", "a long streaming reply"], "slack web", "slack", False),
        (["a long streaming reply", "my draft is kept"], "slack web", "slack", True),
    ],
)
def test_whose_bot_is_meant(steps, sections, bot, is_skipped):
    [scenario] = parse_feature("Feature:\nScenario:\n" + "".join(f"Given {step}\n" for step in steps)).scenarios
    needs = needs_of(scenario, [target for target in TARGETS if target.name in sections])
    assert (needs.bot.name, Need.TWO_BOTS in needs) == (bot, is_skipped)
