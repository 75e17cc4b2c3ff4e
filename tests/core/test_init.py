import json
import subprocess
import tomllib
from itertools import count

import pytest

from onlooker.settings import load_settings
from onlooker.starter.project import start_project
from support.projects import REPO, Project
from support.tools import actionlint


class Folder(Project):
    def __init__(self, root, files):
        self.root, self._runs = root, count(1)
        for name, content in files.items():
            self.write(name, content if isinstance(content, str) else json.dumps(content))


HTTP = {"env": {"PORT": "{port}"}, "events_url": "http://127.0.0.1:{port}/slack/events"}
PRODUCTS = {
    "python bot": (
        {
            "my app.py": "from slack_bolt import App\nSocketModeHandler(app).start()",
            "listeners/a.py": "import slack_sdk",
            "manifest.json": {"display_information": {}},
            ".venv/bin/python": "",
        },
        {"slack": {"command": ".venv/bin/python 'my app.py'", "manifest": "manifest.json"}},
    ),
    "node bot over http": (
        {"package.json": {"dependencies": {"@slack/bolt": "5"}}, "app.js": "new App({})", "lib/a.js": ""},
        {"slack": {"command": "node app.js", **HTTP}},
    ),
    "electron": (
        {"package.json": {"main": "./dist/main.cjs", "devDependencies": {"electron": "*"}, "scripts": {"build": "x"}}},
        {"desktop": {"command": "npx electron .", "build": "npm run build", "outputs": ["dist/main.cjs"]}},
    ),
    "plain extension": ({"manifest.json": {"manifest_version": 3}}, {"extension": {"path": ".", "pages": "pages"}}),
    "built extension": (
        {"src/manifest.json": {"manifest_version": 3}, "package.json": {"scripts": {"build": "x"}}},
        {"extension": {"path": "dist", "pages": "pages", "build": "npm run build", "outputs": ["dist/manifest.json"]}},
    ),
    "nothing known": ({"package.json": "{ not json"}, {}),
}


@pytest.mark.parametrize("product", PRODUCTS)
def test_it_writes_settings_and_a_feature_that_fit(tmp_path, product):
    files, settings = PRODUCTS[product]
    folder = Folder(tmp_path, files)
    folder.onlooker("init").assert_succeeded()
    assert tomllib.loads((tmp_path / "onlooker.toml").read_text()) == settings
    assert load_settings(tmp_path)[1] == tmp_path
    assert [file.stem for file in (tmp_path / "features").iterdir()] == (list(settings) or ["slack"])
    linted = folder.onlooker("lint")
    linted.assert_succeeded() if settings else linted.assert_refused("the settings have no [slack]")
    assert not (tmp_path / ".github").exists()


def test_a_bot_that_hears_no_mentions_is_asked_where_it_listens(tmp_path):
    manifest = {"display_information": {}, "events": ["assistant_thread_started", "message.im"]}
    folder = Folder(tmp_path, {"app.py": "import slack_bolt", "manifest.json": manifest})
    folder.onlooker("init").assert_succeeded()
    assert '"What can you do?" in an assistant thread' in (tmp_path / "features/slack.feature").read_text()
    folder.onlooker("lint").assert_succeeded()


def test_it_overwrites_nothing(tmp_path):
    list(start_project(tmp_path, samples=False, github=True))
    files = [file for file in tmp_path.rglob("*") if file.is_file()]
    for file in files:
        file.write_text(file.read_text() + "# mine\n")
    said = list(start_project(tmp_path, samples=False, github=True))
    assert not [line for line in said if line.startswith("Wrote")]
    assert all(file.read_text().endswith("# mine\n") for file in files)
    Folder(tmp_path, {}).onlooker("init", "--samples").assert_refused("Use an empty folder")


FIRST_SCENARIOS = ["A question gets an answer", "Code never spills into the prose around it"]
THEIR_PROJECT = {
    "features/old.feature": "Feature: Old\nScenario: old\nThen the shop is open",
    "features/environment.py": "def before_all(context): context.shop = context.config.userdata['shop']",
    "features/steps/shop.py": "@then('the shop is {state}')\ndef _(c, state): assert c.shop == state",
}


@pytest.mark.parametrize("above", ["", "tests/"])
def test_it_joins_a_behave_project(tmp_path, above):
    settings = f"[behave]\npaths = {above}features\n[behave.userdata]\nshop = open\n"
    folder = Folder(tmp_path, {above + name: text for name, text in THEIR_PROJECT.items()} | {"behave.ini": settings})
    folder.onlooker("init").assert_succeeded()
    run = folder.behave()
    run.assert_passed(skipped=FIRST_SCENARIOS)
    assert run.statuses["old"] == "passed"
    assert "2 skipped: the settings have no [slack] section" in run.output


def test_it_names_the_line_to_add_where_a_new_file_would_hide_behaves_settings(tmp_path):
    folder = Folder(tmp_path, THEIR_PROJECT | {"pyproject.toml": "[tool.behave.userdata]\nshop = 'open'\n"})
    assert 'in pyproject.toml: runner = "onlooker.runner:Runner"' in folder.onlooker("init").output
    folder.onlooker("run", "--no-html").assert_passed(skipped=FIRST_SCENARIOS)


@pytest.mark.skipif(not actionlint(), reason="actionlint is not installed")
def test_the_workflows_pass_actionlint(tmp_path):
    list(start_project(tmp_path, samples=False, github=True))
    workflows = [tmp_path / ".github/workflows/onlooker.yml", *REPO.glob(".github/workflows/*.yml")]
    done = subprocess.run([actionlint(), *workflows], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
