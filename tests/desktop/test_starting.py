"""Starting an app and finding its window, at the driver's own level."""

import json
import os
import socket
from itertools import count
from pathlib import Path
from unittest.mock import Mock

import pytest

from onlooker_drivers.browser.launch import find_browser
from onlooker_drivers.core.errors import ProductFault, SetupError
from onlooker_drivers.core.scenario_context import RunContext, ScenarioContext
from onlooker_drivers.core.shared_resources import WorkerResources
from onlooker_drivers.desktop import display
from onlooker_drivers.desktop.driver import DesktopDriver
from onlooker_drivers.desktop.settings import DesktopSettings
from support.desktop import SHELL, electron, settings
from support.projects import Project

OPEN = """
const { app, BrowserWindow } = require("electron");
const open = async (html, options) => {
  const window = new BrowserWindow(options);
  await window.loadURL("data:text/html," + html);
  return window;
};
"""


@pytest.fixture(scope="module")
def worker():
    with WorkerResources() as keeper:
        yield keeper


@pytest.fixture
def make(tmp_path, worker):
    numbers = count()

    def make(command, step_timeout=60, **settings):
        folder = tmp_path / f"scenario-{next(numbers)}"
        folder.mkdir()
        run = RunContext(tmp_path, tmp_path, step_timeout=step_timeout)
        scenario = ScenarioContext(run, "key", folder, Mock(), cleanups, worker, cleanups)
        table = {"command": list(map(str, command)), "start_timeout": 120, **settings}
        return DesktopDriver(DesktopSettings.model_validate(table, context={"root": tmp_path}), scenario)

    with WorkerResources() as cleanups:
        yield make


@pytest.fixture
def app(tmp_path, make):
    def app(script, **settings):
        (tmp_path / "package.json").write_text('{"name": "mail", "main": "main.js"}')
        (tmp_path / "main.js").write_text(f"{OPEN} app.whenReady().then(async () => {{ {script} }})")
        return make([electron(), "."], **settings)

    return app


def shell(script):
    return ["sh", "-c", script, "sh"]


@pytest.mark.parametrize("window", [{}, {"title": "Mail - *"}, {"url": "Inbox"}, {"shows": "Inbox"}])
def test_the_main_window_is_found_past_a_splash_screen_and_a_hidden_window(app, window):
    script = """
        await open("<title>Mail - worker</title>Inbox", { show: false });
        const splash = await open("<title>Splash</title>Starting");
        setTimeout(() => open("<title>Mail - Ada</title>Inbox"), 700);
    """
    assert app(script, window=window).page.title() == "Mail - Ada"


TWINS = """
    const first = await open("<title>Mail</title>Preferences", { show: false });
    const second = await open("<title>Mail</title>Inbox", { show: false });
    first.show();
    second.show();
"""


def test_what_a_window_shows_tells_it_from_another_of_the_same_title(app):
    assert app(TWINS, window={"title": "Mail", "shows": "Inbox"}).page.inner_text("body") == "Inbox"


def test_several_matches_are_listed(app):
    with pytest.raises(SetupError, match=r"(?s)2 windows could be meant.*Preferences.*window = \{ shows"):
        app(TWINS, window={"title": "Mail"}, step_timeout=0.5).open()


def test_another_window_takes_over_when_the_main_one_closes(app):
    driver = app("""
        const login = await open("<title>Login</title>x");
        global.next = () => (login.close(), open("<title>In</title>y"));
    """)
    login = driver.page
    with login.expect_event("close"):
        driver.main_process.evaluate("void next()")
    assert driver.page.title() == "In"


def test_an_error_thrown_before_attaching_counts(make):
    driver = make([SHELL, "data:text/html,Hello<script>early()</script>"])
    driver.open()
    with pytest.raises(ProductFault, match="early is not defined"):
        driver.finish(failed=False)


def test_two_copies_have_their_own_lock_data_and_port(app):
    script = """
        if (!app.requestSingleInstanceLock()) process.exit(0);
        await open("<title>Only</title>x");
    """
    first, second = app(script), app(script)
    assert first.page.title() == second.page.title() == "Only"
    assert first.open().launch.devtools_address() != second.open().launch.devtools_address()


def test_an_app_that_never_shows_its_window_is_waited_for_once(make):
    def never():
        return make([SHELL, "data:text/html,<title>Other</title>x"], window={"title": "Mail"}, start_timeout=8)

    with pytest.raises(SetupError, match=r'(?s)ran for 8 s without showing a window with title = "Mail".*"Other" at'):
        never().open()
    second = never()
    with pytest.raises(SetupError, match="ran for 8 s"):
        second.open()
    assert not list(second.app_home.home.parent.glob("launch-*"))


@pytest.mark.parametrize(
    ("command", "settings", "said"),
    [
        (["no-such-app"], {}, "was not found on PATH"),
        (["true"], {"build": shell("echo no compiler; exit 3")}, "build exited with code 3.*no compiler"),
        (["true"], {}, "exited with code 0 before.*single-instance lock"),
        (shell("echo 'libgtk: error while loading shared libraries' >&2; exit 127"), {}, "127.*library is missing"),
        (shell("echo 'The SUID sandbox helper binary was found' >&2; kill -ABRT $$"), {}, "SUID.*Ubuntu 24.04"),
        (shell("echo 'App threw an error during load' >&2; sleep 500"), {}, "stopped at an error.*main script"),
        (shell("sleep 500"), {"start_timeout": 0.3}, "without opening its debugging port.*pass the switches"),
    ],
)
def test_an_app_that_does_not_start_is_explained(make, command, settings, said):
    with pytest.raises(SetupError, match=f"(?s){said}"):
        make(command, **settings).open()


@pytest.mark.parametrize(("works", "launches"), [(True, ["with"]), (False, ["with", "without"])])
def test_the_sandbox_is_turned_off_only_when_it_fails(make, tmp_path, monkeypatch, works, launches):
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    script = f"""
        case "$*" in *--no-sandbox*) echo without >> tried;; *) echo with >> tried
          {json.dumps(works)} || {{ echo 'No usable sandbox!' >&2; exit 1; }};; esac
        exec {SHELL} --no-sandbox data:text/html,Hello "$@"
    """
    make(shell(script)).open()
    assert (tmp_path / "tried").read_text().split() == launches


def test_a_socket_fits_in_the_temp_folder_however_deep_the_scenarios_is(make):
    temp = Path(make(["true"]).app_home.variables()["TMPDIR"])
    lock = temp / ".org.chromium.Chromium.XXXXXX" / "SingletonSocket"
    lock.parent.mkdir()
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(str(lock))
    assert "scenario-0" in lock.resolve().parts


def test_with_neither_a_display_nor_xvfb_it_says_what_to_install(make, monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "PATH"):
        monkeypatch.setenv(name, "")
    assert display.lacks_display()
    with pytest.raises(SetupError, match="onlooker setup"):
        make(["/bin/true"]).open()


def test_through_the_command_a_failed_start_is_exit_2_and_the_build_runs_once(tmp_path):
    extra = 'build = ["sh", "-c", "echo built >> builds"]\noutputs = ["builds"]'
    project = Project(tmp_path, settings(shell("echo out of memory >&2; exit 4"), extra))
    scenario = "Scenario: {}\nGiven the desktop app is open\nThen I see 'Hello'\n"
    project.feature("Feature: Start\n" + "".join(map(scenario.format, "abc")))

    project.run("--jobs", "3").assert_refused("exited with code 4", "out of memory")

    assert (tmp_path / "builds").read_text() == "built\n"


def test_devtools_are_not_taken_for_a_window(make):
    driver = make([find_browser(), "--auto-open-devtools-for-tabs", "--app=data:text/html,<title>Mail</title>Inbox"])
    context = driver.page.context
    assert driver.waiter.until(lambda: [page for page in context.pages if page.url.startswith("devtools:")], bool)
    assert [window.title for window in driver.windows()] == ["Mail"]


def test_the_death_of_our_own_display_is_not_blamed_on_the_app(tmp_path):
    project = Project(tmp_path, settings([SHELL, "data:text/html,Hello"], "start_timeout = 120", step_timeout=5))
    project.write(
        "steps/display.py",
        """
        import psutil
        from onlooker import when

        @when("the display dies")
        def dies(context):
            [xvfb] = [child for child in psutil.Process().children() if child.name() == "Xvfb"]
            xvfb.kill()
        """,
    )
    scenario = "Scenario: {}\nGiven the desktop app is open\n{}\nThen I see '{}'\n"
    project.feature(
        "Feature: F\n" + scenario.format("a", "When the display dies", "Bye") + scenario.format("b", "", "Hello")
    )
    run = project.run("--jobs", "1")
    run.assert_refused("The virtual display exited", "killed by SIGKILL")
    assert run.statuses == {"a": "broken", "b": "passed"}
