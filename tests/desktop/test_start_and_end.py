"""An app's first moments, its links, copies and relaunches, and ends that no step expects."""

import shutil
from pathlib import Path

import pytest
from PIL import Image

from onlooker_drivers.core.node import NODE
from support.desktop import electron, on_electron, packaged, settings
from support.projects import Project

HERE = Path(__file__).parent
APP = HERE / "lifecycle_app"


def run_feature(root, name, step_timeout):
    project = on_electron(root, APP, "", step_timeout)
    project.add_features(HERE / "lifecycle" / name)
    return project.run("--jobs", "3")


def test_sound_apps_pass(tmp_path):
    run_feature(tmp_path, "green", step_timeout=10).assert_passed()


def test_each_check_goes_red(tmp_path):
    run_feature(tmp_path, "red", step_timeout=5).assert_all_red()


@pytest.fixture(scope="module")
def unasked(tmp_path_factory):
    return run_feature(tmp_path_factory.mktemp("unasked"), "unasked", step_timeout=10)


@pytest.mark.parametrize(
    ("name", "status", "fragments"),
    [
        ("main spins", "failed", ["main process hung", "at spinForEver"]),
        ("main blocks", "failed", ["main process hung", "blocked outside JavaScript"]),
        ("error box", "failed", ["error box that no step expected", "The database is corrupt"]),
        ("other error box", "failed", ['no step expected: "No disk"']),
        ("early error", "failed", ["Uncaught error in the main process: SyntaxError"]),
        ("preload", "failed", ["broken_preload.js", "the preload script is broken"]),
        ("quits", "failed", ["quit, though no step expected it to", "app.quit()", "saveAndLeave"]),
        ("killed", "failed", ["SIGKILL"]),
        ("no start", "broken", ["opening the database", "Cannot find module 'no-such-module'", "app is missing"]),
        ("declined at the start", "broken", ["exited with code 0", "message dialog: Accept?"]),
        ("no link", "broken", ["is no link"]),
    ],
)
def test_a_fault_is_named(unasked, name, status, fragments):
    scenario = unasked.scenario(name)
    assert scenario["status"] == status, unasked.output
    for fragment in fragments:
        assert fragment in scenario["message"]
    assert "Debugger" not in scenario["message"]
    assert ("crashed" in scenario["message"]) == (name == "killed")


def test_the_display_is_pictured_when_an_app_hangs_or_does_not_start(unasked):
    assert Image.open(unasked.attachments("main spins")["The display"]).getbbox()
    files = unasked.attachments("no start")
    assert Image.open(files["The display"]).size == (1440, 900)
    assert "opening the database" in files["App stderr"].read_text()
    assert "Debugger" not in files["App stderr"].read_text()
    assert not unasked.survivors


def test_init_recognises_a_packaged_app_and_it_is_entered_at_its_first_line(tmp_path):
    packaged(tmp_path / "out" / "My Notes-linux-x64", APP, "my notes")
    project = Project(tmp_path)
    (tmp_path / "onlooker.toml").unlink()
    project.onlooker("init").assert_succeeded()
    project.feature("""
        Feature: Packaged
          Scenario: early dialog, link and relaunch
            Given the app's data folder has a file "early-error-box" with "x"
            When I open the link "notes://today"
            Then a message dialog said "The licence has expired"
            And I see "Start 1 with [notes://today]"
            When I choose "Relaunch" from the application menu
            Then I see "Start 2"
    """)
    project.run().assert_passed()


def test_with_its_inspect_fuse_off_an_app_is_still_followed_and_its_exit_noticed(tmp_path):
    app = tmp_path / "app"
    shutil.copytree(APP, app)
    (app / "main.js").write_text(
        (APP / "main.js").read_text()
        + """app.prependListener("second-instance", (_, words) => setTimeout(actions[words.at(-1).slice(3)], 500));"""
    )
    program = packaged(tmp_path / "packaged", app, "notes", inspect_fuse=False)
    project = Project(tmp_path / "project", settings([program], step_timeout=20))
    project.feature("""
        Feature: No way in
          Background:
            Given the desktop app is open
          Scenario: relaunch
            When I open the link "do:Relaunch"
            Then the desktop app has relaunched itself
            And I see "Start 2"
          Scenario: quits
            When I open the link "do:Save"
            Then I see "Saved"
          Scenario: menu
            When I choose "Quit" from the application menu
            Then the desktop app has quit
    """)

    run = project.run()

    assert run.statuses == {"relaunch": "passed", "quits": "failed", "menu": "skipped"}, run.output
    assert "no step expected it to" in run.scenario("quits")["message"]
    assert "fuse is off" in run.scenario("menu")["message"]
    assert not run.survivors


def test_an_app_that_does_not_stop_at_its_first_line_is_entered_later(tmp_path):
    script = 'for each; do shift; set -- "$@" "$(echo "$each" | sed s/inspect-brk/inspect/)"; done; exec "$@"'
    project = Project(tmp_path, settings(["sh", "-c", script, "sh", electron(), APP]))
    project.feature("""
        Feature: Late
          Scenario: menu
            Given the desktop app is open
            When I choose "Error box" from the application menu
            Then a message dialog said "Sync failed"
    """)
    project.run().assert_passed()


def test_an_es_module_is_entered_at_its_first_line_behind_a_launcher_that_stops_too(tmp_path):
    project = Project(tmp_path, settings([NODE, "--inspect-brk=127.0.0.1:0", "launcher.mjs", electron(), "app"]))
    project.write(
        "launcher.mjs",
        """
        import { spawnSync } from "node:child_process";
        spawnSync(process.argv[2], process.argv.slice(3), { stdio: "inherit" });
        """,
    )
    # Before version 28, Electron takes an ES module only through import().
    project.write("app/package.json", '{"name": "modern", "main": "load.cjs", "type": "module"}')
    project.write("app/load.cjs", 'import("./main.js");')
    project.write(
        "app/main.js",
        """
        import { createRequire } from "node:module";
        const { app, BrowserWindow, dialog } = createRequire(import.meta.url)("electron");
        dialog.showErrorBox("Early", "from a module");
        app.whenReady().then(() => new BrowserWindow().loadURL("data:text/html,Hello"));
        """,
    )
    project.feature("""
        Feature: Modules
          Scenario: early
            Given the desktop app is open
            Then a message dialog said "from a module"
    """)
    project.run().assert_passed()
