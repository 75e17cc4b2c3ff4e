"""`make soak`: the whole catalog, again and again with no retries, while every core is kept busy."""

import subprocess
import sys
import time
from contextlib import ExitStack

from onlooker.runner.schedule import usable_cores
from samples_project import ONLOOKER, samples_project

BUSY = "import time\nend = time.time() + 4 * 3600\nwhile time.time() < end: pass"


def main(rounds: int = 30) -> int:
    failures = 0
    with ExitStack() as stack:
        root = stack.enter_context(samples_project(catalog=True))
        for _ in range(usable_cores()):
            stack.callback(stack.enter_context(subprocess.Popen([sys.executable, "-c", BUSY])).kill)
        for number in range(1, rounds + 1):
            start = time.monotonic()
            done = subprocess.run([ONLOOKER, "run", "--no-html"], cwd=root, capture_output=True, text=True, check=False)
            print(f"Round {number}: exit {done.returncode} after {time.monotonic() - start:.0f} s", flush=True)
            if done.returncode:
                failures += 1
                print(done.stdout.partition("\n\n")[2], done.stderr, flush=True)
    print(f"{rounds - failures} of {rounds} rounds passed")
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
