"""Projects that test the probe extension, or a small one written on the spot."""

import json
import shutil

from support.projects import REPO, Project

HERE = REPO / "tests" / "extension"
LOOPBACK_ONLY = ["--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1", "--no-proxy-server"]
BACKEND = f"""
[[services]]
name = "echo"
command = ["{{python}}", {json.dumps(str(HERE / "backend.py"))}, "{{port}}"]
ready_url = "http://127.0.0.1:{{port}}/"
stands_in_for = "https://api.example.test"
"""


def settings(path="extension", top="", extension="", services=""):
    return f"""{top}
[extension]
path = "{path}"
pages = "pages"
switches = {json.dumps(LOOPBACK_ONLY)}
{extension}
{services}"""


def with_pages(root, **options):
    project = Project(root, settings(**options))
    shutil.copytree(HERE / "pages", project.root / "pages")
    return project


def probe_project(root, **options):
    project = with_pages(root, services=BACKEND, **options)
    shutil.copytree(HERE / "probe", project.root / "extension")
    return project


def small_project(root, manifest, files=None, **options):
    project = with_pages(root, **options)
    project.write(
        "extension/manifest.json", json.dumps({"manifest_version": 3, "name": "T", "version": "1", **manifest})
    )
    for name, text in (files or {}).items():
        project.write(f"extension/{name}", text)
    return project
