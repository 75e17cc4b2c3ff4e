"""Reads the folder in which `onlooker init` runs."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

_NOT_SOURCE = {"node_modules", "venv", "env", "site-packages", "tests", "test", "steps", "features", "dist", "build"}
_MOST_FILES = 2000


class ProductFolder:
    """A file that is missing or malformed reads as empty."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.package = self.read_json("package.json")
        self.scripts = self.package.get("scripts", {})
        self.dependencies = {*self.package.get("dependencies", {}), *self.package.get("devDependencies", {})}

    def read_text(self, name: str) -> str:
        file = self.root / name
        return file.read_text(encoding="utf-8-sig", errors="replace") if file.is_file() else ""

    def read_json(self, name: str) -> dict[str, Any]:
        with suppress(ValueError, TypeError):
            return dict(json.loads(self.read_text(name)))
        return {}

    def sources(self, *suffixes: str) -> dict[str, str]:
        """The text of the product's own source files, by relative path."""
        names = (file.relative_to(self.root).as_posix() for file in self._files() if file.suffix in suffixes)
        return {name: self.read_text(name) for name in islice(names, _MOST_FILES)}

    def python_command(self) -> list[str]:
        """How to start the Python that has the product's dependencies."""
        for python in (".venv/bin/python", "venv/bin/python", ".venv/Scripts/python.exe", "venv/Scripts/python.exe"):
            if (self.root / python).exists():
                return [python]
        for lock, tool in {"uv.lock": "uv", "poetry.lock": "poetry"}.items():
            if (self.root / lock).exists():
                return [tool, "run", "python"]
        return ["{python}"]

    def _files(self) -> Iterator[Path]:
        for folder, folders, names in os.walk(self.root):
            folders[:] = sorted(name for name in folders if name not in _NOT_SOURCE and not name.startswith("."))
            yield from (Path(folder, name) for name in sorted(names))
