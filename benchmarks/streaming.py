"""Forty streaming scenarios against the sample bot, report included."""

import sys
from pathlib import Path

from behavex_peer import behavex
from compare import compare, fastest, timed
from memory import peak_megabytes
from samples_project import BEHAVE, ONLOOKER, samples_project, write_features

COUNT = 40
STREAMING = "Given a long streaming reply\nThen code fences stay balanced"


def main() -> None:
    with samples_project(catalog=False) as root:
        write_features(root / "features", [STREAMING] * COUNT, per_file=1)
        ours = {"onlooker run": timed([ONLOOKER, "run"], root)}
        quick = {
            "behave (no report.html)": timed([BEHAVE], root),
            "onlooker run, one scenario alone": timed([ONLOOKER, "run", "features/from-0001.feature"], root),
            **fastest({f"behavex, {count} processes": behavex(root, count, "feature") for count in (10, 14, 20)}),
        }
        compare(f"{COUNT} streaming Slack scenarios", ours | quick)
        serial = {
            "onlooker run --jobs 1": timed([ONLOOKER, "run", "--jobs", "1"], root),
            "polling, one at a time": timed(
                [sys.executable, Path(__file__).with_name("polling_peer.py"), str(COUNT)], root
            ),
        }
        compare("The same, against one at a time", ours | serial, rounds=1)
        print(f"  Peak memory of all processes: {peak_megabytes([ONLOOKER, 'run'], root)[1]:.0f} MB")
