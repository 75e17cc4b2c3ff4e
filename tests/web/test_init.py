"""What `init` makes of a folder that has pages in it."""

import json
import tomllib

import pytest

from onlooker.settings import load_settings
from onlooker.starter.project import start_project
from support.projects import Project

PAGE = {"index.html": "<h1>Hello</h1>"}
VITE = {"scripts": {"dev": "vite"}}
OPTIONS = "--port '{port}' --host 127.0.0.1"
FLASK = "from flask import Flask\napp = Flask(__name__)\n"
WEB_APPS = {
    f"npm run dev -- {OPTIONS}": {"package.json": VITE, **PAGE},
    "npm run dev -- --port '{port}' --hostname 127.0.0.1": {
        "package.json": {"scripts": {"dev": "prisma generate && next dev --turbo"}, "dependencies": {"next": "*"}}
    },
    "npm run start PORT": {"package.json": {"scripts": {"start": "node a.js"}}, "a.js": "process.env.PORT", **PAGE},
    "npm run start :3000": {"package.json": {"scripts": {"start": "node a.js"}}, "a.js": "app.listen(3000)", **PAGE},
    "npm run dev :4000": {"package.json": {"scripts": {"dev": "vite --port 4000"}}, **PAGE},
    "{python} chat.py GRADIO_SERVER_PORT": {"a.py": "import gradio", "chat.py": "import gradio as gr\ndemo.launch()"},
    "{python} app.py :7000": {"app.py": "import gradio\ndemo.launch(share=False, server_port=7000)"},
    "{python} -m streamlit run Home.py --server.port '{port}' --server.address 127.0.0.1 --server.headless true": {
        "About.py": "import streamlit as st",
        "Home.py": "import streamlit as st",
    },
    f"{{python}} -m flask --app shop run {OPTIONS}": {"shop/__init__.py": FLASK, "shop/templates/a.html": "<p>"},
    f"{{python}} -m uvicorn app.main:api {OPTIONS}": {"app/main.py": "api = FastAPI()\napi.mount('/', StaticFiles())"},
    "{python} manage.py runserver '127.0.0.1:{port}' --noreload": {
        "manage.py": "environ.setdefault('DJANGO_SETTINGS_MODULE', 'a')\nexecute_from_command_line(sys.argv)"
    },
    "{python} -m http.server '{port}' --bind 127.0.0.1": PAGE,
}
OTHERS = [
    ({"app.py": "import slack_bolt\n" + FLASK, **PAGE}, ["slack"]),
    ({"package.json": VITE | {"devDependencies": {"electron": "*"}}, **PAGE}, ["desktop"]),
    ({"package.json": VITE, "manifest.json": {"manifest_version": 3}, **PAGE}, ["extension"]),
    ({"manifest.json": {"start_url": "/"}, **PAGE}, ["web"]),
    ({"main.py": "app = FastAPI()"}, []),
    ({"package.json": {"scripts": {"start": "node cli.js"}}}, []),
]


def settings_for(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content if isinstance(content, str) else json.dumps(content))
    list(start_project(folder, samples=False, github=False))
    load_settings(folder)
    return tomllib.loads((folder / "onlooker.toml").read_text())


@pytest.mark.parametrize("expected", WEB_APPS)
def test_it_knows_how_to_start_a_web_app(tmp_path, expected):
    web = settings_for(tmp_path, WEB_APPS[expected])["web"]
    fixed_port = [] if "{port}" in web["url"] else [web["url"][-6:-1]]
    assert " ".join([web["command"], *web.get("env", {}), *fixed_port]) == expected


@pytest.mark.parametrize(("files", "sections"), OTHERS)
def test_it_mistakes_nothing_else_for_one(tmp_path, files, sections):
    assert list(settings_for(tmp_path, files)) == sections


def test_the_first_feature_passes(tmp_path):
    project = Project(tmp_path)
    (tmp_path / "onlooker.toml").unlink()
    project.write("index.html", PAGE["index.html"])
    assert "Found: Web app" in project.onlooker("init").output
    project.run().assert_passed()
