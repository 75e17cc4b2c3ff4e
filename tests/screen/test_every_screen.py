"""One set of features, on Electron and in a browser with an extension."""

import shutil
from pathlib import Path

import pytest

from support import desktop, extensions

HERE = Path(__file__).parent
BOARD = HERE / "every_screen"
NAMES = '[names]\nBin = ".bin"\n'
OPENING = {"desktop": "the desktop app is open", "extension": 'the page "page.html" is open'}
MODES = {
    "desktop": """
        Then I see "Native dark, following the system"
        Given the system is in light mode
        Then I see "Native turned light"
        And the screen is light""",
    "extension": """
        Given the system is in light mode
        When I click the extension's toolbar button
        Then I see "Opened light" in the popup
        And the screen is light in the popup""",
}


def board(root, target, colour, step_timeout):
    if target == "desktop":
        project = desktop.on_electron(root, BOARD, NAMES, step_timeout)
    else:
        popup = "document.write(matchMedia('(prefers-color-scheme: dark)').matches ? 'Opened dark' : 'Opened light')"
        project = extensions.small_project(
            root,
            {"action": {"default_popup": "popup.html"}},
            {"popup.html": "<body><script src=popup.js></script>", "popup.js": popup},
            top=f"step_timeout = {step_timeout}",
            extension=NAMES,
        )
        shutil.copy(BOARD / "page.html", project.root / "pages")
    project.write("fixtures/list.txt", "one")
    project.write("fixtures/other.txt", "two")
    project.feature((HERE / colour / "every_screen.feature").read_text().replace("the board is open", OPENING[target]))
    return project


@pytest.mark.parametrize("target", OPENING)
def test_a_sound_product_passes(tmp_path, target):
    project = board(tmp_path, target, "green", 20)
    project.feature(
        f"""Feature: Modes
        Scenario: Dark from the start
        Given the system is in dark mode
        And {OPENING[target]}
        Then I see "Opened dark"
        And the screen is dark{MODES[target]}
        """,
        "modes",
    )
    project.run("--jobs", "2").assert_passed()


def test_each_check_goes_red(tmp_path):
    board(tmp_path, "extension", "red", 2).run("--jobs", "2").assert_all_red()


def test_a_step_that_cannot_be_performed_is_broken(tmp_path):
    project = board(tmp_path, "extension", "red", 20)
    steps = {
        'I click "Attachment"': "Say: I attach",
        'I attach "nowhere.txt" to "Attachment"': 'There is no file "nowhere.txt"',
    }
    scenarios = (f'Scenario: {step}\nGiven {OPENING["extension"]}\nWhen {step}\nThen I see "Ready"\n' for step in steps)
    project.feature(f"Feature: Broken\n{''.join(scenarios)}")
    done = project.run()
    for step, words in steps.items():
        assert (done.scenario(step)["status"], words in done.scenario(step)["message"]) == ("broken", True), done.output
