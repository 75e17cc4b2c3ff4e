"""The catalog on the live path: posted with a user token and no browser, on a bot that streams natively."""

import pytest

from support.stand_in import run_catalog, skipped, stand_in


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    with stand_in(tmp_path_factory.mktemp("live")) as workspace:
        return run_catalog(workspace, "native", user_token=True)


def test_the_catalog_passes(run):
    run.assert_passed()
    assert list(run.statuses.values()).count("passed") >= 33
    assert run.statuses["An edit of the question"] == "passed"


def test_what_no_api_can_do_is_skipped_with_its_reason(run):
    reasons = skipped(run)
    for name in ("A slash command is answered in the channel", "A confirmation waits for a click"):
        assert "onlooker slack login" in reasons[name]
    assert all("needs the local Slack" in why or "needs a signed-in browser" in why for why in reasons.values())


def test_the_report_says_that_no_page_was_watched(run):
    assert "no page watched" in run.report["environment"]["Slack"]
