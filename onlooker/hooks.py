"""The hook for environment.py."""

import os
import sys

from behave.runner import Context

from onlooker.suite.loading import Suite


def before_all(context: Context) -> None:
    """Hands the run to Onlooker's runner when behave started its own, as it does from another folder.

    behave's own runner passes a misspelt step and loses results, so nothing is ever judged under it.
    """
    if isinstance(context._runner, Suite):
        context.config.setup_logging()
        return
    command = [sys.executable, "-m", "behave", *sys.argv[1:], "--runner", "onlooker.runner:Runner"]
    sys.stdout.flush()
    if os.name == "nt":
        import subprocess

        os._exit(subprocess.call(command))
    os.execv(sys.executable, command)
