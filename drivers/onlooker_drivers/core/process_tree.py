"""Finds and ends every process that we started, even one that left its parent and its process group.

Each child inherits a mark in its environment, and hands it on to its own children. Chromium, and so Electron,
overwrites its environment, so an app also gets the marks as a switch.
"""

import os
import re
import secrets
from collections.abc import Iterable, MutableMapping
from contextlib import suppress

import psutil

from onlooker_drivers.core.waiting import eventually

VARIABLE = "ONLOOKER_OWNERS"
_KILL_ROUNDS = 5


def new_mark() -> str:
    return secrets.token_hex(8)


def is_mark(text: str) -> bool:
    return bool(re.fullmatch("[0-9a-f]{16}", text))


def add_mark(environment: MutableMapping[str, str], mark: str) -> None:
    environment[VARIABLE] = f"{os.environ.get(VARIABLE, '')} {mark}".strip()


def is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def marked(mark: str) -> set[psutil.Process]:
    """The processes that carry this mark, other than this one."""
    found = set()
    for pid in set(psutil.pids()) - {os.getpid()}:
        with suppress(psutil.Error, OSError):
            process = psutil.Process(pid)
            if mark in (process.environ().get(VARIABLE) or " ".join(process.cmdline())):
                found.add(process)
    return found


def with_descendants(processes: Iterable[psutil.Process]) -> set[psutil.Process]:
    """These processes and all their descendants, which is the only way to find Chromium's unmarked children."""
    family: set[psutil.Process] = set()
    for process in sorted(processes, key=lambda process: process.pid):
        if process not in family:
            with suppress(psutil.Error):
                family.update([process, *process.children(recursive=True)])
    return family


def end_all(mark: str, known: Iterable[psutil.Process] = (), *, grace: float = 2) -> None:
    """Asks them to stop, waits up to `grace` seconds, then kills what is left and whatever it started meanwhile."""
    family = with_descendants({*known, *marked(mark)})
    if family and grace:
        _signal_and_wait(family, "terminate", grace)
        family = with_descendants({*filter(is_alive, family), *marked(mark)})
    for _ in range(_KILL_ROUNDS):
        if not family:
            return
        _signal_and_wait(family, "kill", 5)
        family = with_descendants(marked(mark))


def _signal_and_wait(family: set[psutil.Process], signal: str, timeout: float) -> None:
    for process in family:
        with suppress(psutil.Error):
            getattr(process, signal)()
    eventually(lambda: not any(map(is_alive, family)), timeout=timeout)
