"""What the watched page adds to polling. Most of it is one run, on a bot that is deployed already."""

import time

import pytest

from support.deployed_bot import CLOSED, blink_a_fence, deployed_bot
from support.simulated_live_slack import simulated_live_slack

TRIALS = 20
FEATURE = """
Feature: The page is watched
  Scenario: A stream that the API hides
    When I ask the bot "stream"
    Then the reply never loses text
    And the reply shows "Oslo" in bold
    And the reply has a table whose columns line up
    And code fences stay balanced
    And nothing looks broken

  Scenario: Asterisks that show for a moment
    When I ask the bot "asterisks"
    Then nothing looks broken

  Scenario: Text that vanishes for a moment
    When I ask the bot "flicker"
    Then the reply never loses text

  Scenario: A message that is posted and deleted between two polls
    When I ask the bot "retract"
    Then code fences stay balanced

  Scenario: An answer that only I can see
    When I ask the bot "whisper"
    Then the reply contains "Only for you"

  Scenario: More messages than the page holds
    When I ask the bot "many"
    Then the reply takes 300 messages
    And the reply never loses text
    When I click "Again" in the reply

  Scenario Outline: A blink
    When I ask the bot "blink"
    Then code fences stay balanced
    Examples:
      | trial |
""" + "".join(f"      | {trial} |\n" for trial in range(TRIALS))
PIECES = [
    "## Norway\n\nIts capital is **Os",
    "lo**, see [the map](https://example.com/oslo) :tada:\n\n- fjords\n  - deep\n1. first\n\n> cold\n\n```py",
    "thon\nprint('a < b')\n",
    "```\n\n| City | People |\n|---|---|\n| Oslo | 700,000 |\n",
]


def stream(asked):
    asked.wait_for_a_page()
    ts = asked.start_stream()
    for piece in PIECES:
        asked.api.chat_appendStream(channel=asked.channel, ts=ts, markdown_text=piece)
        time.sleep(0.4)
    asked.api.chat_stopStream(channel=asked.channel, ts=ts)


def asterisks(asked):
    asked.wait_for_a_page()
    asked.update(asked.post("The capital is **Oslo** of course."), "The capital is *Oslo* of course.")


def flicker(asked):
    asked.wait_for_a_page()
    whole = "One two three four five six seven eight nine ten eleven twelve."
    ts = asked.post(whole)
    asked.update(ts, "One two three")
    asked.update(ts, whole)


def retract(asked):
    asked.wait_for_a_page()
    asked.api.chat_delete(channel=asked.channel, ts=asked.post("Oops:\n```\nnever closed"))
    asked.post(CLOSED)


def whisper(asked):
    asked.api.chat_postEphemeral(
        channel=asked.channel, thread_ts=asked.root, user=asked.prompt.user, text="Only for you."
    )


def many(asked):
    button = {"type": "button", "action_id": "again", "text": {"type": "plain_text", "text": "Again"}}
    section = {"type": "section", "text": {"type": "mrkdwn", "text": "A long list follows."}, "accessory": button}
    asked.post("A long list follows.", blocks=[section])
    for number in range(299):
        asked.post(f"Line {number} of the answer.")


def blink(asked):
    asked.wait_for_a_page()
    blink_a_fence(asked)


@pytest.fixture(scope="module")
def watched(tmp_path_factory):
    behaviours = stream, asterisks, flicker, retract, whisper, many, blink
    with simulated_live_slack(tmp_path_factory.mktemp("live")) as workspace, deployed_bot(workspace, *behaviours):
        workspace.sign_in()
        workspace.slack.set_behaviour(streams_readable=False)
        project = workspace.project("quiet_time = 3\nconversations = 6", sample_interval=0.7)
        project.feature(FEATURE)
        return project.run("--live", env=workspace.env())


def test_a_fence_that_is_open_for_100_ms_is_caught(watched):
    trials = [each for each in watched.scenarios if each["name"].startswith("A blink")]
    assert len(trials) == TRIALS
    assert sum("left one open" in each["message"] for each in trials) >= 0.95 * TRIALS, watched.output


def test_a_hidden_stream_is_seen_growing_and_raises_no_alarm(watched):
    scenario = watched.scenario("A stream that the API hides")
    assert scenario["status"] == "passed", scenario["message"]
    assert any(sample["text"].endswith("print('a < b')") for sample in scenario["samples"])


@pytest.mark.parametrize(
    ("name", "fragment"),
    [
        ("Asterisks that show for a moment", "formatting markers as raw text"),
        ("Text that vanishes for a moment", "lost 9 words"),
        ("A message that is posted and deleted between two polls", "left one open"),
    ],
)
def test_what_falls_between_polls_fails_the_same_steps(watched, name, fragment):
    assert watched.statuses[name] == "failed"
    assert fragment in watched.scenario(name)["message"]


@pytest.mark.parametrize("name", ["An answer that only I can see", "More messages than the page holds"])
def test_each_source_sees_what_the_other_cannot(watched, name):
    assert watched.statuses[name] == "passed", watched.scenario(name)["message"]
