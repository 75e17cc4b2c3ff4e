"""The screen steps, through the real command."""

from pathlib import Path

from support.desktop import on_one_page

HERE = Path(__file__).parent


def test_each_check_goes_red(tmp_path):
    project = on_one_page(tmp_path, step_timeout=1.5)
    project.add_features(HERE / "red" / "screen.feature")
    project.run("--jobs", "3").assert_all_red()


def test_the_steps_that_the_catalog_leaves_out_pass(tmp_path):
    project = on_one_page(tmp_path)
    project.add_features(HERE / "green" / "screen.feature")
    project.run().assert_passed()
