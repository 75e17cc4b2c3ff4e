"""The catalog, on Electron and on other programs built on Chromium."""

import shutil

import pytest

from onlooker_drivers.browser.launch import find_browser
from support.desktop import NO_DISPLAY, SAMPLE, electron, settings
from support.projects import REPO, Project

CATALOG = REPO / "features" / "desktop"


def test_a_copy_of_the_sample_runs_on_the_electron_that_npm_installed_with_no_display(tmp_path):
    extra = 'cwd = "a folder/desktop"\nstart_timeout = 120\nwindow = { title = "Notes" }'
    project = Project(tmp_path, settings(["{electron}", "."], extra))
    shutil.copytree(SAMPLE, tmp_path / "a folder" / "desktop", ignore=shutil.ignore_patterns("node_modules"))
    shutil.copytree(SAMPLE.with_name("chat"), tmp_path / "a folder" / "chat")
    project.write("node_modules/electron/package.json", "{}").with_name("dist").symlink_to(electron().parent)
    project.add_features(CATALOG)

    run = project.run("--jobs", "2", "--name", "restart|own|Quit", env=NO_DISPLAY | {"ELECTRON_OVERRIDE_DIST_PATH": ""})

    run.assert_passed()
    assert run.statuses["Settings are remembered after a restart"] == run.statuses["Quit ends the app"] == "passed"
    assert run.report["environment"]["Desktop app runs on"].startswith("Electron ")
    assert list(run.attachments("About opens in a window of its own")) == ["01 At the end"]


def test_an_app_in_a_chromium_window_runs_all_but_the_steps_that_need_a_main_process(tmp_path):
    command = [find_browser(), "--app=data:text/html,<title>Mail</title>Inbox"]
    project = Project(tmp_path, settings(command, "start_timeout = 120\ninspect = false"))
    project.feature("""
        Feature: Not Electron
          Background:
            Given the desktop app is open
          Scenario: restart
            When I restart the desktop app
            Then I see "Inbox" in the "Mail" window
          Scenario: menu
            When I choose "Quit" from the application menu
            Then the desktop app has quit
    """)

    run = project.run(env=NO_DISPLAY)

    run.assert_passed(skipped=["menu"])
    assert "main process" in run.scenario("menu")["message"]
    assert run.report["environment"]["Desktop app runs on"].startswith("Chromium ")


@pytest.mark.skipif(not shutil.which("chromium-shell"), reason="chromium-shell is not installed")
def test_it_attaches_to_a_bare_embedder_that_has_no_browser_contexts(tmp_path):
    project = Project(tmp_path, settings(["chromium-shell", "file://{home}/page.html"], "start_timeout = 120"))
    project.feature("""
        Feature: Embedder
          Scenario: Typing and clicking
            Given the app's home folder has a file "page.html" with:
              '''
              <input aria-label="Name"><button onclick="this.after('Hi ' + this.previousSibling.value)">Greet</button>
              '''
            And the desktop app is open
            When I type "Ada" into "Name"
            And I click "Greet"
            Then I see "Hi Ada"
    """)

    run = project.run(env=NO_DISPLAY)

    run.assert_passed()
    assert run.attachments("Typing and clicking")["01 At the end"].read_bytes().startswith(b"\x89PNG")
