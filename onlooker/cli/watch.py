"""`onlooker run --watch`."""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from os.path import relpath
from pathlib import Path

from watchfiles import Change, DefaultFilter, watch

from onlooker.runner import RUNNER
from onlooker.settings import load_settings
from onlooker.suite.selection import split_line
from onlooker_drivers.core.errors import SetupError

# Only what people edit: a file that the product writes while it runs would start the next run.
_SOURCES = {".feature", ".py", ".toml", ".ini", ".html", ".css", ".vue", ".svelte", ".yaml", ".yml"}
_SOURCES |= {".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".tsx"}
_NAMED_SOURCES = {"manifest.json", "package.json", ".env"}
_PRODUCED = ["results", ".onlooker", "dist", "build", "out", ".output", ".vite", ".next"]


class _Edits(DefaultFilter):
    """Accepts changes to source files, outside the folders that builds and runs write to."""

    def __init__(self, root: Path, ignored: list[Path]) -> None:
        super().__init__()
        self._root, self._ignored = root, ignored

    def __call__(self, change: Change, path: str) -> bool:
        file = Path(path)
        is_source = file.suffix in _SOURCES or file.name in _NAMED_SOURCES
        inside = file.relative_to(self._root)
        produced = set(inside.parts) & set(_PRODUCED) or any(map(file.is_relative_to, self._ignored))
        return is_source and not produced and super().__call__(change, str(inside))


def watch_and_run(options: list[str], paths: list[str], results: Path | None) -> int:
    """A changed feature is run alone; any other change rebuilds and runs the whole selection."""
    settings, root = load_settings(Path.cwd())
    generated = [path for target, section in settings.configured() for path in target.generated_paths(section)]
    edits = _Edits(root, [*generated, *([results.resolve()] if results else [])])
    stop = threading.Event()
    running: list[subprocess.Popen[bytes]] = []

    def end(*_: object) -> None:
        stop.set()
        for process in running:
            process.terminate()

    def run(selected: list[str], build: bool = False) -> int:
        command = [sys.executable, "-m", "behave", f"--runner={RUNNER}", *options, "--", *selected]
        running[:] = [subprocess.Popen(command, env=os.environ | ({"E2E_BUILD": "1"} if build else {}))]
        code = running[0].wait()
        print("\nWatching for changes. Ctrl-C ends it.", flush=True)
        return code

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, end)
    code = None
    # The first run waits until the watcher is listening, so that an edit made during it is not missed.
    for changes in watch(root, watch_filter=edits, stop_event=stop, rust_timeout=100, yield_on_timeout=True):
        files = {Path(path) for _, path in changes}
        if code is None:
            code = run(paths)
        elif any(file.suffix != ".feature" for file in files):
            code = run(paths, build=True)
        elif changed := [path for file in sorted(files) if file.exists() for path in _within(file, paths)]:
            code = run(changed)
    if code is None:
        raise SetupError("The run was interrupted before it began.")
    return code


def _within(file: Path, paths: list[str]) -> Iterator[str]:
    """The part of the selection that lies in this file."""
    for argument in paths or [str(file)]:
        path = split_line(argument)[0].resolve()
        if file.is_relative_to(path):
            yield argument if paths and path == file else relpath(file)
