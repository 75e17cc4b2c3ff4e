"""What makes a verdict besides the checks: crashes, late writes, faults that never strike, and settings."""

import pytest

from support.faulty_slack import project_with_test_bot
from support.projects import Project

ONE_QUESTION = """
    Feature: One
      Scenario: Asks
        When I ask the bot "plain"
        Then the reply contains "Paris"
"""


@pytest.fixture(scope="module")
def in_turn(tmp_path_factory):
    project = project_with_test_bot(tmp_path_factory.mktemp("in-turn"), "quiet_time = 1")
    project.feature("""
        Feature: One after the other
          Scenario: Judged too soon
            When I ask the bot "remember"
            Then the reply contains "Paris"

          Scenario: The late write happens
            When I ask the bot "write-late"
            Then the reply contains "Rome"

          Scenario: A late write within the scenario
            When I ask the bot "remember"
            Then the reply contains "Paris"
            When I ask the bot "write-late"
            Then the reply contains "Rome"

          Scenario: Crash
            When I ask the bot "crash"
            Then the reply contains "It is"

          Scenario: After the crash
            When I ask the bot "plain"
            Then the reply contains "Paris"
    """)
    return project.run("--jobs", "1")


def test_a_write_after_the_verdict_turns_that_scenario_red(in_turn):
    assert in_turn.statuses["Judged too soon"] == "failed"
    assert "Or Lyon." in in_turn.scenario("Judged too soon")["message"]
    assert in_turn.statuses["The late write happens"] == "passed"
    assert in_turn.exit_code == 1


def test_so_does_one_that_comes_while_the_scenario_has_moved_on(in_turn):
    scenario = in_turn.scenario("A late write within the scenario")
    assert scenario["status"] == "failed"
    assert 'After the reply was judged, the bot wrote "Or Lyon."' in scenario["message"]


def test_a_crash_fails_the_scenario_with_the_bots_output(in_turn):
    crashed = in_turn.scenario("Crash")
    assert crashed["status"] == "failed"
    assert "exited with code 3" in crashed["message"]
    assert "Out of memory in the tokenizer" in crashed["message"]
    assert "Out of memory" in in_turn.attachments("Crash")["The bot's output"].read_text()


def test_the_bot_is_started_again_for_the_next_scenario(in_turn):
    assert in_turn.statuses["After the crash"] == "passed"
    assert not in_turn.survivors


@pytest.fixture(scope="module")
def side_by_side(tmp_path_factory):
    project = project_with_test_bot(
        tmp_path_factory.mktemp("side"), 'quiet_time = 2\nignore = ["raw-markdown", "status"]'
    )
    project.feature("""
        Feature: Side by side
          Scenario: A fault that never strikes
            Given Slack fails one of the bot's updates
            When I ask the bot "plain"
            Then nothing looks broken

          Scenario: A model that is never asked
            Given the model dies halfway
            And the bot has 10 seconds to reply
            When I ask the bot "plain and simple, if you please"
            Then nothing looks broken

          Scenario: A tool that the bot lacks
            Given the model would first use the tool "teleport"
            And the model would answer "Done."
            When I ask the bot "relay me to the moon"
            Then nothing looks broken

          Scenario: Ignored markup
            When I ask the bot "format-at-the-end"
            Then nothing looks broken

          Scenario: Ignored status
            When I ask the bot "restore-the-status"
            Then nothing looks broken

          Scenario: Not ignored
            When I ask the bot "many-faults"
            Then nothing looks broken

          Scenario: A model step that comes too late
            Given a long streaming reply
            And the model dies halfway
            Then nothing looks broken

          Scenario: Nothing was asked
            Then nothing looks broken

          Scenario: A bad pattern
            When I ask the bot "plain"
            Then the reply matches "(unclosed"

          Scenario: Nothing to interrupt
            When I ask the bot "plain"
            And I press the stop button
            Then nothing looks broken
    """)
    return project.run()


@pytest.mark.parametrize(
    ("name", "status", "fragment"),
    [
        ("A fault that never strikes", "failed", "never met 1 call failing with internal_error"),
        ("A model that is never asked", "failed", "never asked the scripted model"),
        ("A tool that the bot lacks", "failed", 'no tool called "teleport"'),
        ("Ignored markup", "passed", ""),
        ("Ignored status", "passed", ""),
        ("Not ignored", "failed", "2 things looked broken"),
        ("A model step that comes too late", "broken", "came after the last question"),
        ("Nothing was asked", "broken", "has not been asked anything"),
        ("A bad pattern", "broken", "not a regular expression"),
        ("Nothing to interrupt", "broken", "No reply is under way"),
    ],
)
def test_the_verdict_gives_its_reason(side_by_side, name, status, fragment):
    scenario = side_by_side.scenario(name)
    assert (scenario["status"], fragment in scenario["message"]) == (status, True), scenario["message"]


@pytest.mark.parametrize(
    ("settings", "fragments"),
    [
        ("""command = ["{python}", "-c", "exit('no such module')"]""", ["exited with code 1", "no such module"]),
        ("""command = ["{python}", "-c", "import time; time.sleep(99)"]\nstart_timeout = 1""", ["without connecting"]),
        ('command = "bot"\nevents_url = "/slack/events"', ["slack.events_url", "http"]),
        ("", ["There is no bot to start"]),
        ('command = "bot"\nignore = ["duplicate"]', ["slack.ignore", "'duplicates'"]),
    ],
)
def test_a_bot_that_cannot_be_tested_gives_no_verdict(tmp_path, settings, fragments):
    project = Project(tmp_path, f"[slack]\n{settings}")
    project.feature(ONE_QUESTION)
    project.run().assert_refused(*fragments)
