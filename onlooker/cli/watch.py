"""`onlooker run --watch`."""

import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from os.path import relpath
from pathlib import Path

from watchfiles import Change, watch

from onlooker.runner import RUNNER
from onlooker.runner.children import STOP_SIGNALS
from onlooker.settings import Settings, load_settings
from onlooker.suite.selection import has_feature_suffix, split_line
from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.core.settings import BuiltSection, CommandSection
from onlooker_drivers.core.source_files import BUILD_FOLDERS, may_be_source, source_root

_CODE = {".feature", ".py", ".toml", ".ini", ".html", ".css", ".scss", ".less", ".vue", ".svelte", ".yaml", ".yml"}
_CODE |= {".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx"}
_NAMED_CODE = {"manifest.json", "messages.json", "package.json", ".env"}


class _Edits:
    """Tells a person's changes from what a run writes, which would start the next run for ever."""

    def __init__(self, roots: list[Path], generated: list[Path]) -> None:
        self._roots, self._generated = roots, generated
        self._changed_in_last_run: set[Path] = set()
        self._ignored_once: set[Path] = set()

    def while_idle(self, changes: set[tuple[Change, str]]) -> set[Path]:
        """Any file that may be a source, other than one that came and went, as an editor's temporary files do."""
        added = {path for change, path in changes if change is Change.added}
        modified = {path for change, path in changes if change is Change.modified}
        # The line that announces the wait may itself go to a file.
        files, self._ignored_once = {Path(path) for _, path in changes} - self._ignored_once, set()
        return {
            file
            for file in files
            if any(file.is_relative_to(root) and may_be_source(file, root) for root in self._roots)
            and (file.exists() or str(file) not in added or has_feature_suffix(file) or file.suffix in _CODE)
            and not (file.is_dir() and (str(file) in modified or not any(file.iterdir())))
        }

    def during_a_run(self, changes: set[tuple[Change, str]]) -> set[Path]:
        """Code, and any other file that was there before and did not also change during the run before."""
        self._ignored_once = set()
        files = {file for file in self.while_idle(changes) if not self._is_generated(file)}
        ours = self._changed_in_last_run | {Path(path) for change, path in changes if change is Change.added}
        self._changed_in_last_run = files
        self._ignored_once = {f for f in files & ours if f.suffix.lower() not in _CODE and f.name not in _NAMED_CODE}
        return files - self._ignored_once

    def _is_generated(self, file: Path) -> bool:
        root = next(filter(file.is_relative_to, self._roots))
        return bool(BUILD_FOLDERS & {*file.relative_to(root).parts}) or any(map(file.is_relative_to, self._generated))


def watch_and_run(options: list[str], paths: list[str]) -> int:
    """A changed feature is run alone; any other change runs the whole selection."""
    settings, root = load_settings(Path.cwd())
    generated = [path for target, section in settings.configured() for path in target.generated_paths(section)]
    roots = _folders_to_watch(settings, root)
    edits = _Edits(roots, [*generated, root / "results"])
    stop = threading.Event()
    running: list[subprocess.Popen[bytes]] = []

    def end(*_: object) -> None:
        stop.set()
        for process in running:
            process.terminate()

    def run(selected: list[str]) -> int:
        command = [sys.executable, "-m", "behave", f"--runner={RUNNER}", *options, "--", *selected]
        running[:] = [subprocess.Popen(command)]
        return running[0].wait()

    for number in STOP_SIGNALS:
        signal.signal(number, end)
    code, has_just_run = None, False
    # The first run waits until the watcher is listening, so that an edit made during it is not missed.
    for changes in watch(*roots, watch_filter=None, stop_event=stop, rust_timeout=100, yield_on_timeout=True):
        files = edits.during_a_run(changes) if has_just_run else edits.while_idle(changes)
        if code is None or not all(map(has_feature_suffix, files)):
            code, has_just_run = run(paths), True
        elif changed := [path for file in sorted(files) if file.exists() for path in _within(file, paths)]:
            code, has_just_run = run(changed), True
        elif has_just_run:
            has_just_run = False
            print("\nWatching for changes. Ctrl-C ends it.", flush=True)
    if code is None:
        raise SetupError("The run was interrupted before it began.")
    return code


def _folders_to_watch(settings: Settings, root: Path) -> list[Path]:
    """The project, and the products that lie outside it."""
    folders = {root}
    for section in [*(section for _, section in settings.configured()), *settings.services]:
        if isinstance(section, BuiltSection) and section.build:
            folders.add(source_root(section.cwd, root))
        elif isinstance(section, CommandSection):
            folders |= {value for _, value in section if isinstance(value, Path)}
    return sorted(folder for folder in folders if folder.is_dir() and not folders & {*folder.parents})


def _within(file: Path, paths: list[str]) -> Iterator[str]:
    """The part of the selection that lies in this file."""
    for argument in paths or [str(file)]:
        path = split_line(argument)[0].resolve()
        if file.is_relative_to(path):
            yield argument if paths and path == file else relpath(file)
