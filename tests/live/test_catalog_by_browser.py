"""The catalog scenarios that differ when a person types into the web client and the page is watched. The bot edits."""

import io

import pytest
from PIL import Image

from onlooker_drivers.slack.local.server.info_types import GENERAL_SPACE
from onlooker_drivers.slack.model.journal import Activity
from support.simulated_live_slack import assert_skip_reasons, run_catalog_scenarios, simulated_live_slack

PASSING = [
    # Ways of sending.
    "A direct message is answered",
    "A slash command is answered in the channel",
    "A question of several lines is answered",
    "A follow-up needs no mention, and the model knows what was said",
    "An interruption stops the first reply and is answered",
    # Controls.
    "A button still works after a restart",
    "A choice from a menu reaches the model",
    "A form is filled in and reaches the model",
    # What the page and the polls have to agree on.
    "What has been shown stays",
    "A code block too long for any message stays code",
    "A heading, a list and a quote",
    "A mention really notifies",
    "A card",
]
SKIPPED = {
    "An edit of the question": "needs SLACK_USER_TOKEN",
    "A rate limit": "needs the local Slack",
    "Several people ask at once": "needs the local Slack",
    "The model cannot ping the whole channel": "needs the local Slack",
}


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    with simulated_live_slack(tmp_path_factory.mktemp("live")) as running:
        running.sign_in()
        yield running


@pytest.fixture(scope="module")
def run(workspace):
    return run_catalog_scenarios(workspace, [*PASSING, *SKIPPED], "edit")


def test_the_scenarios_pass(run):
    run.assert_passed(skipped=SKIPPED)
    assert run.statuses.keys() == {*PASSING, *SKIPPED}


def test_what_a_browser_cannot_do_is_skipped_with_its_reason(run):
    assert_skip_reasons(run, SKIPPED)


def test_the_person_really_used_the_client(run, workspace):
    kinds = {entry.kind for entry in workspace.slack.read(GENERAL_SPACE).entries if isinstance(entry, Activity)}
    assert {"asked", "commanded", "clicked", "chose", "submitted"} <= kinds
    assert {version.channel for version in workspace.versions()} == {workspace.place.channel, workspace.place.person.dm}


def test_the_thread_pane_alone_is_captured_at_each_offset(run):
    pictures = run.attachments("What has been shown stays")
    assert {"Slack at 1.0 s", "Slack at 2.5 s"} <= pictures.keys()
    assert Image.open(io.BytesIO(pictures["Slack at 1.0 s"].read_bytes())).size == (560, 860)


def test_the_report_says_that_versions_were_sampled(run):
    assert "sampled" in run.report["environment"]["Slack"]
    assert "watched in the page" in run.report["environment"]["Slack"]
