"""Runs a command where loopback is the only network, so that real hosts and ports can be named safely.

As a script, it runs its arguments that way where the machine allows it.
"""

import os
import shutil
import subprocess
import sys
from functools import cache

import pytest

from support.projects import BIN, Running


@cache
def loopback_only():
    """What to put before a command. Empty where a network namespace cannot be made."""
    command = [shutil.which("unshare"), "-n" if os.name == "posix" and os.geteuid() == 0 else "-rn"]
    command += ["sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
    return command if command[0] and subprocess.run([*command, "true"], capture_output=True).returncode == 0 else []


def run_on_loopback(project, *args, env=None):
    """`onlooker run`, in a network namespace of its own."""
    prefix = loopback_only() or pytest.skip("This needs a network namespace: `unshare -rn` and `ip` do not work here")
    results = project._new_results()
    command = [*prefix, BIN / "onlooker", "run", "--no-html", "--results", results, *args]
    return Running(command, project.root, env, results).wait()


if __name__ == "__main__":
    sys.exit(subprocess.call([*loopback_only(), *sys.argv[1:]]))
