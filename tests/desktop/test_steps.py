"""Each desktop check, and each fault that no check names, on an app that goes wrong on request."""

import zipfile
from pathlib import Path

import pytest

from support.desktop import electron, on_electron, settings
from support.projects import Project

HERE = Path(__file__).parent
OWN_STEPS = """
    from onlooker.vocabulary import when
    from onlooker.world import world
    from onlooker_drivers.core.waiting import eventually

    @when("the app has loaded a page titled {string}")
    def loaded(context, title):
        assert eventually(lambda: title in [window.title for window in world(context).desktop.windows()], timeout=60)

    @when("the main process has caught up")
    def caught_up(context):
        for _ in range(3):
            assert world(context).desktop.main_process.evaluate("require('electron').app.getPath('userData')")

    @when("the page crashes")
    def crash(context):
        page = world(context).desktop.page
        with page.expect_event("crash"):
            try:
                page.context.new_cdp_session(page).send("Page.crash", timeout=500)
            except Exception:
                pass

    @when("the app has gone")
    def gone(context):
        world(context).desktop.exit_code()
"""


def faulty(root, step_timeout, extra=""):
    project = on_electron(root, HERE / "faulty_app", extra, step_timeout)
    project.write("steps/own.py", OWN_STEPS)
    return project


def test_each_check_goes_red(tmp_path):
    project = faulty(tmp_path, step_timeout=3)
    project.add_features(HERE / "red")
    project.run("--jobs", "3").assert_all_red()


def test_the_other_steps_pass(tmp_path):
    project = faulty(tmp_path, step_timeout=60)
    project.add_features(HERE / "green")
    project.write("fixtures/returning-user/deep/notes.json", "kept")
    project.run("--jobs", "2").assert_passed()


@pytest.fixture(scope="module")
def unasked(tmp_path_factory):
    project = faulty(tmp_path_factory.mktemp("unasked"), step_timeout=10)
    project.feature("""
        Feature: Faults that no step looks for
          Background:
            Given the desktop app is open
          Scenario: page throws
            Then I see "Welcome"
            When I click "Throw"
          Scenario: page crashes
            Then I see "Welcome"
            When the page crashes
          Scenario: page freezes
            When I click "Freeze"
            Then I do not see "Error"
          Scenario: main throws
            Then I see "Welcome"
            When I choose "Throw" from the application menu
            And the main process has caught up
          Scenario: main rejects
            Then I see "Welcome"
            When I choose "Reject" from the application menu
            And the main process has caught up
          Scenario: main crashes
            Then I see "Welcome"
            When I choose "Crash" from the application menu
            And the app has gone
          Scenario: no such button
            Given I will answer "Maybe" in the message dialog
            When I choose "Ask" from the application menu
            Then a message dialog said "Really?"
          Scenario: unused answer
            Given I will answer "Yes" in the message dialog
            Then I see "Welcome"
          Scenario: no popup
            Then I see "Welcome" in the popup
          Scenario: outside
            Then I see "Welcome"
            Given the app's home folder has a file "../../escape" with "x"
    """)
    return project.run("--jobs", "2")


@pytest.mark.parametrize(
    ("name", "status", "message"),
    [
        ("page throws", "failed", "ReferenceError: missing is not defined"),
        ("page crashes", "failed", "crashed"),
        ("page freezes", "failed", "the page is frozen"),
        ("main throws", "failed", "Uncaught error in the main process: SyntaxError"),
        ("main rejects", "failed", "nobody catches this"),
        ("main crashes", "failed", "crashed, with exit code 70"),
        ("no such button", "failed", 'no button "Maybe"'),
        ("unused answer", "failed", "never opened that dialog"),
        ("no popup", "broken", "A desktop app has no popup"),
        ("outside", "broken", "is outside the app's home folder"),
    ],
)
def test_a_fault_is_named(unasked, name, status, message):
    assert unasked.scenario(name)["status"] == status, unasked.output
    assert message in unasked.scenario(name)["message"]


def test_a_failure_keeps_its_evidence_and_leaves_no_process(unasked):
    files = unasked.attachments("page throws")
    assert "about to throw" in files["Console"].read_text()
    assert "the app says hello" in files["App stdout"].read_text()
    assert files["App stderr"].read_text().count("the app warns") == 1
    assert "Debugger" not in files["App stderr"].read_text()
    assert b"frame-snapshot" in zipfile.ZipFile(files["Playwright trace"]).read("trace.trace")
    assert any(name.startswith("01 At the end") for name in files)
    assert not unasked.survivors


def test_a_main_process_that_does_not_answer_breaks_only_the_steps_that_need_it(tmp_path):
    # A launcher that passes on all switches but the inspector's.
    script = 'for each; do shift; case $each in --inspect*) ;; *) set -- "$@" "$each";; esac; done; exec "$@"'
    command = ["sh", "-c", script, "sh", electron(), HERE / "faulty_app"]
    project = Project(tmp_path, settings(command, 'ignore_errors = ["missing is not defined"]'))
    project.feature("""
        Feature: A packaged app
          Scenario: windows
            Given the desktop app is open
            When I click "Throw"
            Then I see "Welcome"
          Scenario: menu
            Then "Save" is enabled in the application menu
    """)

    # Any value of this variable would turn Electron into plain Node.
    run = project.run(env={"ELECTRON_RUN_AS_NODE": "0"})

    assert run.statuses == {"windows": "passed", "menu": "broken"}
    assert "fuse is off" in run.scenario("menu")["message"]
