"""The steps on a web app, through the real command."""

from pathlib import Path

from support.web import web_project

HERE = Path(__file__).parent


def test_a_sound_app_passes(tmp_path):
    project = web_project(tmp_path, more='ignore_errors = ["advert is not defined"]')
    project.add_features(HERE / "green")
    # One worker, so that all scenarios share a browser.
    run = project.run("--jobs", "1")
    run.assert_passed()
    assert "Task was destroyed" not in run.output
    assert '01 Given the web app is open at "/about.html"' in run.attachments("Another page")


def test_each_check_goes_red(tmp_path):
    project = web_project(tmp_path, step_timeout=1.5)
    project.add_features(HERE / "red")
    project.run().assert_all_red()


def test_what_no_step_sees_fails_only_its_own_scenario_and_leaves_evidence(tmp_path):
    project = web_project(tmp_path, step_timeout=6)
    project.feature("""
        Feature: Faults
          Background:
            Given the web app is open
          Scenario: dies
            When I click "Export"
            Then I see "Exported"
          Scenario: beside it
            Then I do not see "Error" for 2 seconds
            When I click "Save"
            Then I see "Saved"
          Scenario: throws
            When I click "Pay"
            Then I see "Shop"
          Scenario: error
            Given the web app is open at "/error"
            Then I see "Shop"
          Scenario: missing
            Given the web app is open at "/nowhere"
            Then I see "Shop"
          Scenario: socket
            When I click "Order"
            Then the web app has sent "card 4242"
            And I do not see "Declined"
          Scenario: unstruck
            Given the backend is offline
            Then I see "Shop"
          Scenario: no popup
            Then I see "Shop" in the popup
    """)
    run = project.run("--jobs", "2")
    others = {name: status for name, status in run.statuses.items() if status != "failed"}
    assert others == {"beside it": "passed", "no popup": "broken"}
    assert "/error with status 500" in run.scenario("error")["message"]
    assert "| KeyError: 'template'" in run.scenario("error")["message"]
    assert "/nowhere with status 404" in run.scenario("missing")["message"]
    assert [step["status"] for step in run.scenario("socket")["steps"][-2:]] == ["passed", "failed"]
    assert "the web app sent no request meanwhile" in run.scenario("unstruck")["message"]
    assert "exited with code 3 during the scenario" in run.scenario("dies")["message"]
    assert "| Out of memory" in run.scenario("dies")["message"]
    assert "basket is not defined" in run.scenario("throws")["message"]
    assert {"Console", "Playwright trace", "Log of the server"} < set(run.attachments("throws"))
    assert "A web app has no popup" in run.scenario("no popup")["message"]
    assert not run.survivors
