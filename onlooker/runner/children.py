"""The runner's own child processes: how they start, and how they end with all that they started."""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import psutil

from onlooker.runner.scratch_folder import register_child
from onlooker_drivers.core import process_tree
from onlooker_drivers.core.redaction import keep_secret, kept_secrets

STOP_SIGNALS = [signal.SIGINT, signal.SIGTERM]
# Under nohup a run goes on when its terminal closes.
if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
    STOP_SIGNALS.append(signal.SIGHUP)
STOP_TIMEOUT = 5.0


class Stopped(SystemExit):
    """Raised in a child that is told to stop, so that its `with` and `finally` blocks run."""


class ChildProcess:
    """A child process, with a pipe to it."""

    def __init__(self, start_method: str, scratch: Path, main: Callable[..., None], *args: Any) -> None:
        """Calls `main(pipe, *args)` in a new process."""
        context: Any = multiprocessing.get_context(start_method)
        self.pipe: Connection
        self.pipe, theirs = context.Pipe()
        self._mark = process_tree.new_mark()
        sys.stdout.flush()
        arguments = (os.getpid(), self._mark, kept_secrets(), main, theirs, *args)
        self._process = context.Process(target=_child_main, args=arguments)
        self._process.start()
        theirs.close()
        register_child(scratch, self._process.pid)

    @property
    def sentinel(self) -> int:
        return int(self._process.sentinel)

    @property
    def exit_code(self) -> int | None:
        code: int | None = self._process.exitcode
        return code

    def send(self, message: object) -> None:
        # A child that has died is noticed by its sentinel.
        with suppress(OSError):
            self.pipe.send(message)

    def receive(self) -> list[Any]:
        """The messages that are waiting."""
        messages = []
        with suppress(EOFError, OSError):
            while self.pipe.poll():
                messages.append(self.pipe.recv())
        return messages

    def interrupt(self) -> None:
        self._process.terminate()

    def join(self, timeout: float) -> None:
        self._process.join(timeout)

    def kill_and_join(self) -> None:
        """Kills it and all that it started. What a clean exit leaves behind is ended later, by `open_run`."""
        if self.exit_code != 0:
            with suppress(psutil.Error):
                alive = [psutil.Process(self._process.pid)] if self.exit_code is None else []
                process_tree.end_all(self._mark, alive, grace=0)
        self._process.join()
        self.pipe.close()

    @property
    def exit_description(self) -> str:
        code = self.exit_code or 0
        return f"was killed by {signal.Signals(-code).name}" if code < 0 else f"exited with code {code}"


def _child_main(parent: int, mark: str, secrets: dict[str, str], main: Callable[..., None], *args: Any) -> None:
    for value, name in secrets.items():
        keep_secret(value, name)
    if hasattr(os, "setsid"):
        # Ctrl-C then reaches the runner alone, which stops things in order.
        os.setsid()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, _stop)
    process_tree.add_mark(os.environ, mark)
    threading.Thread(target=_exit_with_parent, args=(parent, mark), daemon=True).start()
    code = 1
    try:
        main(*args)
        code = 0
    except Stopped:
        pass
    except BaseException:
        sys.excepthook(*sys.exc_info())
    finally:
        if code:
            process_tree.end_all(mark, grace=0)
        with suppress(OSError):
            sys.stdout.flush()
        # A thread that a step left running must not keep the process alive.
        os._exit(code)


def _stop(*_: object) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    raise Stopped


def _exit_with_parent(parent: int, mark: str) -> None:
    """Ends a child whose runner was killed together with the watchdog."""
    with suppress(psutil.Error):
        runner = psutil.Process(parent)
        while process_tree.is_alive(runner):
            time.sleep(1)
    process_tree.end_all(mark)
    os._exit(1)
