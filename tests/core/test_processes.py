import os
import sys

import psutil
import pytest

from onlooker_drivers.core import process_tree
from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.core.processes import Process, child_environment
from onlooker_drivers.core.waiting import eventually

HANG = "import time; open('hangs', 'w'); time.sleep(600)"
DAEMON = """
import os, signal, time
if os.fork() == 0:
    os.setsid()
    if os.fork() == 0:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        print(os.getpid(), flush=True)
        time.sleep(600)
    os._exit(0)
time.sleep(600)
"""


def start(folder, *command):
    return Process("The thing", command, cwd=folder, env=os.environ, log=folder / "thing.log")


def test_stopping_ends_a_daemon_that_left_its_parent_and_ignores_requests(tmp_path):
    process = start(tmp_path, "{python}", "-c", DAEMON)
    daemon = psutil.Process(int(process.wait_until(process.output, doing="printing", timeout=60)))
    process.stop(grace=0.1)
    assert not process_tree.is_alive(daemon)
    assert process.exit_code is not None


def test_an_early_exit_is_told_with_its_code_its_output_and_the_fix(tmp_path):
    with (
        start(tmp_path, sys.executable, "-c", "print('no ' + 'key'); exit(3)") as process,
        pytest.raises(SetupError) as error,
    ):
        process.wait_until(lambda: None, doing="connecting", timeout=60, fix="Set the key.")
    assert str(error.value).startswith("The thing exited with code 3 before connecting.")
    assert str(error.value).endswith("  | no key\nSet the key.")


@pytest.mark.parametrize(
    ("script", "said"),
    [
        ("import os; os.kill(os.getpid(), 9)", "killed by SIGKILL: most often from the system, when memory runs out"),
        ("exit(139)", "A shell gives that code for SIGSEGV"),
        ("pass", "It printed nothing. It ended without an error"),
        (f"import socket; server = socket.create_server(('127.0.0.1', 0)); {HANG}", "still running, listening on port"),
        (f"print('Waiting for the database'); {HANG}", "  | Waiting for the database"),
    ],
)
def test_a_command_that_says_nothing_is_still_explained(tmp_path, script, said):
    command = ["{python}", "-c", script]
    with Process("The thing", command, cwd=tmp_path, env=child_environment({}), log=tmp_path / "log") as process:
        assert eventually(lambda: process.exit_code is not None or (tmp_path / "hangs").exists(), timeout=60)
        assert said in process.explain("did not start")


def test_a_command_written_for_a_shell_is_explained(tmp_path):
    with pytest.raises(SetupError, match="Variables go in `env`"):
        start(tmp_path, "PORT=1", "node")
