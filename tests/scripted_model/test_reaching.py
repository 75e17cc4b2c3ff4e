"""Unchanged products that name the providers' real addresses. Each run has loopback as its only network."""

import json
import shutil
from pathlib import Path

import pytest

from support.desktop import NO_DISPLAY, electron
from support.extensions import LOOPBACK_ONLY
from support.namespaces import run_on_loopback
from support.projects import Project

CHAT = Path(__file__).parent / "chat"
WEB = f"""
[web]
command = ["{{node}}", "server.js", "{{port}}", "{{python}}"]
cwd = '{CHAT}'
url = "http://127.0.0.1:{{port}}/"
"""
REAL_OLLAMA = """
[[services]]
model = "real"
command = "{python} -m http.server 11434 --bind 127.0.0.1"
ready_url = "http://127.0.0.1:11434/"
"""
EVERY_PROVIDER = ["page OpenAI", "page Anthropic", "page Gemini", "page Ollama"]
needs_curl = pytest.mark.skipif(not shutil.which("curl"), reason="curl stands for a runtime that has no hook")


def streaming(opening, buttons, place=""):
    """The first half shows while the model holds the second back, so nothing on the way collects the stream."""
    rows = "".join(f"\n      | {button} |" for button in buttons)
    return f"""
Feature: Reaching the model
  Scenario Outline: <button>
    Given the model would answer "Alpha, beta and gamma come before omega."
    And the model stalls halfway
    And {opening}
    When I click "<button>"{place}
    Then I see "Alpha, beta"{place}
    And the model was told "Greek letters"
    And the model was not told "Latin"
    Examples:
      | button |{rows}
"""


def test_pages_node_and_python_get_past_a_real_ollama_and_the_users_proxy(tmp_path):
    project = Project(tmp_path, f"step_timeout = 30\n{WEB}{REAL_OLLAMA}")
    buttons = ["node Gemini", "node Ollama", "socket OpenAI", "socket Ollama"]
    buttons += ["python Gemini", "python Ollama", "http.client OpenAI", "http.client Ollama"]
    project.feature(streaming("the web app is open", EVERY_PROVIDER + buttons))
    run_on_loopback(project, env={"HTTPS_PROXY": "http://127.0.0.1:9"}).assert_passed()


@needs_curl
def test_a_program_with_no_hook_uses_the_proxy_and_ollamas_port(tmp_path):
    project = Project(tmp_path, f"step_timeout = 30\n{WEB}")
    project.feature(streaming("the web app is open", ["curl OpenAI", "curl Ollama"]))
    run_on_loopback(project).assert_passed()


@needs_curl
def test_it_is_broken_and_not_failed_when_a_real_ollama_may_have_answered(tmp_path):
    project = Project(tmp_path, f"step_timeout = 2\n{WEB}{REAL_OLLAMA}")
    project.feature(streaming("the web app is open", ["curl Ollama"]))
    [scenario] = run_on_loopback(project).scenarios
    assert scenario["status"] == "broken"
    assert "another program has Ollama's port" in scenario["message"]


def test_an_extensions_page_and_worker(tmp_path):
    project = Project(
        tmp_path,
        f"step_timeout = 30\n[extension]\npath = '{CHAT}'\nswitches = {json.dumps(LOOPBACK_ONLY)}\n{REAL_OLLAMA}",
    )
    project.feature(
        streaming(
            "I open the extension's options page",
            ["page Gemini", "worker Anthropic", "worker Ollama"],
            " in the options page",
        )
    )
    run_on_loopback(project).assert_passed()


@pytest.mark.parametrize(
    ("launcher", "buttons"),
    [([], ["page OpenAI", "page Ollama", "net Anthropic", "node Gemini"]), (["env", "NODE_OPTIONS="], ["node Ollama"])],
    ids=["from source", "ignoring NODE_OPTIONS, as when packaged"],
)
def test_electrons_window_net_and_node(tmp_path, launcher, buttons):
    command = json.dumps([*launcher, str(electron()), str(CHAT)])
    project = Project(
        tmp_path, f"step_timeout = 30\n[desktop]\ncommand = {command}\nstart_timeout = 120\n{REAL_OLLAMA}"
    )
    project.feature(streaming("the desktop app is open", buttons))
    run_on_loopback(project, env=NO_DISPLAY).assert_passed()


def test_each_click_gets_the_script_before_it(tmp_path):
    project = Project(tmp_path, f"step_timeout = 30\n{WEB}")
    project.feature("""
        Feature: Clicks
          Scenario: Down, and up again
            Given the model is down
            And the web app is open
            When I click "page OpenAI"
            Then I see "told to fail"
            Given the model would answer "Back again."
            When I click "page OpenAI"
            Then I see "Back again."
    """)
    run_on_loopback(project).assert_passed()


def test_on_a_screen_too_what_was_arranged_has_to_happen(tmp_path):
    project = Project(tmp_path, f"step_timeout = 3\n{WEB}")
    project.feature("""
        Feature: Arranged
          Scenario: Never asked
            Given the model is down
            And the web app is open
            Then I see "page OpenAI"

          Scenario: Refused
            Given the model would answer "Alpha."
            And the web app is open
            When I click "page Careless"
            Then I see "CORS requests must set"

          Scenario: Told
            Given the model would answer "Alpha."
            And the web app is open
            When I click "page OpenAI"
            Then the model was not told "greek"
    """)
    finished = run_on_loopback(project)
    assert set(finished.statuses.values()) == {"failed"}
    assert "never asked the scripted model" in finished.scenario("Never asked")["message"]
    assert "as the real Anthropic Messages would" in finished.scenario("Refused")["message"]
    assert "a user message held it" in finished.scenario("Told")["message"]
    assert "user: Tell me about" in finished.attachments("Told")["Calls to the model"].read_text()


@pytest.mark.parametrize(
    ("setting", "other_step", "is_given"),
    [
        ("", 'I see "x"', False),
        ("", "the model is down", True),
        ('model = "real"', "the model is down", False),
        ('model = "scripted"', 'I see "x"', True),
    ],
)
def test_a_product_is_left_alone_unless_its_project_speaks_of_the_model(tmp_path, setting, other_step, is_given):
    project = Project(
        tmp_path, f'[web]\ncommand = "{{python}} serve.py {{port}}"\nurl = "http://127.0.0.1:{{port}}/"\n{setting}'
    )
    project.write(
        "serve.py",
        """
        import http.server, os, pathlib, sys
        listening = ":2CAA " in pathlib.Path("/proc/net/tcp").read_text()
        given = [name in os.environ for name in ("OLLAMA_HOST", "HTTPS_PROXY", "ONLOOKER_REDIRECT")]
        pathlib.Path("index.html").write_text(f"<p>Given: {sum([listening, *given])} of 4</p>")
        http.server.test(http.server.SimpleHTTPRequestHandler, port=int(sys.argv[1]), bind="127.0.0.1")
        """,
    )
    project.feature(f'Feature: A\n Scenario: A\n  Given the web app is open\n  Then I see "Given: {4 * is_given} of 4"')
    project.feature(f"Feature: B\n Scenario: Not selected\n  Given the web app is open\n  And {other_step}", "other")
    run_on_loopback(project, "features/check.feature").assert_passed()
