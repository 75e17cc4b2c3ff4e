import json
import socket
from contextlib import ExitStack
from unittest.mock import Mock
from urllib.parse import urlsplit

import psutil
import pytest
from pydantic import ValidationError

from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.core.process_tree import is_alive
from onlooker_drivers.core.scenario_context import RunContext, ScenarioContext
from onlooker_drivers.core.shared_resources import WorkerResources
from onlooker_drivers.core.waiting import eventually
from onlooker_drivers.scripted_model.driver import ModelDriver
from onlooker_drivers.services.driver import Services
from onlooker_drivers.services.settings import ServiceSettings
from support.extensions import HERE, small_project

SERVER = {"command": ["{python}", str(HERE / "backend.py"), "{port}"], "ready_url": "http://127.0.0.1:{port}/"}


@pytest.fixture
def scenario(tmp_path):
    with WorkerResources() as keeper:
        yield ScenarioContext(RunContext(tmp_path, tmp_path), "key", tmp_path, Mock(), keeper, keeper, ExitStack())


def ready_urls(scenario, *services, target="extension"):
    return [
        url
        for _, url in Services(
            [ServiceSettings(**each) for each in services], scenario, ModelDriver(scenario)
        ).wait_until_ready(target)
    ]


def test_a_service_starts_once_on_a_free_port_and_is_stopped(scenario):
    first, second = ready_urls(scenario, SERVER, SERVER)
    assert first != second
    assert ready_urls(scenario, SERVER, SERVER) == [first, second]
    scenario.shared.close()
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", urlsplit(first).port))


def test_a_service_is_left_alone_by_other_targets(scenario):
    assert (
        ready_urls(scenario, {**SERVER, "command": "no-such-program", "targets": ["extension"]}, target="slack") == []
    )


def test_something_else_that_answers_is_not_taken_for_the_service(scenario):
    [taken] = ready_urls(scenario, SERVER)
    with pytest.raises(SetupError, match="Something already answers"):
        ready_urls(scenario, {**SERVER, "ready_url": taken})


def test_a_service_that_exits_is_explained(scenario):
    with pytest.raises(SetupError, match=r"(?s)exited with code 1 before answering.*no database"):
        ready_urls(scenario, {**SERVER, "command": ["{python}", "-c", "exit('no ' + 'database')"]})


def test_a_service_that_never_gets_ready_gives_no_verdict(tmp_path):
    command = json.dumps(["{python}", "-c", "import time; time.sleep(600)"])
    service = f'[[services]]\ncommand = {command}\nready_url = "http://127.0.0.1:{{port}}/"\nready_timeout = 0.5'
    project = small_project(tmp_path, {}, services=service)
    project.feature("Feature: F\nScenario: S\nThen the extension has sent no requests\n")
    project.run().assert_refused("without answering at http://127.0.0.1:", "`ready_timeout`")


@pytest.mark.parametrize("wrong", [{"ready_url": "localhost:3000"}, {"stands_in_for": "https://api.example.test/v1"}])
def test_a_bad_address_is_refused(wrong):
    with pytest.raises(ValidationError, match="should be an address"):
        ServiceSettings(**{**SERVER, **wrong})


def test_a_service_that_ends_during_a_scenario_is_blamed(scenario):
    before = set(psutil.Process().children())
    services = Services([ServiceSettings(**SERVER)], scenario, ModelDriver(scenario))
    services.wait_until_ready("slack")
    [server] = set(psutil.Process().children()) - before
    server.kill()
    eventually(lambda: not is_alive(server), timeout=30)
    with pytest.raises(SetupError, match="during the run"):
        services.finish(failed=True)
