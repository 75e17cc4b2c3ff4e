"""Errors that no step looks for, and a browser that dies."""

import pytest

from support.extensions import probe_project

STEPS = """
import psutil
from onlooker import when

@when("the browser is killed")
def kill(context):
    for process in psutil.Process().children(recursive=True):
        words = " ".join(process.cmdline())
        if "--remote-debugging-pipe" in words and "--type=" not in words:
            process.kill()
"""
FEATURE = """
Feature: Mishaps
  Scenario: Killed before a screen step
    Given the page "plain.html" is open
    When the browser is killed
    Then I do not see "anything"
  Scenario: Killed before a check of the extension
    Given the page "plain.html" is open
    When the browser is killed
    Then nothing is highlighted
  Scenario: Killed at the very end
    Given the page "plain.html" is open
    Then I see "A plain page."
    When the browser is killed
  Scenario: Next
    Given the page "plain.html" is open
    Then I see "A plain page."
  Scenario: The worker throws
    When I call the extension's test hook "probe.throwLater"
    Then the badge is empty
  Scenario: The popup throws
    Given the page "plain.html" is open
    When I click the extension's toolbar button
    And I click "Throw" in the popup
    Then I see "I am a popup" in the popup
  Scenario: A content script rejects with no stack
    Given the page "https://news.example.test/story?reject" is open
    Then I see "Fish can fly."
  Scenario: The tab is closed
    Given the page "plain.html" is open
    When I open the extension's options page
    And I call the extension's test hook "probe.close"
    Then nothing is highlighted
  Scenario: It reloads itself
    When I call the extension's test hook "probe.reload"
    Then the extension has sent no requests
    When I call the extension's test hook "probe.badge"
    Then the badge shows "7"
  Scenario: It removes itself
    When I call the extension's test hook "probe.leave"
    Then the extension has sent no requests
  Scenario: No such page
    Given the page "plian.html" is open
    Then nothing is highlighted
  Scenario: A page outside the folder
    Given the page "../onlooker.toml" is open
    Then nothing is highlighted
  Scenario: An answer that is never read
    When I call the extension's test hook "probe.leaveAnswerUnread"
    Then the badge is empty
  Scenario: A backend slower than a step
    Given the page "https://news.example.test/story" is open
    When I call the extension's test hook "probe.paintAfterSlowAnswer"
    Then "The sky is green today." is highlighted
"""


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    project = probe_project(tmp_path_factory.mktemp("mishaps"), top="step_timeout = 5")
    project.write("steps/killing.py", STEPS)
    project.feature(FEATURE)
    return project.run("--jobs", "1")


@pytest.mark.parametrize(
    ("name", "status", "said"),
    [
        ("Killed before a screen step", "broken", "The browser ended"),
        ("Killed before a check of the extension", "broken", "The browser ended"),
        ("Killed at the very end", "broken", "The browser ended"),
        ("Next", "passed", ""),
        ("The worker throws", "failed", "Uncaught error in the worker: TypeError"),
        ("The popup throws", "failed", "Uncaught error in view.html: TypeError"),
        ("A content script rejects with no stack", "failed", "Uncaught error in a content script: no reason"),
        ("The tab is closed", "failed", "The page's tab has been closed"),
        ("It reloads itself", "passed", ""),
        ("It removes itself", "failed", "no longer running"),
        ("No such page", "broken", "Did you mean: plain.html"),
        ("A page outside the folder", "broken", "There is no page"),
        ("An answer that is never read", "passed", ""),
        ("A backend slower than a step", "passed", ""),
    ],
)
def test_verdict(run, name, status, said):
    scenario = run.scenario(name)
    assert (scenario["status"], said in scenario["message"]) == (status, True), scenario["message"]
    assert not run.survivors
