"""Absence over time, who sent a request, and arrangements that never happen."""

import shutil

from support.extensions import BACKEND, HERE, settings
from support.projects import Project


def run(root, feature, step_timeout):
    project = Project(root, settings(top=f"step_timeout = {step_timeout}", services=BACKEND))
    for folder in ("extension", "pages"):
        shutil.copytree(HERE / "watched" / folder, project.root / folder)
    project.add_features(HERE / "watched" / feature)
    return project.run("--jobs", "2")


def test_each_fault_is_caught(tmp_path):
    run(tmp_path, "red.feature", 4).assert_all_red()


def test_a_scenario_whose_steps_pass_can_fail_at_its_end(tmp_path):
    done = run(tmp_path, "red_at_the_end.feature", 4)
    for name, words in {
        "A check stays in force": "until the next action",
        "A fault that only the page's request could have met": "The backend was to be offline",
        "A confirmation that is never asked for": "none was asked for",
    }.items():
        assert done.scenario(name)["status"] == "failed"
        assert words in done.scenario(name)["message"]


def test_a_sound_product_passes_and_clocks_are_not_waited_for(tmp_path):
    done = run(tmp_path, "green.feature", 60)
    done.assert_passed()
    assert done.scenario("Clocks")["duration_ms"] < 30_000
