"""Reads an app's output for what went wrong."""

import re

SANDBOX = re.compile(r"SUID sandbox helper|No usable sandbox|without --no-sandbox|Failed to move to new namespace")
# After these Electron shows an error box and waits for ever.
STUCK = re.compile(
    r"App threw an error during load|A JavaScript error occurred in the main process|Error launching app"
)
UNHANDLED_REJECTION = re.compile(r"UnhandledPromiseRejectionWarning: (?!Unhandled promise rejection)(.+)")
INSPECTOR_NOISE = re.compile(
    r"^(?:Debugger (?:listening on|ending on|attached\.)|For help, see: https://nodejs\.org|\n?DevTools listening on"
    r"|Waiting for the debugger to disconnect).*\n?",
    re.MULTILINE,
)
# Chromium says this of the session bus that it is denied on purpose, and of a system bus that containers lack.
BUS_NOISE = re.compile(r"^\[[^\]]*:ERROR:(?:dbus/)?(?:bus|object_proxy)\.cc.*\n?", re.MULTILINE)

_CAUSES = {
    SANDBOX: "Chromium's sandbox cannot start here, as in most containers and on Ubuntu 24.04, which restricts user "
    "namespaces. Let the switch --no-sandbox reach Electron (`sandbox = false` in [desktop] adds it), or make "
    "chrome-sandbox belong to root with mode 4755.",
    re.compile(r"bad option: --"): "It ran as plain Node. See that no script sets ELECTRON_RUN_AS_NODE.",
    re.compile(r"error while loading shared libraries"): "A system library is missing. Run `onlooker setup`, or "
    "install the one that it names. Electron needs GTK 3, NSS, ALSA and GBM.",
    re.compile(r"Missing X server|cannot open display|platform failed to initialize"): "It could not reach a display. "
    "Install Xvfb, and leave DISPLAY out of `env` in [desktop].",
    re.compile(
        r"Electron failed to install correctly"
    ): "Electron's binary is not installed. Install it before the run.",
    re.compile(r"Cannot find module|Unable to find Electron app|ERR_MODULE_NOT_FOUND"): "A file of the app is missing. "
    "Install its packages, and check `build`, `outputs` and `cwd` in [desktop].",
    STUCK: "Its main script threw an error.",
    re.compile(r"(?i)un(?:known|recognized) (?:option|argument)"): "The command refused the switches that are appended "
    "to it. It has to pass them on to Electron; some launchers do so after `--`.",
    re.compile(
        r"EADDRINUSE"
    ): "A port that it needs is taken, perhaps by a parallel scenario. Give it {port} in `env`.",
}
_QUIET_EXIT = (
    "An app ends like this when another copy holds its single-instance lock, which happens if it sets its own "
    "data folder to a fixed place. Otherwise check that `command` in [desktop] starts the app itself."
)


def likely_cause(output: str, exit_code: int | None) -> str:
    """Advice for an app that did not start, from its output. `exit_code` is None if it still runs."""
    known = next((cause for sign, cause in _CAUSES.items() if sign.search(output)), None)
    if known or exit_code == 0:
        return f"Likely cause: {known or _QUIET_EXIT}"
    return "" if exit_code is None else "Check that `command` in [desktop] starts the app when you run it yourself."
