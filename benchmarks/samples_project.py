"""A throw-away project with the samples, as `onlooker init --samples` makes it."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from support.desktop import ELECTRON
from support.projects import BIN

ONLOOKER = BIN / "onlooker"
BEHAVE = BIN / "behave"


@contextmanager
def samples_project(*, catalog: bool) -> Iterator[Path]:
    if ELECTRON:
        # The copy of the sample has none of its own.
        os.environ["ELECTRON_OVERRIDE_DIST_PATH"] = str(ELECTRON.parent)
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder) / "project"
        root.mkdir()
        subprocess.run([ONLOOKER, "init", "--samples"], cwd=root, check=True, stdout=subprocess.DEVNULL)
        if not catalog:
            shutil.rmtree(root / "features")
            (root / "features").mkdir()
        yield root


def write_features(folder: Path, scenarios: list[str], per_file: int) -> None:
    """Each of `scenarios` is the steps of one."""
    folder.mkdir(parents=True, exist_ok=True)
    for start in range(0, len(scenarios), per_file):
        part = enumerate(scenarios[start : start + per_file], start + 1)
        body = "".join(f"Scenario: Number {number}\n{steps}\n" for number, steps in part)
        (folder / f"from-{start + 1:04}.feature").write_text(f"Feature: From {start + 1}\n{body}")
