"""A frozen page is the extension's fault, the death of our own tools is not, and each is named."""

import pytest

from support.extensions import small_project

SCRIPT = """
const spin = () => { for (;;); };
document.querySelector("button")?.addEventListener("click", spin);
if (document.title === "Freezes") spin();
"""
STEPS = """
import psutil
from onlooker import when
from onlooker_drivers.extension import user_actions

@when("a page has little time to load")
def little_time(context):
    context.add_cleanup(setattr, user_actions, "BROWSER_TIMEOUT", user_actions.BROWSER_TIMEOUT)
    user_actions.BROWSER_TIMEOUT = 4

@when("Playwright is killed")
def killed(context):
    [server] = [child for child in psutil.Process().children() if "run-driver" in child.cmdline()]
    server.kill()
"""


@pytest.fixture
def project(tmp_path):
    manifest = {"content_scripts": [{"matches": ["<all_urls>"], "js": ["content.js"]}]}
    project = small_project(tmp_path, manifest, {"content.js": SCRIPT}, top="step_timeout = 4")
    project.write("steps/own.py", STEPS)
    project.write("pages/sound.html", "Hello <button>Freeze</button>")
    project.write("pages/freezes.html", "<title>Freezes</title>Hello")
    return project


def test_a_page_that_freezes_in_an_action_or_while_it_loads_is_called_frozen(project):
    project.feature("""
        Feature: F
          Scenario: click
            Given the page "sound.html" is open
            When I click "Freeze"
            Then I see "Hello"
          Scenario: load
            When a page has little time to load
            And the page "freezes.html" is open
            Then I see "Hello"
        """)
    run = project.run("--jobs", "2")
    assert run.statuses == {"click": "failed", "load": "failed"}
    assert all("the page is frozen" in scenario["message"] for scenario in run.scenarios), run.output


def test_the_death_of_playwright_costs_one_scenario(project):
    project.feature("""
        Feature: F
          Background:
            Given the page "sound.html" is open
          Scenario: during
            When Playwright is killed
            Then I see "Hello"
          Scenario: after
            Then I see "Hello"
        """)
    run = project.run("--jobs", "1")
    assert (run.statuses, run.exit_code) == ({"during": "broken", "after": "passed"}, 2)
    assert run.scenario("during")["message"].startswith("Playwright's own process died")
    assert not run.survivors
