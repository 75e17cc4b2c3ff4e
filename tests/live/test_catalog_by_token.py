"""The catalog scenarios that differ when prompts are posted with a user token and no browser. The bot streams."""

import pytest

from support.simulated_live_slack import assert_skip_reasons, run_catalog_scenarios, simulated_live_slack

PASSING = [
    # Ways of sending.
    "A direct message is answered",
    "A follow-up needs no mention, and the model knows what was said",
    "An edit of the question",
    "Talk in the channel",
    # What polls alone have to show.
    "Code never spills into the prose around it",
    "An answer too long for one message",
    "A file",
]
NEEDS_A_BROWSER = "needs a signed-in browser on live Slack: run `onlooker slack login`"
SKIPPED = {
    "A slash command is answered in the channel": NEEDS_A_BROWSER,
    "A confirmation waits for a click": NEEDS_A_BROWSER,
    "A choice from a menu reaches the model": NEEDS_A_BROWSER,
    "A question in an assistant thread is answered there": "needs the local Slack",
    "The stop button stops the reply": "needs the local Slack",
    "A change that Slack itself makes": "needs the local Slack",
    "Another bot": "needs the local Slack",
}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    with simulated_live_slack(tmp_path_factory.mktemp("live")) as workspace:
        return run_catalog_scenarios(workspace, [*PASSING, *SKIPPED], "native", user_token=True)


def test_the_scenarios_pass(run):
    run.assert_passed(skipped=SKIPPED)
    assert run.statuses.keys() == {*PASSING, *SKIPPED}


def test_what_no_api_can_do_is_skipped_with_its_reason(run):
    assert_skip_reasons(run, SKIPPED)


def test_the_report_says_that_no_page_was_watched(run):
    assert "no page watched" in run.report["environment"]["Slack"]
