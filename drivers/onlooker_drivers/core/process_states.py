"""What the system knows of a command that ended or hangs, for when its own output does not say."""

import signal
from collections.abc import Iterable
from contextlib import suppress

import psutil

_SIGNALS = {
    "SIGKILL": "most often from the system, when memory runs out",
    "SIGSEGV": "a crash in native code",
    "SIGBUS": "a crash in native code, or a full disk",
    "SIGILL": "a crash in native code, or a program for another processor",
    "SIGABRT": "it gave up, as Node does when its heap is full",
    "SIGTERM": "another program told it to stop",
    "SIGXFSZ": "a file reached the limit on its size",
}
_SHELL_SIGNAL_BASE = 128


def explain_exit_code(code: int) -> str:
    """A sentence that names the signal behind an exit code, or nothing."""
    with suppress(ValueError):
        name = signal.Signals(-code if code < 0 else code - _SHELL_SIGNAL_BASE).name
        if code < 0 or name in _SIGNALS:
            said = f"It was killed by {name}" if code < 0 else f"A shell gives that code for {name}"
            return f"{said}: {_SIGNALS[name]}." if name in _SIGNALS else f"{said}."
    return ""


def explain_silence(code: int | None, family: Iterable[psutil.Process]) -> str:
    """Why a command may have printed nothing."""
    if code == 0:
        return "It ended without an error: it had nothing left to do, or the command starts the wrong file."
    if code is not None:
        return "" if explain_exit_code(code) else "It may write its errors to a log file of its own."
    addresses = set()
    for process in family:
        with suppress(psutil.Error):
            for each in process.net_connections("tcp"):
                if each.status == psutil.CONN_LISTEN:
                    addresses.add(f"listening on port {each.laddr.port}")
                elif each.status == psutil.CONN_SYN_SENT and each.raddr:
                    addresses.add(f"waiting to connect to {each.raddr.ip}:{each.raddr.port}")
    doing = f", {' and '.join(sorted(addresses))}" if addresses else ""
    return f"It is still running{doing}, and may hold its output back while it has no terminal."
