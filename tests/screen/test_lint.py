"""`lint` refuses what none of the project's targets can serve."""

from support.projects import Project

FEATURE = """
Feature: Mixed
  Scenario: Popup
    Given the desktop app is open
    Then I see "Hello" in the popup

  @bot
  Scenario: Bot
    When I use the slash command "/agent Hello"
    Then nothing looks broken

  Scenario: Window
    Given the desktop app is open
    Then I see "Hello" in the "About" window
"""


def test_a_sentence_needs_a_target_that_can_serve_it(tmp_path):
    project = Project(tmp_path, '[desktop]\ncommand = "app"')
    project.feature(FEATURE)
    project.onlooker("lint").assert_refused(
        ':5: "I see "Hello" in the popup" looks at the popup, and the settings have no [extension]',
        ':9: "I use the slash command "/agent Hello"" is for the target slack, and the settings have no [slack]',
        "2 mistakes",
    )
    project.write("onlooker.toml", '[desktop]\ncommand = "app"\n[extension]\npath = "."')
    project.onlooker("lint", "--tags", "not @bot").assert_succeeded()


def test_a_screen_step_needs_some_screen(tmp_path):
    project = Project(tmp_path, '[slack]\ncommand = "bot"')
    project.feature('Feature: F\nScenario: S\nThen an alert said "Hello"')
    project.onlooker("lint").assert_refused("needs a screen, and the settings have no [desktop] or ")
