"""Installs pinned npm packages once per machine, outside the checkout."""

import os
import subprocess
from hashlib import sha256

from filelock import FileLock

from onlooker_drivers.core.node import NODE, NPM
from onlooker_drivers.core.user_folders import CACHE


def npm_packages(*pinned):
    """A folder whose node_modules holds these `name@version` packages."""
    folder = CACHE / "test-packages" / sha256(" ".join(pinned).encode()).hexdigest()[:12]
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "lock"):
        if not (folder / "installed").exists():
            flags = ["--prefix", str(folder), "--no-audit", "--no-fund", "--ignore-scripts"]
            env = {**os.environ, "PATH": f"{NODE.parent}{os.pathsep}{os.environ['PATH']}"}
            subprocess.run([*NPM, "install", *flags, *pinned], check=True, env=env)
            (folder / "installed").touch()
    return folder
