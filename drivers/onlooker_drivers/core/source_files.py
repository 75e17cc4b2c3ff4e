"""The files that a build may read, and whether they have changed."""

import os
from contextlib import suppress
from pathlib import Path

FileStates = dict[str, tuple[int, int, int]]
"""Each file's size, and the times at which its content and its entry last changed, by path."""

BUILD_FOLDERS = {"dist", "dist-electron", "build", "out", ".output", ".vite", ".next", ".webpack", ".wxt", ".plasmo"}
_NEVER_SOURCES = {".git", ".hg", ".svn", ".idea", ".onlooker", ".venv", "node_modules", "__pycache__", ".DS_Store"}
_NEVER_SOURCES |= {".cache", ".parcel-cache", ".turbo", ".mypy_cache", ".pytest_cache", ".ruff_cache"}
_NEVER_SOURCE_SUFFIXES = (".log", ".tsbuildinfo", ".swp", ".swx", "~")
_MARKS_OF_OTHER_FOLDERS = ("pyvenv.cfg", ".onlooker-lock", ".onlooker-files")
_MOST_FILES = 100_000


def source_root(cwd: Path, project: Path) -> Path:
    """The repository, as a build may import from its other packages. Without one, the project or else `cwd`."""
    repository = next((folder for folder in [cwd, *cwd.parents] if (folder / ".git").exists()), None)
    return repository or (project if cwd.is_relative_to(project) else cwd)


def may_be_source(path: Path, root: Path) -> bool:
    """False for logs, caches and installed packages, and inside a virtual environment or a results folder."""
    inside = path.relative_to(root)
    return all(map(_may_be_source_name, inside.parts)) and not any(
        _is_other_folder(root / folder) for folder in [inside, *inside.parents] if folder.parts
    )


def file_states(root: Path) -> FileStates | None:
    """The state of all that may be a source. None if there are too many files to look at quickly."""
    states: FileStates = {}
    folders, seen = [root], {root.resolve()}
    while folders:
        with suppress(OSError), os.scandir(folders.pop()) as entries:
            for entry in entries:
                if not _may_be_source_name(entry.name):
                    continue
                with suppress(OSError):
                    if not entry.is_dir():
                        state = entry.stat()
                        states[entry.path] = state.st_size, state.st_mtime_ns, state.st_ctime_ns
                    elif (real := Path(entry).resolve()) not in seen and not _is_other_folder(real):
                        seen.add(real)
                        folders.append(real)
        if len(states) > _MOST_FILES:
            return None
    return states


def _may_be_source_name(name: str) -> bool:
    return name not in _NEVER_SOURCES and not name.endswith(_NEVER_SOURCE_SUFFIXES) and not name.startswith(".#")


def _is_other_folder(folder: Path) -> bool:
    return any(os.path.lexists(folder / name) for name in _MARKS_OF_OTHER_FOLDERS)
