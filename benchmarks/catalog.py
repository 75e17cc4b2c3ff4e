"""The whole catalog, against behavex at several of its settings."""

from behavex_peer import behavex
from compare import compare, timed
from samples_project import ONLOOKER, samples_project


def main() -> None:
    with samples_project(catalog=True) as root:
        ours = timed([ONLOOKER, "run"], root)
        # Builds the extension, for all alike.
        ours()
        peers = {f"behavex, {count} processes": behavex(root, count, "scenario") for count in (4, 8)}
        compare("The whole catalog", {"onlooker run": ours, **peers})
