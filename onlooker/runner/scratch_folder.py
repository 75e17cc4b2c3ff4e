"""A run's private folder, and the removal of it and of the run's processes, even when the run is killed.

The folder names its run's processes. A watchdog process cleans up as soon as the run dies. If the watchdog was
killed too, the next run on the machine does it.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
from filelock import FileLock

from onlooker_drivers.core import process_tree

_PREFIX = "onl"  # short, because sockets are made below the folder
_PROCESSES = "onlooker-processes"
_LOCK = "onlooker-lock"
# Its input ends when the run does. It imports nothing until then, so a run that ends well pays next to nothing.
_WATCHDOG = f"import sys; sys.stdin.read(); from {__name__} import Path, clean_up; clean_up(Path(sys.argv[1]))"


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Gives a new folder. On exit, it ends every process that was started meanwhile, and removes the folder."""
    _clean_up_after_dead_runs()
    with (
        tempfile.TemporaryDirectory(prefix=_PREFIX, ignore_cleanup_errors=True) as name,
        _watchdog(folder := Path(name).resolve()),
        FileLock(folder / _LOCK),
    ):
        mark = process_tree.new_mark()
        (folder / _PROCESSES).write_text(f"{mark}\n")
        process_tree.add_mark(os.environ, mark)
        try:
            yield folder
        finally:
            process_tree.end_all(mark, grace=0.5)


def register_child(folder: Path, pid: int) -> None:
    """Names a forked process, as the system shows none of the marks that were added to its environment."""
    with suppress(psutil.Error), (folder / _PROCESSES).open("a") as file:
        file.write(f"{pid} {psutil.Process(pid).create_time()}\n")


def clean_up(folder: Path) -> None:
    """Ends what a dead run left running, and removes its folder with the logs in it."""
    with suppress(OSError, ValueError):
        mark, *lines = (folder / _PROCESSES).read_text().splitlines()
        children = []
        for line in lines:
            with suppress(psutil.Error, ValueError):
                pid, created = line.split()
                if (child := psutil.Process(int(pid))).create_time() == float(created):
                    children.append(child)
        family = process_tree.with_descendants(children)
        for child in children:
            with suppress(psutil.Error):
                child.kill()
        if process_tree.is_mark(mark):
            process_tree.end_all(mark, family, grace=1)
    shutil.rmtree(folder, ignore_errors=True)


def _clean_up_after_dead_runs() -> None:
    for file in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*/{_PROCESSES}"):
        # The lock of a run that is alive raises Timeout, which is an OSError.
        with suppress(OSError):
            if os.name == "nt" or file.parent.lstat().st_uid == os.getuid():
                with FileLock(file.with_name(_LOCK), blocking=False):
                    clean_up(file.parent)


@contextmanager
def _watchdog(folder: Path) -> Iterator[None]:
    with subprocess.Popen(
        [sys.executable, "-P", "-c", _WATCHDOG, folder],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    ) as watchdog:
        assert watchdog.stdin
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=watchdog.stdin.close)
        try:
            yield
        finally:
            watchdog.kill()
