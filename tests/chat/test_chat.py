"""Streamed answers on a screen, through the real command."""

from pathlib import Path

from support.web import web_project

HERE = Path(__file__).parent


def chat_project(root, more=""):
    return web_project(root, command=f"{{python}} {HERE / 'site/serve.py'} {{port}}", more=f"quiet_time = 2\n{more}")


def test_odd_but_sound_chats_pass(tmp_path):
    project = chat_project(tmp_path)
    project.add_features(HERE / "green")
    run = project.run("--jobs", "3")
    run.assert_passed()
    assert len(run.scenario("It keeps up")["samples"]) > 2


def test_each_fault_is_caught_and_pictured(tmp_path):
    project = chat_project(tmp_path)
    project.add_features(HERE / "red")
    run = project.run("--jobs", "3")
    run.assert_all_red()
    assert {"The frame that broke", "Timeline of the reply", "Samples"} < set(run.attachments("Raw stars flash"))
    assert "The frame before it" in run.attachments("Bold text strobes")
