"""A scenario is skipped only for what the project declared, and before it starts."""

import json

import pytest

from support.faulty_slack import CATALOG, project_with_test_bot
from support.projects import Project

NO_BOT = '[slack]\ncommand = ["{python}", "-c", "exit(1)"]\n'


def skips(root, settings, manifest=None):
    """The reason for each scenario of the catalog that is skipped. The bot cannot start, so no step decides."""
    project = Project(root, NO_BOT + settings)
    if manifest:
        project.write("manifest.json", json.dumps({**manifest, "oauth_config": {"scopes": {"bot": ["chat:write"]}}}))
    project.add_features(*(CATALOG / f"{name}.feature" for name in ("triggers", "conversation", "interaction")))
    return {each["name"]: each["message"] for each in project.run().scenarios if each["status"] == "skipped"}


def test_without_skips_the_scenarios_that_need_it_and_no_others(tmp_path):
    found = skips(tmp_path, 'without = ["Direct messages", "stop_button", "tool: show_card", "files", "edits"]')
    assert found == {
        name: f'[slack] says that the bot is without "{lack}"'
        for name, lack in {
            "A direct message is answered": "direct-messages",
            "The stop button stops the reply": "stop-button",
            "A card": "tool:show_card",
            "A file": "files",
            "An edit of the question": "edits",
        }.items()
    }


def test_a_manifest_implies_what_the_bot_lacks(tmp_path):
    manifest = {"settings": {"event_subscriptions": {"bot_events": ["app_mention", "message.im"]}}}
    found = skips(tmp_path, 'manifest = "manifest.json"', manifest)
    expected = {
        "A question in an assistant thread is answered there": "no assistant view",
        "A slash command is answered in the channel": "no command /agent",
        "A follow-up needs no mention, and the model knows what was said": "message.channels",
        "An interruption stops the first reply and is answered": "message.channels",
        "The stop button stops the reply": "agent_session_stopped",
        "A confirmation waits for a click": "interactivity",
        "A button still works after a restart": "interactivity",
        "A choice from a menu reaches the model": "interactivity",
        "A form is filled in and reaches the model": "interactivity",
    }
    assert found.keys() == expected.keys()
    assert all(fragment in found[name] for name, fragment in expected.items()), found


def test_a_bot_with_no_socket_has_none_to_drop(tmp_path):
    project = Project(tmp_path, f'{NO_BOT}events_url = "http://127.0.0.1:{{port}}/events"')
    project.add_features(CATALOG / "recovery.feature")
    assert project.run("--name", "dropped connection").statuses == {"A dropped connection": "skipped"}


@pytest.mark.parametrize(("entry", "fragment"), [("stream", "Did you mean: streaming"), ("tool:", "tool:NAME")])
def test_an_unknown_lack_is_refused(tmp_path, entry, fragment):
    project = Project(tmp_path, f'{NO_BOT}without = ["{entry}"]')
    project.add_features(CATALOG / "triggers.feature")
    project.run().assert_refused("slack.without", fragment)


def test_only_a_long_streaming_reply_also_serves_a_bot_with_its_own_model(tmp_path):
    project = project_with_test_bot(tmp_path, 'model = "real"\nquiet_time = 1\nenv = { ONLY = "plain" }')
    project.feature("""
        Feature: A bot with a model of its own
          Scenario: Long
            Given a long streaming reply
            Then the reply is "It is Paris."

          Scenario: Scripted
            Given the model would answer "Paris"
            When I ask the bot "plain"
            Then the reply is "It is Paris."
    """)
    finished = project.run()
    finished.assert_passed(skipped=["Scripted"])
    assert finished.report["environment"]["Model"] == "the bot's own"
