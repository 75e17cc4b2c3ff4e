"""A results folder, in which Onlooker replaces or deletes only what it wrote itself."""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from onlooker_drivers.core.errors import SetupError

ALLURE_RESULTS = "allure-results"
_INDEX = ".onlooker-files"
_LOCK = ".onlooker-lock"
_FIXED_NAMES = [
    "report.json",
    "junit.xml",
    "report.html",
    "replay.html",
    "unfinished.jsonl",
    f"{ALLURE_RESULTS}/environment.properties",
]


@dataclass(frozen=True)
class ResultsFolder:
    path: Path

    def claim(self, name: str) -> Path:
        """Returns a free path for a new file. It is first listed as ours, so that a later run may delete it."""
        file = self.path / name
        while file.exists():
            file = file.with_stem(f"{file.stem}-")
        with naming_write_errors(self.path):
            with (self.path / _INDEX).open("a", encoding="utf-8") as index:
                index.write(f"{file.relative_to(self.path).as_posix()}\n")
            file.parent.mkdir(parents=True, exist_ok=True)
        return file

    def write(self, name: str, body: bytes | str) -> Path:
        return self.write_parts(name, [body])

    def write_parts(self, name: str, parts: Iterable[bytes | str]) -> Path:
        """A file that cannot be written whole is not left behind."""
        file = self.claim(name)
        with naming_write_errors(self.path):
            try:
                with file.open("wb") as output:
                    output.writelines(part.encode() if isinstance(part, str) else part for part in parts)
            except OSError:
                file.unlink(missing_ok=True)
                raise
        return file

    def own_files(self) -> list[Path]:
        index = self.path / _INDEX
        names = index.read_text(encoding="utf-8").splitlines() if index.exists() else []
        files = (self.path / name for name in dict.fromkeys(names))
        return [file for file in files if file.is_file() and file.resolve().is_relative_to(self.path)]

    def clear(self) -> None:
        ours = self.own_files()
        for name in _FIXED_NAMES:
            if (self.path / name).exists() and self.path / name not in ours:
                raise SetupError(f"{self.path / name} was not written by Onlooker. Move it, or choose another folder.")
        for file in ours:
            file.unlink()
        for folder in sorted({file.parent for file in ours} - {self.path}, reverse=True):
            with suppress(OSError):
                folder.rmdir()
        (self.path / _INDEX).unlink(missing_ok=True)


@contextmanager
def naming_write_errors(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        fix = "Make room there, or choose another folder with --results."
        raise SetupError(f"The results cannot be written to {folder}: {error.strerror}. {fix}") from None


@contextmanager
def open_results(path: Path, *, clear: bool = True) -> Iterator[ResultsFolder]:
    folder = ResultsFolder(path.resolve())
    lock = FileLock(folder.path / _LOCK)
    try:
        folder.path.mkdir(parents=True, exist_ok=True)
        lock.acquire(blocking=False)
    except Timeout:
        raise SetupError(f"Another run is writing to {path}. Choose another folder for the results.") from None
    except OSError as error:
        raise SetupError(f"The results cannot be written to {path}: {error.strerror}.") from None
    try:
        if clear:
            folder.clear()
        yield folder
    finally:
        lock.release()


def stored_file(folder: Path, name: str) -> Path:
    """The path of a file that a stored report names. Refuses one that is missing or outside the folder."""
    file = (folder / name).resolve()
    if not file.is_relative_to(folder) or not file.is_file():
        raise SetupError(f"{folder} is not whole: it lacks {name}.")
    return file


def new_results_path(root: Path) -> Path:
    parent, stamp = root / "results", time.strftime("%Y-%m-%d_%H-%M-%S")
    try:
        if not parent.is_dir():
            parent.mkdir(exist_ok=True)
            (parent / ".gitignore").write_text("*\n")
        for number in count(1):
            with suppress(FileExistsError):
                path = parent / (stamp if number == 1 else f"{stamp}_{number}")
                path.mkdir()
                break
    except OSError as error:
        raise SetupError(f"The results cannot be written to {parent}: {error.strerror}. Use --results.") from None
    return path
