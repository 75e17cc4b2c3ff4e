"""The person's own files are left alone, and nothing outlives a run."""

import json
import os
import signal
import socket
from pathlib import Path

import psutil
import pytest

from onlooker_drivers.browser.launch import find_browser
from onlooker_drivers.core import process_tree
from onlooker_drivers.core.node import NPM
from onlooker_drivers.core.waiting import eventually
from support.desktop import NO_DISPLAY, electron, on_electron, settings
from support.projects import Project

FAULTY_APP = Path(__file__).parent / "faulty_app"
OWN_STEPS = """
    import json, os, time
    from pathlib import Path
    import psutil
    from onlooker.vocabulary import then
    from onlooker.world import world

    @then("what runs is noted")
    def note(context):
        app = world(context).desktop.open()
        helpers = [each for each in psutil.process_iter(["cmdline"]) if each.info["cmdline"] == ["sleep", "1000"]]
        folder = str(world(context).scenario.folder)
        ours = [each for each in helpers if each.environ()["HOME"].startswith(folder)]
        facts = {
            "worker": os.getpid(),
            "helpers": len(ours),
            "pids": [each.pid for each in [*ours, *psutil.Process().children(recursive=True)]],
            "port": int(app.launch.devtools_address().split(":")[2].split("/")[0]),
            "folder": folder,
        }
        Path("noting").write_text(json.dumps(facts))
        Path("noting").rename("noted.json")

    @then("the scenario hangs")
    def hang(context):
        world(context).desktop.page.evaluate("() => { for (;;); }")
"""


def start(project, ending="", **options):
    project.write("steps/own.py", OWN_STEPS)
    project.feature(f"""
        Feature: Ends
          Scenario: Ends
            Given the desktop app is open
            Then what runs is noted
            {ending}
    """)
    running = project.start(**options)
    noted = project.root / "noted.json"
    eventually(lambda: noted.exists() or running.process.poll() is not None, timeout=200)
    assert noted.exists(), running.wait().output
    facts = json.loads(noted.read_text())
    facts["processes"] = [each for each in psutil.process_iter() if each.pid in facts["pids"]]
    return running, facts


def assert_nothing_left(run, facts):
    assert not run.survivors
    assert not list(filter(process_tree.is_alive, facts["processes"]))
    assert not Path(facts["folder"]).exists()
    with socket.socket() as probe:
        assert probe.connect_ex(("127.0.0.1", facts["port"]))


def test_through_npx_the_real_home_is_untouched_and_nothing_survives(tmp_path):
    home = tmp_path / "home"
    for folder in (home / "Documents", home / ".config", home / ".cache"):
        folder.mkdir(parents=True)
    npx = [NPM[0], NPM[1].replace("npm-cli", "npx-cli"), "--offline", "electron", FAULTY_APP]
    project = Project(tmp_path / "project", settings(npx, "start_timeout = 120"))
    project.write("package.json", "{}")
    project.write("node_modules/.bin/electron", f'#!/bin/sh\n"{electron()}" "$@"\n').chmod(0o755)
    before = set(home.rglob("*"))
    places = {"HOME": home, "XDG_CONFIG_HOME": home / ".config", "XDG_CACHE_HOME": home / ".cache"}
    saved = [
        f'And the file "left-by-the-app" in the app\'s {folder} folder contains "here"'
        for folder in ("home", "config", "Documents", "temp")
    ]

    running, facts = start(project, "\n".join(saved), env=NO_DISPLAY | {k: str(v) for k, v in places.items()})
    run = running.wait()

    run.assert_passed()
    assert facts["helpers"] == 1
    assert_nothing_left(run, facts)
    assert {path for path in set(home.rglob("*")) - before if "onlooker" not in path.parts} == set()


def test_nothing_survives_a_failure(tmp_path):
    running, facts = start(on_electron(tmp_path, FAULTY_APP, "", step_timeout=0.5), 'And I see "Goodbye"')
    run = running.wait()
    assert run.exit_code == 1, run.output
    assert_nothing_left(run, facts)


def test_nothing_survives_a_hang(tmp_path):
    project = on_electron(tmp_path, FAULTY_APP, "")
    project.write("onlooker.toml", "scenario_timeout = 15\n" + (tmp_path / "onlooker.toml").read_text())
    running, facts = start(project, "And the scenario hangs")
    run = running.wait()
    assert run.statuses["Ends"] != "passed"
    assert_nothing_left(run, facts)


def test_nothing_survives_ctrl_c(tmp_path):
    running, facts = start(on_electron(tmp_path, FAULTY_APP, ""), "And the scenario hangs")
    os.killpg(running.process.pid, signal.SIGINT)
    run = running.wait()
    assert run.exit_code != 0
    assert_nothing_left(run, facts)


@pytest.mark.parametrize("kill_the_worker", [False, True])
def test_an_app_whose_launcher_has_gone_is_driven_and_ended(tmp_path, kill_the_worker):
    # Like Electron, a full Chromium wipes its own environment, and with it the mark that says whose it is.
    script = f'{find_browser()} --headless "data:text/html,<title>Alone</title>Hello" "$@" &'
    project = Project(tmp_path, settings(["sh", "-c", script, "sh"], "start_timeout = 120"))
    running, facts = start(project, "And the scenario hangs" if kill_the_worker else 'And I see "Hello"')
    if kill_the_worker:
        os.kill(facts["worker"], signal.SIGKILL)
    run = running.wait()
    assert run.exit_code == (2 if kill_the_worker else 0), run.output
    assert_nothing_left(run, facts)
    assert not [each for each in psutil.process_iter(["cmdline"]) if facts["folder"] in str(each.info["cmdline"])]
