"""A late write gives the same verdict alone, in company and on a rerun."""

import json

from support.faulty_slack import project_with_test_bot
from support.plain import assert_one_truth

ASKS = """
  Scenario: {name}
    Given the model would answer "It is Paris."
    When I ask the bot "{prompt}"
    Then the reply contains "Paris"
"""
RESTARTS = """
  Scenario: Restarts
    When the bot is killed and started again
    And I ask the bot "plain"
    Then the reply contains "Rome"
"""


def test_the_last_reply_is_watched_too_on_every_attempt_and_no_restart_cuts_that_short(tmp_path):
    project = project_with_test_bot(tmp_path, "quiet_time = 3\nsettle_time = 0.2")
    project.feature("Feature: F" + ASKS.format(name="Again", prompt="post-again 2") + RESTARTS)
    run = project.run("--retries", "1")
    assert_one_truth(run, "failed", "failed")
    attempts = run.scenario("Again")["attempts"]
    assert [attempt["message"].count("After the reply was judged") for attempt in attempts] == [1, 1]


def test_a_crash_after_the_last_verdict_fails_that_scenario(tmp_path):
    project = project_with_test_bot(tmp_path, "quiet_time = 3\nsettle_time = 0.2")
    project.feature("Feature: F" + ASKS.format(name="Crashes", prompt="crash-later"))
    run = project.run()
    assert_one_truth(run, "failed")
    assert "The bot exited with code 3" in run.scenario("Crashes")["message"]


def test_a_rerun_waits_as_long_as_the_failure_took_to_show(tmp_path):
    def watch_for(seconds):
        return project_with_test_bot(tmp_path, f"quiet_time = {seconds}\nsettle_time = 0.2")

    def run_into(folder, *arguments):
        return project.onlooker("run", "--no-html", "--results", folder, *arguments)

    project = watch_for(3)
    project.feature("Feature: F" + ASKS.format(name="Again", prompt="post-again 2"))
    assert_one_truth(run_into("first"), "failed")
    watch_for(0.5)
    assert_one_truth(run_into("rerun", "--failed"), "failed")

    # A rerun that knows only that it failed, as after an upgrade, watches too briefly to count as a retry.
    remembered = project.root / ".onlooker/scenarios.json"
    last = json.loads(remembered.read_text())
    del last["scenarios"]["features/check.feature > Again"]["late_ms"]
    remembered.write_text(json.dumps(last))
    assert_one_truth(run_into("brief", "--failed"), "passed")
    assert_one_truth(project.onlooker("report", "first", "brief"), "failed", "passed")

    remembered.write_text(json.dumps(last).replace('"status"', '"late_ms": 1800, "status"'))
    project.feature("Feature: F" + ASKS.format(name="Again", prompt="post-again 600"))
    run_into("mended", "--failed").assert_passed()
    assert project.onlooker("report", "first", "mended").scenario("Again")["flaky"]
