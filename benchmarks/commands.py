"""The commands that start nothing, against bare `behave --dry-run` with behave's own runner."""

from compare import compare, timed
from samples_project import BEHAVE, ONLOOKER, samples_project, write_features

KINDS = [
    'Given the model would answer "Number {n}"\nWhen I ask the bot "Question {n}"\nThen the reply contains "{n}"',
    'Given the desktop app is open\nWhen I type "Note {n}" into "Title"\nThen I see "Note {n}"',
    'Given the page "{n}.html" is open\nWhen I click "Check {n}" in the popup\nThen "Claim {n}" is highlighted',
]


def main() -> None:
    for size in (10, 1000):
        with samples_project(catalog=False) as root:
            write_features(root / "features", [KINDS[n % 3].format(n=n) for n in range(size)], per_file=10)
            stock = timed([BEHAVE, "--runner=behave.runner:Runner", "--dry-run"], root)
            ours = {f"onlooker {each}": timed([ONLOOKER, each], root) for each in ("--help", "lint", "steps")}
            compare(f"Commands on {size:,} scenarios", {"behave --dry-run": stock, **ours}, rounds=7)
