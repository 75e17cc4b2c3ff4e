"""A project for the web app in tests/web/site."""

from support.projects import REPO, Project

SERVE = f"{{python}} {REPO / 'tests/web/site/serve.py'} {{port}}"


def web_project(root, *, command=SERVE, url="http://127.0.0.1:{port}/", step_timeout=10, more=""):
    started = f'command = "{command}"' if command else ""
    return Project(root, f'step_timeout = {step_timeout}\n[web]\n{started}\nurl = "{url}"\n{more}')
