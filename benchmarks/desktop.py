"""Desktop scenarios, a fresh app each, against running them one at a time under xvfb-run."""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from compare import compare, timed
from support.desktop import ELECTRON, SAMPLE
from support.projects import BIN, Project

SCENARIO = """
  Scenario: Note {0}
    Given the desktop app is open
    When I type "Note {0}" into "Title"
    And I click "Add note"
    Then I see "Note {0}" in the "Notes" region
    When I click "Settings" in the sidebar
    Then the "Settings" dialog is open
"""


def main(count: int = 20, rounds: int = 3) -> None:
    if not ELECTRON:
        print("The desktop benchmark is skipped, as Electron is not installed.")
        return
    with TemporaryDirectory() as folder:
        command = json.dumps([str(ELECTRON), str(SAMPLE)])
        project = Project(folder, f'[desktop]\ncommand = {command}\nwindow = {{ title = "Notes" }}\n')
        project.feature("Feature: Notes\n" + "".join(map(SCENARIO.format, range(count))))
        peer = [
            sys.executable,
            str(Path(__file__).with_name("desktop_peer.py")),
            str(count),
            str(ELECTRON),
            str(SAMPLE),
        ]
        contenders = {
            "onlooker run --no-html": timed([BIN / "onlooker", "run", "--no-html"], project.root),
            "one at a time, each under xvfb-run": timed(peer, project.root),
        }
        compare(f"{count} desktop scenarios, a fresh app each", contenders, rounds)


if __name__ == "__main__":
    main()
