"""behavex, running the same steps and drivers as Onlooker's runner."""

import os
import shutil
import subprocess
import sys
import sysconfig
from functools import cache
from pathlib import Path

from compare import Contender, timed
from onlooker_drivers.core.user_folders import CACHE

_PACKAGES = CACHE / "behavex-4.6.8"
_SETTINGS = """\
[behave]
paths = features
format = allure_behave.formatter:AllureFormatter
outfiles = allure-results
"""


@cache
def _installed() -> Path:
    """Beside our environment and not in it, as it is no dependency of ours."""
    if not _PACKAGES.exists():
        install = [sys.executable, "-m", "pip", "install", "--quiet", "--target", str(_PACKAGES)]
        subprocess.run([*install, "behavex==4.6.8", "behave==1.3.3"], check=True)
    return _PACKAGES


def behavex(project_root: Path, processes: int, scheme: str) -> Contender:
    """`scheme` is "feature" or "scenario". It writes Allure's results and its own HTML report."""
    peer = project_root.with_name(f"{project_root.name}-behavex")
    if not peer.exists():
        shutil.copytree(project_root / "features", peer / "features")
        shutil.copytree(
            project_root / "steps", peer / "features" / "steps", ignore=shutil.ignore_patterns("onlooker_*")
        )
        shutil.copy(Path(__file__).with_name("behavex_environment.py"), peer / "features" / "environment.py")
        (peer / "behave.ini").write_text(_SETTINGS)
    path = os.pathsep.join([sysconfig.get_path("purelib"), str(_installed())])
    env = {**os.environ, "PYTHONPATH": path, "BENCHMARK_PROJECT": str(project_root)}
    command = [sys.executable, "-m", "behavex", f"--parallel-processes={processes}", f"--parallel-scheme={scheme}"]
    return timed(command, peer, env)
