"""The browser picks a control by its whole label, as the local Slack does."""

from onlooker_drivers.slack.local.server.info_types import GENERAL_SPACE
from onlooker_drivers.slack.model.journal import Activity
from support.deployed_bot import deployed_bot


def test_not_approved_is_not_taken_for_approved(workspace):
    def review(asked):
        labels = ["Not approved", "Approved", "Won't do/later"]
        options = [{"text": {"type": "plain_text", "text": label}, "value": label} for label in labels]
        elements = [{"type": "radio_buttons", "action_id": "radio", "options": options[:2]}]
        elements.append({"type": "static_select", "action_id": "menu", "options": options[2:]})
        asked.post(
            "Review", blocks=[{"type": "markdown", "text": "Not approved"}, {"type": "actions", "elements": elements}]
        )

    workspace.sign_in()
    project = workspace.project("quiet_time = 1\nreply_timeout = 5")
    project.feature("""
        Feature: Labels
          Scenario Outline: <option>
            When I ask the bot "review"
            And I choose "<option>" in the reply
            Then the earlier reply is unchanged
            Examples:
              | option         |
              | Approved       |
              | Won’t do/later |

          Scenario: Text
            When I ask the bot "review"
            Then the reply is "Approved"
    """)
    with deployed_bot(workspace, review):
        run = project.run("--live", "--jobs", 1, env=workspace.env())
    entries = workspace.slack.read(GENERAL_SPACE).entries
    chosen = {each.text for each in entries if isinstance(each, Activity) and each.kind == "chose"}
    assert chosen == {"Approved", "Won't do/later"}, run.output
    assert run.statuses["Text"] == "failed"
