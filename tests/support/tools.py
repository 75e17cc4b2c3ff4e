"""Installs the programs that only the tests use, where this machine can. Tests that need a missing one say so."""

import os
import shutil
import subprocess

from onlooker_drivers.core.user_folders import CACHE

_CONDA = CACHE / "test-tools"


def actionlint():
    return shutil.which("actionlint") or shutil.which("actionlint", path=_CONDA / "bin")


if __name__ == "__main__":
    if not shutil.which("chromium-shell") and shutil.which("apt-get") and os.geteuid() == 0:
        subprocess.run(["apt-get", "update", "-qq"], check=False)
        subprocess.run(["apt-get", "install", "-y", "-qq", "chromium-shell"], check=False)
    if not actionlint() and shutil.which("micromamba"):
        subprocess.run(["micromamba", "create", "-qy", "-p", _CONDA, "-c", "conda-forge", "actionlint"], check=False)
