"""The catalog, on each thing that can stand for Electron here."""

import shutil

import pytest

from support.desktop import NO_DISPLAY, SAMPLE, on_electron, settings
from support.projects import REPO, Project

CATALOG = REPO / "features" / "desktop"


def test_a_copy_of_the_sample_runs_in_a_chromium_window_with_no_display(tmp_path):
    command = ["{python}", "a folder/desktop/start.py"]
    project = Project(tmp_path, settings(command, 'start_timeout = 120\nwindow = { title = "Notes" }'))
    shutil.copytree(SAMPLE, tmp_path / "a folder" / "desktop", ignore=shutil.ignore_patterns("node_modules"))
    project.add_features(CATALOG)

    run = project.run("--jobs", "2", "--name", "restart|own|Quit", env=NO_DISPLAY)

    run.assert_passed(skipped=["Quit ends the app"])
    assert run.statuses["Settings are remembered after a restart"] == "passed"
    assert "main process" in run.scenario("Quit ends the app")["message"]
    assert run.report["environment"]["Desktop app runs on"].startswith("Chromium ")
    assert list(run.attachments("About opens in a window of its own")) == ["01 At the end"]


def test_the_samples_main_script_serves_the_menu_scenarios_on_real_node(tmp_path):
    project = on_electron(tmp_path)
    project.add_features(CATALOG / "menu.feature")

    run = project.run("--jobs", "2")

    run.assert_passed()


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
