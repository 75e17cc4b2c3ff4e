"""A bot with no SDK, no model and one thread, which takes its events over HTTP."""

import pytest

from support.faulty_slack import HERE
from support.projects import Project


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return Project(
        tmp_path_factory.mktemp("plain"),
        f"""
        [slack]
        command = ["{{python}}", '{HERE / "bot" / "one_at_a_time.py"}']
        events_url = "http://127.0.0.1:{{port}}/events"
        model = "real"
        quiet_time = 1
        """,
    )


def test_waiting_behind_another_scenario_is_no_late_acknowledgement(project):
    project.feature("""
        Feature: One at a time
          Scenario Outline: <number>
            When I ask the bot "Where is the Louvre?"
            Then the reply is "It is Paris."
            And nothing looks broken

            Examples:
              | number |
              | 1      |
              | 2      |
    """)
    project.run("--jobs", "2").assert_passed()


def test_the_silence_of_a_bot_that_no_longer_listens_proves_nothing(project):
    project.feature("""
        Feature: Deaf
          Scenario: Silent
            Fails with: can no longer reach the bot
            When I ask the bot "Go away"
            And I write "Lunch is here." in the channel without a mention
            Then the bot stays silent
    """)
    project.run().assert_all_red()
