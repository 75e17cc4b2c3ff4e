"""Streamed answers on a screen, through the real command."""

from pathlib import Path

import pytest
from behave.parser import parse_feature

import onlooker_steps  # noqa: F401
from onlooker.needs import Need
from onlooker.suite.scenarios import needs_of
from onlooker.targets import TARGETS
from onlooker_drivers.reply.markup.commonmark import read_commonmark
from onlooker_drivers.screen.chat.difference import words_around_difference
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


@pytest.mark.parametrize(
    ("old", "new", "marked"),
    [
        ("and let it cool ", "", "first boil all the water before you pour it over the"),
        ("    return", "return", "def pour(water, leaves): return water + leaves"),
        ("First", "Bot says: First", ""),
    ],
)
def test_the_picture_marks_where_the_reply_differs(old, new, marked):
    said = (
        "First boil all the water and let it cool before you pour it over the leaves.\n"
        "```\ndef pour(water, leaves):\n    return water + leaves\n```\nThat is all."
    )
    assert words_around_difference(read_commonmark(said), read_commonmark(said.replace(old, new))) == marked


def test_with_a_real_model_the_app_is_left_alone_and_its_own_answer_is_judged(tmp_path):
    project = chat_project(tmp_path, 'model = "real"')
    project.feature("""
        Feature: A model of its own
          Scenario: sound
            Given a long streaming reply
            Then the reply contains "Variables given to me: none."
            And code fences stay balanced
            And nothing looks broken
          Scenario: faulty
            Given the web app is open at "/?fence"
            And a long streaming reply
            Then code fences stay balanced
          Scenario: scripted
            Given a long streaming reply
            Then the whole answer arrives, once
    """)
    run = project.run(env=dict.fromkeys(("OPENAI_BASE_URL", "HTTPS_PROXY"), ""))
    assert run.statuses == {"sound": "passed", "faulty": "failed", "scripted": "skipped"}, run.output
    assert "left one open" in run.scenario("faulty")["message"]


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
