"""The hook for environment.py."""

import os
import sys

from behave.runner import Context

from onlooker.behave_internals import runner_loading_hooks, runner_of
from onlooker.runner import RUNNER
from onlooker.suite.loading import Suite


def before_all(context: Context) -> None:
    """Hands the run to Onlooker's runner when behave started its own, as it does from another folder.

    behave's own runner passes a misspelt step and loses results, so nothing is ever judged under it.
    """
    if isinstance(runner_of(context), Suite):
        context.config.setup_logging()
    else:
        _hand_over()


def _hand_over() -> None:
    command = [sys.executable, "-m", "behave", *sys.argv[1:], "--runner", RUNNER]
    sys.stdout.flush()
    if os.name == "nt":
        import subprocess

        os._exit(subprocess.call(command))
    os.execv(sys.executable, command)


# behave parses the features before it calls any hook, and its parser refuses some valid Gherkin.
if (_runner := runner_loading_hooks()) and not isinstance(_runner, Suite):
    _hand_over()
