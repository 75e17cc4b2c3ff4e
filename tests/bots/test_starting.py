"""A bot that does not come up gives no verdict: exit 2, with the cause, its last output and the fix."""

import pytest

FEATURE = """
    Feature: Any
      Scenario: First
        Given a long streaming reply
        Then code fences stay balanced

      Scenario: Second
        When I ask the bot "Anybody there?"
        Then nothing looks broken
"""
IDLE = "import time; print('warming up'); time.sleep(600)"
CASES = {
    "exits": (
        'command = "{python} bot.py"',
        "import os, sys; sys.exit('no database for ' + os.environ['SLACK_BOT_TOKEN'])",
        ["exited with code 1 before connecting to Slack", "no database for xoxb-[redacted]", "check `command`"],
    ),
    "never connects": (
        'command = "{python} bot.py"\nstart_timeout = 3',
        IDLE,
        ["ran for 3 s without connecting to Slack", "bot.py", "set `events_url`"],
    ),
    "never listens": (
        'command = "{python} bot.py"\nstart_timeout = 1\nevents_url = "http://127.0.0.1:{port}/events"',
        IDLE,
        ["ran for 1 s without answering at http://127.0.0.1:", "remove `events_url`"],
    ),
    "is not installed": ('command = "no-such-runtime bot.py"', "", ["`no-such-runtime` was not found on PATH"]),
}


@pytest.mark.parametrize("case", CASES)
def test_a_bot_that(project, case):
    settings, source, fragments = CASES[case]
    project.write("onlooker.toml", f"[slack]\n{settings}")
    project.write("bot.py", source)
    project.feature(FEATURE)
    run = project.run()
    run.assert_refused(*fragments)
    assert "passed" not in run.statuses.values()
