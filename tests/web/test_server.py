"""A server that does not start, is not ours, or ends."""

import socket
import subprocess
import sys

import pytest

from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.core.processes import fill, free_port
from onlooker_drivers.core.scenario_context import RunContext
from onlooker_drivers.core.waiting import eventually
from onlooker_drivers.web.server import status_at, web_server
from onlooker_drivers.web.settings import WebSettings
from support.web import SERVE, web_project

OPENS = 'Feature: F\nScenario: opens\nGiven the web app is open\nThen I see "Shop"'
URL = "http://127.0.0.1:{port}/"


def server_of(folder, command, **more):
    return web_server(RunContext(folder, folder), WebSettings(command=command, url=URL, **more))


def test_one_that_exits_breaks_the_scenario_with_its_output(tmp_path):
    project = web_project(tmp_path, command="{python} -c 'import flusk' {port}")
    project.feature(OPENS)
    run = project.run()
    assert run.statuses == {"opens": "broken"}
    assert "exited with code 1 before answering at" in run.output
    assert "No module named 'flusk'" in run.output


def test_one_that_never_answers_is_started_only_once(tmp_path):
    script = "open('starts', 'a').write('x'); print('Compiling'); __import__('time').sleep(60)"
    with server_of(tmp_path, ["{python}", "-c", script, "{port}"], cwd=tmp_path, start_timeout=2) as server:
        for scenario in "ab":
            with pytest.raises(SetupError, match=r"(?s)ran for 2 s without answering.*\| Compiling"):
                server.url_for(scenario)
    assert (tmp_path / "starts").read_text() == "x"


def test_a_death_between_scenarios_is_reported_and_the_next_gets_a_new_server(tmp_path):
    with server_of(tmp_path, SERVE) as server:
        status_at(server.url_for("first") + "die")
        [fault] = eventually(server.late_faults, timeout=10)
        assert fault.scenario_key == "first"
        assert "exited with code 3 after the scenario" in fault.message
        assert status_at(server.url_for("second")) == 200
        assert server.late_faults() == [fault]


def test_an_address_with_no_page_is_a_fault_of_the_settings(tmp_path):
    project = web_project(tmp_path, url=URL + "shop")
    project.feature(OPENS)
    run = project.run()
    assert run.statuses == {"opens": "broken"}
    assert "/shop with status 404" in run.output


def test_an_app_that_runs_already_is_used_only_without_a_command(tmp_path):
    port = free_port()
    url = fill(URL, port=port)
    theirs, ours = web_project(tmp_path / "a", command="", url=url), web_project(tmp_path / "b", url=url)
    theirs.feature(OPENS)
    ours.feature(OPENS)
    with subprocess.Popen([sys.executable, *fill(SERVE, port=port).split()[1:]]) as server:
        try:
            assert eventually(lambda: status_at(url), timeout=20)
            theirs.run().assert_passed()
            assert f"ok  Web app: {url} answers" in theirs.onlooker("doctor").output
            assert "Something already answers" in ours.run().scenario("opens")["message"]
            ours.onlooker("doctor").assert_refused("FIX Web app: Something already answers")
        finally:
            server.kill()
    # Held, so that no other test's server gets the port.
    with socket.socket() as held:
        held.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        held.bind(("127.0.0.1", port))
        run = theirs.run()
        assert run.statuses == {"opens": "broken"}
        assert "ERR_CONNECTION_REFUSED" in run.output
        theirs.onlooker("doctor").assert_refused("FIX Web app: Nothing answers")


def test_a_port_that_the_server_cannot_know_is_refused(tmp_path):
    project = web_project(tmp_path, command="npm start")
    project.feature(OPENS)
    project.run().assert_refused("`web.url`: {port} is a free port for `command`")
