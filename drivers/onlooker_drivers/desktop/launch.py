"""Starts the app's command, and finds the ports that the app chose."""

import os
import re
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import psutil

from onlooker_drivers.browser.launch import LEAN_SWITCHES
from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.core.processes import Process, child_environment, fill, free_port
from onlooker_drivers.core.scenario_context import ScenarioContext
from onlooker_drivers.core.waiting import eventually
from onlooker_drivers.desktop.app_home import AppHome
from onlooker_drivers.desktop.app_lifecycle import Invocation
from onlooker_drivers.desktop.display import virtual_display
from onlooker_drivers.desktop.error_patterns import BUS_NOISE, INSPECTOR_NOISE, SANDBOX, STUCK, likely_cause
from onlooker_drivers.desktop.folders import AppFolder
from onlooker_drivers.desktop.openers import with_openers_replaced
from onlooker_drivers.desktop.runtime import require_electron
from onlooker_drivers.desktop.settings import DesktopSettings
from onlooker_drivers.scripted_model.access import ModelAccess

T = TypeVar("T")

_LONGEST_LOG = 1_000_000
_DEVTOOLS = re.compile(r"DevTools listening on (ws://127\.0\.0\.1:\d+/\S+)\s")
_INSPECTOR = re.compile(r"Debugger listening on (ws://127\.0\.0\.1:\d+/\S+)\s")
_NETWORK_SWITCH = re.compile("--(host-resolver-rules|(no-)?proxy-|ignore-certificate-errors-spki-list)")
# Chromium wipes its environment, and with it the mark by which an orphan is found and ended. Its switches stay.
_OWNERS = "--onlooker-owners="
_SWITCHES = (
    _OWNERS + "{owners}",
    "--remote-debugging-port=0",
    # Keeps the app out of the user's keyring.
    "--password-store=basic",
    "--use-mock-keychain",
    # A covered window goes on drawing.
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    *LEAN_SWITCHES,
)
# Xvfb has none to look for. WebGL still works, in software.
_WITHOUT_GRAPHICS_CARD = ("--disable-gpu", "--enable-unsafe-swiftshader")
# Electron takes any value of the first, even 0, as an order to be plain Node.
_NOT_INHERITED = {"ELECTRON_RUN_AS_NODE"}
_REAL_DESKTOP_VARIABLES = {"WAYLAND_DISPLAY", "ELECTRON_OZONE_PLATFORM_HINT", "XDG_CURRENT_DESKTOP", "SESSION_MANAGER"}


class NeverReady(SetupError):
    """The app ran for the whole of `start_timeout` without getting ready."""


class SandboxFailed(SetupError):
    """The app ended because Chromium's sandbox cannot work here."""


class _AppProcess(Process):
    """Its output leaves out the lines that Onlooker's presence causes."""

    def output(self, limit: int = 64_000) -> str:
        return "".join(text[-limit:] for text in self.log_texts())

    def log_texts(self) -> list[str]:
        texts = [log.tail(_LONGEST_LOG) for log in self._logs]
        return [BUS_NOISE.sub("", INSPECTOR_NOISE.sub("", text))[-64_000:] for text in texts]


class AppLaunch:
    """One run of the app's command."""

    def __init__(
        self,
        settings: DesktopSettings,
        scenario: ScenarioContext,
        app_home: AppHome,
        logs: Path,
        *,
        model: ModelAccess | None,
        sandbox: bool,
        again: Invocation | None = None,
        link: str | None = None,
    ) -> None:
        """`again` takes the place of the settings' command. `link` is the last argument, as on Linux and Windows."""
        self.link = link
        self.was_seen_ended = False
        self.reported: Callable[[], str] = str
        """Gives the errors and dialogs of the app that are not in its output."""
        self._timeout = settings.start_timeout
        data = app_home.path(AppFolder.DATA)
        self._port_file = data / "DevToolsActivePort"
        self._port_file.unlink(missing_ok=True)
        self.stdout, self.stderr = logs / "stdout.log", logs / "stderr.log"
        self.display = display = virtual_display(scenario)
        values = {"home": app_home.home, "port": free_port()}
        if settings.names_electron:
            values["electron"] = require_electron(settings.cwd)
        switches = [
            *_SWITCHES,
            f"--user-data-dir={data}",
            *(["--inspect-brk=127.0.0.1:0"] if settings.inspect else []),
            *(_WITHOUT_GRAPHICS_CARD if display else []),
            *([] if sandbox else ["--no-sandbox"]),
        ]
        environment = _environment(settings, app_home, display, values)
        if model:
            environment = model.environment(environment)
            switches = model.chromium_switches([*switches, *filter(_NETWORK_SWITCH.match, settings.command)])
        how = again or Invocation(
            command=_passing_switches_on([fill(word, **values) for word in settings.command]),
            cwd=settings.cwd,
            env=with_openers_replaced(environment, scenario.folder),
        )
        self.process = _AppProcess(
            "The desktop app",
            [*how.command, *switches, *([link] if link else [])],
            cwd=how.cwd,
            env=how.env,
            log=self.stdout,
            error_log=self.stderr,
        )
        self.switches = self.process.command[len(how.command) :][: len(switches)]
        # Messages show the command without them, as they would bury its output.
        self.process.command = self.process.command[: len(how.command)]
        self.restart_clock()

    def restart_clock(self) -> None:
        self._deadline = time.monotonic() + self._timeout

    @property
    def time_left(self) -> float:
        return max(self._deadline - time.monotonic(), 0.001)

    def devtools_address(self) -> str | None:
        """The app's DevTools address, from its data folder or, if it has moved that, from its output."""
        with suppress(OSError, ValueError):
            port, path = self._port_file.read_text().split()
            return f"ws://127.0.0.1:{int(port)}{path}"
        return next(iter(self._printed(_DEVTOOLS)), None)

    def inspector_addresses(self) -> list[str]:
        """Those of the app, and of any launcher that has an inspector of its own."""
        return self._printed(_INSPECTOR)

    def has_ended(self) -> bool:
        """Whether the app is gone. Its launcher may exit with success and leave it running."""
        self.was_seen_ended = self.was_seen_ended or self._is_gone()
        return self.was_seen_ended

    def _is_gone(self) -> bool:
        if self.process.exit_code != 0:
            return self.process.exit_code is not None
        for process in self.process.family():
            # Helpers that outlive the app were not given its switches.
            with suppress(psutil.Error):
                if _OWNERS in " ".join(process.cmdline()):
                    return False
        return True

    def wait_for(
        self,
        ready: Callable[[], T | None],
        doing: str,
        advice: Callable[[], str],
        pause: Callable[[float], object] = time.sleep,
        is_stuck: Callable[[], bool] = lambda: False,
    ) -> T:
        """The first result of `ready`. Raises SetupError if the app exits, prints a fatal error or runs out of time."""

        def is_over(result: T | None) -> object:
            return result or self.has_ended() or is_stuck() or STUCK.search(self.process.output(4000))

        if result := eventually(ready, is_over, timeout=self.time_left, pause=pause):
            return result
        code = self.process.exit_code if self.has_ended() else None
        output, reported = self.process.output(), self.reported()
        # After an error or a dialog, there is no need to guess why it ended.
        cause = f"{reported}\n{likely_cause(output + reported, None if reported else code)}".strip()
        if code is not None:
            error = SandboxFailed if SANDBOX.search(output) else SetupError
            raise error(self.process.explain(f"exited with code {code} before {doing}", cause))
        if time.monotonic() < self._deadline:
            raise SetupError(self.process.explain(f"stopped at an error before {doing}", cause))
        raise NeverReady(self.process.explain(f"ran for {self._timeout:g} s without {doing}", f"{advice()}\n{cause}"))

    def _printed(self, pattern: re.Pattern[str]) -> list[str]:
        return [
            each for log in (self.stderr, self.stdout) for each in pattern.findall(log.read_text("utf-8", "replace"))
        ]


def may_sandbox(settings: DesktopSettings) -> bool:
    """Whether to try Chromium's sandbox, which refuses to start as root."""
    if settings.sandbox is not None:
        return settings.sandbox
    return sys.platform != "linux" or os.geteuid() != 0


def _passing_switches_on(command: list[str]) -> list[str]:
    """The command, ready for switches to be appended: npm passes on only those after `--`."""
    return [*command, "--"] if Path(command[0]).stem == "npm" and "--" not in command else command


def _environment(
    settings: DesktopSettings, app_home: AppHome, display: str | None, values: dict[str, object]
) -> dict[str, str]:
    ours = app_home.variables()
    if display:
        # The person's session bus leads to their notifications, their keyring and their running copy of the app.
        ours |= {"DISPLAY": display, "XDG_SESSION_TYPE": "x11", "DBUS_SESSION_BUS_ADDRESS": "disabled:"}
        ours |= {"XDG_RUNTIME_DIR": ours["TMPDIR"]}
    dropped = _NOT_INHERITED | (_REAL_DESKTOP_VARIABLES if display else set())
    # npm reads its variables in either case.
    dropped |= {name.upper() for name in ours} - ours.keys() if sys.platform != "win32" else set()
    environment = child_environment(ours | settings.env, **values)
    return {name: value for name, value in environment.items() if name not in dropped}
