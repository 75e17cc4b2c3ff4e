"""What a scenario arranged has to happen, at the moment that it names, whatever else is running."""

import pytest

from support.faulty_slack import HERE
from support.projects import Project

CASES = {
    "A scripted answer is never asked for": (
        "failed",
        "never asked the scripted model",
        'the model would answer "Lyon."; I ask the bot "plain one"; nothing looks broken',
    ),
    "A script comes last": (
        "broken",
        "came after the last question",
        'I ask the bot "plain two"; nothing looks broken; the model would answer "Lyon."',
    ),
    "A script is replaced": (
        "broken",
        "scripted already",
        'the model would answer "A."; the model would answer "B."; I ask the bot "plain"; nothing looks broken',
    ),
    "A fault comes last": (
        "broken",
        "came after the last question",
        'I ask the bot "plain three"; Slack delivers my question twice; nothing looks broken',
    ),
    "No update to strike": (
        "failed",
        'add "streaming" to `without`',
        """Slack fails one of the bot's updates; I ask the bot "plain four"; nothing looks broken""",
    ),
    "No such card": ("failed", 'add "cards" to', 'I ask the bot "plain five"; the reply has a card titled "A"'),
    "An apology for nothing": (
        "failed",
        "nothing in the scenario cut it short",
        'I ask the bot "apologises"; the unfinished reply says that it was cut short',
    ),
    "A rate limit after the answer": (
        "failed",
        "only after its whole answer showed",
        'Slack rate-limits the bot for 1 second in mid-reply; the model would answer "It is Paris."; '
        'I ask the bot "postscript please"; the whole answer arrives, once',
    ),
    "A message closed in the second reply": (
        "passed",
        "",
        'the model would answer "It is Oslo."; I ask the bot "postscript for Norway"; the reply contains "Oslo"; '
        "Slack closes the bot's message in mid-reply; the model would write 200 characters of prose; "
        'I ask the bot "relays for Sweden"; the whole answer arrives, once',
    ),
    "The bot leaves before the model dies": (
        "failed",
        "before the point at which it was to fail",
        'the model dies halfway; I ask the bot "hangs-up at once"; the unfinished reply says that it was cut short',
    ),
    "A greeting does not use up the fault": (
        "failed",
        "never met",
        """Slack fails the bot's first attempt to reply; I ask the bot "Hi" in an assistant thread; """
        "the bot stays silent",
    ),
    "A refused edit of repeated rows": ("failed", "msg_too_long", 'I ask the bot "frozen"; nothing looks broken'),
    "A later edit without the words": ("failed", "msg_too_long", 'I ask the bot "gives-up"; nothing looks broken'),
    "A later edit with the words": (
        "passed",
        "",
        """Slack fails one of the bot's updates; I ask the bot "drafts"; nothing looks broken""",
    ),
    "A form that loads": (
        "passed",
        "",
        'I ask the bot "form"; I click "Open" in the reply; the bot opens the form "Ticket"',
    ),
    "A form that loads is submitted": (
        "passed",
        "",
        'I ask the bot "form again"; I click "Open" in the reply; the bot opens the form "Ticket"; '
        """I submit the bot's form:\n| Summary | Fire |; the reply contains "filed\"""",
    ),
    "A late acknowledgement brings a second answer": (
        "failed",
        "[duplicates]",
        'the model would answer "The capital of Peru is Lima."; I ask the bot "late-ack now"; nothing looks broken',
    ),
    "An assert in a driver": ("broken", "AssertionError", "a driver's assert fails"),
    "An assert in a team's step": ("failed", "not polite", "the team's assert fails"),
}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    bot = HERE / "bot" / "outcomes.py"
    settings = f"""[slack]\ncommand = ["{{python}}", '{bot}']\nconversations = 8\nquiet_time = 2"""
    project = Project(tmp_path_factory.mktemp("outcomes"), settings)
    project.write(
        "steps/own.py",
        """
        from onlooker import Need, then, world

        @then("a driver's assert fails", Need.SLACK)
        def _(context):
            slack = world(context).slack
            slack._bot_host = None
            slack.restart_bot(kill=False)

        @then("the team's assert fails")
        def _(context):
            assert False, "not polite"
        """,
    )
    scenarios = (f"Scenario: {name}\n* " + steps.replace("; ", "\n* ") for name, (_, _, steps) in CASES.items())
    project.feature("\n".join(["Feature: Outcomes", *scenarios, ""]))
    return project.run()


@pytest.mark.parametrize("name", CASES)
def test_the_verdict_and_its_reason(finished, name):
    status, fragment, _ = CASES[name]
    scenario = finished.scenario(name)
    assert (scenario["status"], fragment in scenario["message"]) == (status, True), scenario["message"]


def test_a_scenario_that_was_confirmed_alone_has_one_attempt(finished):
    late = finished.scenario("A late acknowledgement brings a second answer")
    others = [each for each in finished.scenarios if each is not late]
    assert late["started_ms"] >= max(each["started_ms"] + each["duration_ms"] for each in others)
    assert len(late["attempts"]) == 1
    assert not finished.report["errors"]
