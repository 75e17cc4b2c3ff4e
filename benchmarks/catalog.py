"""The whole catalog, against behavex at its best number of processes."""

from behavex_peer import behavex
from compare import compare, fastest, timed
from samples_project import ONLOOKER, samples_project


def main() -> None:
    with samples_project(catalog=True) as root:
        ours = timed([ONLOOKER, "run"], root)
        # Builds the extension, for all alike.
        ours()
        peers = fastest({f"behavex, {count} processes": behavex(root, count, "scenario") for count in (5, 8, 12)})
        compare("The whole catalog", {"onlooker run": ours, **peers})
