"""`make bench`: each comparison in turn. Names on the command line pick some of them."""

import importlib
import platform
import sys

from onlooker.runner.schedule import usable_cores

BENCHMARKS = [
    "streaming",
    "extension",
    "desktop",
    "catalog",
    "updates",
    "commands",
    "scale",
    "replay",
    "painted_frames",
    "live_catch_rate",
]

if __name__ == "__main__":
    chosen = sys.argv[1:] or BENCHMARKS
    del sys.argv[1:]
    if unknown := set(chosen) - set(BENCHMARKS):
        raise SystemExit(f"Unknown: {', '.join(unknown)}. The benchmarks are: {', '.join(BENCHMARKS)}")
    print(f"{usable_cores()} cores, {platform.system()} {platform.machine()}, Python {platform.python_version()}")
    for name in chosen:
        importlib.import_module(name).main()
