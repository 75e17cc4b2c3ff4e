"""Extension scenarios against @playwright/test, with a browser for each test as its guide has it, and behavex."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from behavex_peer import behavex
from compare import Contender, compare, fastest, timed
from onlooker.runner.schedule import usable_cores
from onlooker_drivers.browser.launch import find_browser
from onlooker_drivers.core.node import NODE
from onlooker_drivers.core.processes import free_port
from samples_project import ONLOOKER, samples_project, write_features
from support.npm import npm_packages

STEPS = """\
Given the page "article.html" is open
When I click the extension's toolbar button
And I click "Check this page" in the popup
Then I see "3 weak arguments found." in the popup
And "Only a fool would want to wait any longer." is highlighted as critical
And the badge shows "3"
"""


def playwright_test(folder: Path, sample: Path, count: int, workers: int) -> Contender:
    modules = npm_packages("@playwright/test@1.66.1") / "node_modules"
    shutil.copytree(Path(__file__).with_name("extension_peer"), folder, dirs_exist_ok=True)
    env = {
        **os.environ,
        "NODE_PATH": str(modules),
        "PW_CHROMIUM_ATTACH_TO_OTHER": "1",
        "BROWSER": find_browser(),
        "PYTHON": sys.executable,
        "SAMPLE": str(sample),
        "BACKEND_PORT": str(free_port()),
        "PAGES_PORT": str(free_port()),
        "COUNT": str(count),
    }
    return timed([NODE, modules / "@playwright" / "test" / "cli.js", "test", f"--workers={workers}"], folder, env)


def main(count: int = 20, rounds: int = 3) -> None:
    cores = usable_cores()
    with samples_project(catalog=False) as root:
        sample = root / "samples" / "extension"
        subprocess.run([sys.executable, sample / "build.py"], check=True, capture_output=True)
        write_features(root / "features", [STEPS] * count, per_file=1)
        peer = root.with_name("peer")
        counts = (cores, cores + 1)
        contenders = {
            "onlooker run --no-html": timed([ONLOOKER, "run", "--no-html"], root),
            **fastest({f"@playwright/test, {n} workers": playwright_test(peer, sample, count, n) for n in counts}),
            **fastest({f"behavex, {n} processes": behavex(root, n, "feature") for n in counts}),
        }
        compare(f"{count} extension scenarios", contenders, rounds)


if __name__ == "__main__":
    main()
