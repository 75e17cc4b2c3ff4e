"""Runs a project where loopback is the only network, so that real hosts and ports can be named safely."""

import os
import shutil
import subprocess
from functools import cache

import pytest

from support.projects import BIN, Running


@cache
def _prefix():
    command = [shutil.which("unshare"), "-n" if os.name == "posix" and os.geteuid() == 0 else "-rn"]
    command += ["sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
    return command if command[0] and subprocess.run([*command, "true"], capture_output=True).returncode == 0 else None


def run_on_loopback(project, *args, env=None):
    """`onlooker run`, in a network namespace of its own."""
    prefix = _prefix() or pytest.skip("This needs a network namespace: `unshare -rn` and `ip` do not work here")
    results = project._new_results()
    command = [*prefix, BIN / "onlooker", "run", "--no-html", "--results", results, *args]
    return Running(command, project.root, env, results).wait()
