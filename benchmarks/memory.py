"""Measures a command's memory as PSS, which counts a page that forked processes share only once. Linux only."""

import subprocess
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

import psutil


def peak_megabytes(command: Sequence[str | Path], cwd: Path, interval: float = 0.5) -> tuple[float, float]:
    """The peak of Onlooker's own processes, and that of all processes: browsers and the product too."""
    runner = psutil.Popen(command, cwd=cwd, stdout=subprocess.DEVNULL)
    own = everything = 0.0
    while runner.poll() is None:
        sizes = list(_sizes([runner, *runner.children(recursive=True)]))
        own = max(own, sum(size for name, size in sizes if name == "onlooker"))
        everything = max(everything, sum(size for _, size in sizes))
        time.sleep(interval)
    if runner.returncode:
        raise SystemExit(f"{command} exited with {runner.returncode}")
    return own, everything


def _sizes(processes: list[psutil.Process]) -> Iterable[tuple[str, float]]:
    for process in processes:
        with suppress(psutil.Error):
            yield process.name(), process.memory_full_info().pss / 1e6
