"""Settings for the apps that the desktop and screen tests run."""

import json
import os
from types import SimpleNamespace

from onlooker_drivers.browser.launch import find_light_browser
from onlooker_drivers.screen.recording import Recording
from support.projects import REPO, Project

SAMPLE = REPO / "samples" / "desktop"
STAND_IN = REPO / "tests" / "desktop" / "stand_in" / "electron.js"
SHELL = os.environ["STAND_IN_CHROMIUM"] = find_light_browser()
NO_DISPLAY = {"DISPLAY": "", "WAYLAND_DISPLAY": ""}


def idle_monitor():
    """For a waiter whose pages have no requests or timers."""
    return SimpleNamespace(
        is_loading=lambda: False, holds_in_a_frame=lambda _: False, recording=Recording({}), new_alerts=[]
    )


def settings(command, extra="", step_timeout=60):
    return f"step_timeout = {step_timeout}\n[desktop]\ncommand = {json.dumps(list(map(str, command)))}\n{extra}\n"


def on_stand_in(root, app=SAMPLE, extra='window = { title = "Notes" }', step_timeout=60):
    """A project whose app is a real Node process, with a stand-in for the electron module."""
    return Project(root, settings(["{node}", STAND_IN, app], f"start_timeout = 120\n{extra}", step_timeout))


def on_one_page(root, step_timeout=60):
    """A project whose app shows the page.html that each scenario puts in its home."""
    return Project(root, settings([SHELL, "file://{home}/page.html"], "start_timeout = 120", step_timeout))
