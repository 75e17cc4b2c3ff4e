"""Polling alone, on a bot that is deployed already."""

import time

import pytest

from onlooker_drivers.slack.local.server.info_types import GENERAL_SPACE
from onlooker_drivers.slack.model.faults import RateLimit
from onlooker_drivers.slack.model.journal import RefusedCall
from support.deployed_bot import CLOSED, deployed_bot

BOT = "quiet_time = 3\nreply_timeout = 40"


def run_live(workspace, scenarios, *behaviours, slack=BOT, args=(), **live):
    project = workspace.project(slack, **live)
    project.feature(f"Feature: Live\n{scenarios}")
    with deployed_bot(workspace, *behaviours):
        return project.run("--live", *args, env=workspace.env(user_token=True))


def test_a_429_is_a_marked_gap_that_leaves_a_check_of_every_version_unproven(workspace):
    def slowly(asked):
        ts = asked.post("The first part.")
        workspace.slack.inject(GENERAL_SPACE, RateLimit(methods=("conversations.replies",), retry_after=5))
        time.sleep(1)
        asked.update(ts, "The first part. And the end.")

    steps = """
      Scenario: Limited
        When I ask the bot "slowly"
        Then the reply contains "And the end."
        And nothing looks broken
    """
    run = run_live(workspace, steps, slowly)
    run.assert_refused("could not be checked", "429")
    assert [step["status"] for step in run.scenario("Limited")["steps"]] == ["passed", "passed", "broken"]
    assert workspace.slack.unfired_faults(GENERAL_SPACE) == []
    attached = run.attachments("Limited")
    assert "not sampled" in attached["Timeline"].read_text()
    assert "rate-limited conversations.replies (429)" in attached["Gaps in the sampling"].read_text()


def test_a_stream_whose_text_the_api_hides_leaves_only_its_timing_unproven(workspace):
    def stream(asked):
        ts = asked.start_stream(markdown_text="It begins")
        for _ in range(12):
            time.sleep(0.5)
            asked.api.chat_appendStream(channel=asked.channel, ts=ts, markdown_text=" and goes on")
        asked.api.chat_stopStream(channel=asked.channel, ts=ts)

    workspace.slack.set_behaviour(streams_readable=False)
    steps = """
      Scenario: Hidden
        When I ask the bot "stream"
        Then the reply never loses text
        And the reply never stalls for more than 2 seconds
    """
    run = run_live(workspace, steps, stream, sample_interval=1)
    assert [step["status"] for step in run.scenario("Hidden")["steps"]] == ["passed", "passed", "broken"]
    assert "hide the text of an open stream" in run.attachments("Hidden")["Gaps in the sampling"].read_text()


def test_silence_counts_only_if_the_bot_listens_and_the_message_was_watched(workspace):
    def plain(asked):
        asked.post("Hello.")

    def blind(_):
        workspace.slack.inject(GENERAL_SPACE, RateLimit(methods=("conversations.replies",), retry_after=3))

    steps = """
      Scenario: Never answered
        When I write "Lunch." in the channel without a mention
        Then the bot stays silent
      Scenario: Not watched
        When I ask the bot "plain"
        And I ask the bot "blind"
        Then the bot stays silent
    """
    run = run_live(workspace, steps, plain, blind, slack="quiet_time = 1", args=["--jobs", 1])
    run.assert_refused("Nothing shows that the bot is listening", "could not be checked")
    assert set(run.statuses.values()) == {"broken"}


def test_scenarios_share_one_budget_and_stay_within_slacks_limit(workspace):
    def code(asked):
        asked.post(CLOSED)

    workspace.slack.set_behaviour(rate_limits=True)
    steps = 'Scenario: Eager\nWhen I ask the bot "code"\nThen the reply takes 1 message'
    run = run_live(workspace, steps, code, args=["--repeat", 2], reads_per_minute=50, sample_interval=0.01)
    run.assert_passed()
    assert not [entry for entry in workspace.slack.read(GENERAL_SPACE).entries if isinstance(entry, RefusedCall)]
    assert "share one budget" in "".join(path.read_text() for path in run.results.rglob("*.txt"))


def test_a_top_level_message_among_parallel_scenarios_is_given_to_none_of_them(workspace):
    asked_so_far = []

    def stray(asked):
        asked_so_far.append(asked)
        asked.post("Thinking…")
        if len(asked_so_far) == 2:
            asked.post("For whom?", thread_ts=None)

    steps = 'Scenario: One\nWhen I ask the bot "stray"\nThen nothing looks broken'
    run = run_live(workspace, steps, stray, args=["--repeat", 2])
    run.assert_refused("it is not known whom it answered", "--jobs 1")
    assert [each["status"] for each in run.scenarios] == ["broken", "broken"]


def test_a_limit_that_outlasts_the_reply_timeout_gives_no_verdict(workspace):
    def limited(asked):
        workspace.slack.inject(GENERAL_SPACE, RateLimit(methods=("conversations.replies",), retry_after=60))

    steps = 'Scenario: Limited\nWhen I ask the bot "limited"\nThen nothing looks broken'
    run_live(workspace, steps, limited).assert_refused("only once a minute")


def test_a_thread_of_300_messages_is_read_to_its_end(workspace):
    def many(asked):
        for number in range(1, 300):
            asked.post(f"Line {number} of the answer.")
        asked.post("The last one:\n```\nnever closed")

    steps = """
      Scenario: Long
        Fails with: left one open
        When I ask the bot "many"
        Then the reply takes 300 messages
        And code fences stay balanced
    """
    run_live(workspace, steps, many).assert_all_red()


def test_a_bot_that_ignores_posts_with_a_bot_id_is_explained(workspace):
    steps = """
      Scenario: Ignored
        Fails with: the bot wrote nothing
        Fails with: so it carries a bot_id
        When I ask the bot "anybody?"
        Then nothing looks broken
    """
    run_live(workspace, steps, slack="reply_timeout = 1").assert_all_red()


@pytest.mark.parametrize("where", ["", " in a direct message"])
def test_flat_replies_of_parallel_scenarios_do_not_mix(workspace, where):
    def flatly(asked):
        time.sleep(0.5)
        asked.post(f"You said {asked.prompt.text.split()[-2]}.", thread_ts=None)

    steps = f"""
      Scenario Outline: <word>
        When I ask the bot "<word> flatly"{where}
        Then the reply is "You said <word>."
        And the reply takes 1 message
        Examples:
          | word   |
          | apple  |
          | banana |
          | cherry |
    """
    run_live(workspace, steps, flatly, slack="quiet_time = 1").assert_passed()


def test_scenarios_overlap_once_the_bot_is_seen_to_use_threads(workspace):
    asked_at = []

    def threaded(asked):
        asked_at.append(time.time())
        ts = asked.post("Thinking…")
        while len(asked_at) < 3 and time.time() < asked_at[0] + 30:
            time.sleep(0.05)
        asked.update(ts, f"{len(asked_at)} are waiting.")

    steps = 'Scenario: One\nWhen I ask the bot "threaded"\nThen the reply is "3 are waiting."'
    run_live(workspace, steps, threaded, args=["--repeat", 3]).assert_passed()


def test_a_reply_after_the_verdict_turns_the_run_red(workspace):
    first = []

    def early(asked):
        first.append(asked)
        asked.post(CLOSED)

    def later(asked):
        first[0].post("One more thing.")
        asked.post(CLOSED)

    steps = "".join(
        f'Scenario: {name}\nWhen I ask the bot "{name}"\nThen nothing looks broken\n' for name in ("early", "later")
    )
    run = run_live(workspace, steps, early, later, slack="quiet_time = 1", args=["--jobs", 1])
    assert run.statuses == {"early": "failed", "later": "passed"}
    assert 'After the reply was judged, the bot wrote "One more thing."' in run.scenario("early")["message"]


def test_bare_behave_runs_live_too(workspace):
    def code(asked):
        asked.post(CLOSED)

    project = workspace.project("quiet_time = 1", channel="")
    project.feature('Feature: Live\nScenario: One\nWhen I ask the bot "code"\nThen code fences stay balanced')
    env = workspace.env(user_token=True, E2E_CHANNEL=workspace.place.channel)
    with deployed_bot(workspace, code):
        project.behave("-D", "live=true", "-D", "html=false", env=env).assert_passed()
