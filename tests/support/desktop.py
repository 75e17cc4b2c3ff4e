"""Settings for the apps that the desktop and screen tests run."""

import json
import mmap
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

from onlooker_drivers.browser.launch import find_light_browser
from onlooker_drivers.desktop.runtime import find_electron
from onlooker_drivers.screen.recording import Recording
from support.projects import REPO, Project

SAMPLE = REPO / "samples" / "desktop"
ELECTRON = find_electron(SAMPLE)
SHELL = find_light_browser()
NO_DISPLAY = {"DISPLAY": "", "WAYLAND_DISPLAY": ""}


def idle_monitor():
    """For a waiter whose pages have no requests or timers."""
    return SimpleNamespace(
        is_loading=lambda: False, holds_in_a_frame=lambda _: False, recording=Recording({}), new_alerts=[]
    )


def settings(command, extra="", step_timeout=60):
    return f"step_timeout = {step_timeout}\n[desktop]\ncommand = {json.dumps(list(map(str, command)))}\n{extra}\n"


def electron():
    """Electron's program. Without one, the test is skipped."""
    return ELECTRON or pytest.skip("Electron is not installed: run `make setup`, or set ELECTRON_OVERRIDE_DIST_PATH")


def on_electron(root, app=SAMPLE, extra='window = { title = "Notes" }', step_timeout=60):
    """A project whose app is the folder `app`, on Electron."""
    return Project(root, settings([electron(), app], f"start_timeout = 120\n{extra}", step_timeout))


def packaged(folder, app, name, *, inspect_fuse=True):
    """Packages the app for Linux as Electron's guide to doing it by hand says, and returns its program."""
    dist = electron().parent
    shutil.copytree(app, folder / "resources" / "app")
    for file in set(dist.iterdir()) - {dist / "resources", electron()}:
        (folder / file.name).symlink_to(file)
    program = Path(shutil.copy(electron(), folder / name))
    if not inspect_fuse:
        with program.open("r+b") as file, mmap.mmap(file.fileno(), 0) as content:
            # After these words come a version, a count, and the fuses, of which this is the fourth.
            fuse = content.find(b"dL7pKGdnNz796PbbjQWNKmHXBZaB9tsX") + 32 + 2 + 3
            assert content[fuse] == ord("1")
            content[fuse] = ord("0")
    return program


def on_one_page(root, step_timeout=60):
    """A project whose app shows the page.html that each scenario puts in its home."""
    return Project(root, settings([SHELL, "file://{home}/page.html"], "start_timeout = 120", step_timeout))
