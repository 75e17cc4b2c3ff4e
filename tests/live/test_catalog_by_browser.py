"""The catalog on the live path: typed into the web client, with the page watched, on a bot that edits."""

import io

import pytest
from PIL import Image

from onlooker_drivers.slack.local.server.info_types import GENERAL_SPACE
from onlooker_drivers.slack.model.journal import Activity
from support.stand_in import run_catalog, skipped, stand_in


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    with stand_in(tmp_path_factory.mktemp("live")) as running:
        running.sign_in()
        yield running


@pytest.fixture(scope="module")
def run(workspace):
    return run_catalog(workspace, "edit")


def test_the_catalog_passes(run):
    run.assert_passed()
    assert list(run.statuses.values()).count("passed") >= 36


def test_what_needs_the_local_slack_is_skipped_with_its_reason(run):
    reasons = skipped(run)
    assert "needs SLACK_USER_TOKEN" in reasons.pop("An edit of the question")
    assert {"A rate limit", "Several people ask at once", "The model cannot ping the whole channel"} <= reasons.keys()
    assert all("needs the local Slack" in reason for reason in reasons.values())


def test_the_person_really_used_the_client(run, workspace):
    kinds = {entry.kind for entry in workspace.slack.read(GENERAL_SPACE).entries if isinstance(entry, Activity)}
    assert {"asked", "commanded", "clicked", "chose", "submitted"} <= kinds
    assert {version.channel for version in workspace.versions()} == {workspace.place.channel, workspace.place.person.dm}


def test_the_thread_pane_alone_is_photographed_at_each_offset(run):
    pictures = run.attachments("What has been shown stays")
    assert {"Slack at 1.0 s", "Slack at 2.5 s"} <= pictures.keys()
    assert Image.open(io.BytesIO(pictures["Slack at 1.0 s"].read_bytes())).size == (560, 860)


def test_the_report_says_that_versions_were_sampled(run):
    assert "sampled" in run.report["environment"]["Slack"]
    assert "watched in the page" in run.report["environment"]["Slack"]
