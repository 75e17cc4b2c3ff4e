"""Backend faults strike an app's windows and its main process, however they ask."""

import asyncio
from pathlib import Path

import pytest
from aiohttp import web

from onlooker_drivers.core.background_loop import BackgroundLoop
from support.desktop import on_electron

APP = Path(__file__).parent / "backend_app"
WAYS = ["window", "http", "fetch", "net.request", "net.fetch"]


async def backend(request):
    if request.path == "/index.html":
        return web.FileResponse(APP / "index.html")
    await asyncio.sleep(2.5 if request.path == "/slow" else 0)
    words = "Too late" if request.path == "/slow" else f"Answer to {await request.text()}"
    return web.Response(text=words, headers={"Access-Control-Allow-Origin": "*", "Access-Control-Allow-Headers": "*"})


def all_say(words):
    return "\n".join(f'Then I see "By {way}: {words}"' for way in WAYS)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    server = web.Application()
    server.router.add_route("*", "/{path}", backend)
    with BackgroundLoop() as loop:
        project = on_electron(tmp_path_factory.mktemp("backend"), APP, f'env.BACKEND = "{loop.serve(server)}"', 6)
        project.feature(f"""
            Feature: Backend faults
              Scenario: each fault, from the start
                Given the backend fails with status 503
                And the desktop app is open
                {all_say("503")}
                Given the backend is offline
                When I click "Ask"
                {all_say("no connection")}
                When the backend recovers
                And I click "Ask"
                {all_say("200 Answer to question")}
              Scenario: a stall
                Given the desktop app is open
                {all_say("200")}
                Given the backend stalls
                When I click "Ask"
                And I click "Hurry"
                Then I see "By impatient http: no connection"
                And I see "By impatient fetch: no connection"
                {all_say("waiting")}
                When the backend recovers
                {all_say("200 Answer to question")}
              Scenario: never struck
                Given the desktop app is open
                {all_say("200")}
                Given the backend is offline
                When I click "Nothing"
              Scenario: slow answer
                Given the desktop app is open
                When I click "Dawdle"
                Then I do not see "Too late"
              Scenario: nothing opened
                Given the backend is offline
                Then all is well
        """)
        project.write("steps/own.py", "from onlooker import then\nthen('all is well')(lambda context: None)")
        return project.run("--jobs", "2")


@pytest.mark.parametrize(
    ("name", "status", "message"),
    [
        ("each fault, from the start", "passed", ""),
        ("a stall", "passed", ""),
        ("never struck", "failed", "was to be offline, but the app sent no request"),
        ("slow answer", "failed", "Too late"),
        ("nothing opened", "broken", "opened none"),
    ],
)
def test_verdict(run, name, status, message):
    assert run.scenario(name)["status"] == status, run.scenario(name)["message"]
    assert message in run.scenario(name)["message"]
    assert "Traceback" not in run.output
