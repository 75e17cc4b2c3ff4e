"""What counts as a late write while the scenario still runs. The workspaces apply the same rule after it ends."""

import pytest

from onlooker_drivers.slack.conversation.closing_checks import find_late_writes
from onlooker_drivers.slack.conversation.exchange import Exchange, ExchangeStart
from onlooker_drivers.slack.conversation.sorting import Conversation
from onlooker_drivers.slack.model.journal import MessageVersion, ThreadStatus, ViewVersion
from onlooker_drivers.slack.model.timeline import Prompt

BLOCKS = ({"type": "markdown", "text": "Paris."},)


def message(at, ts="2", **fields):
    return MessageVersion(at, "C", ts, "BOT", "1", "chat.update", **fields)


def late_writes(entry, *before):
    conversation = Conversation("BOT")
    exchange = Exchange(ExchangeStart(Prompt(0, "mention", "Hi", "ME", "C", "1")))
    conversation.begin(exchange)
    conversation.add_entries([ThreadStatus(0.5, "C", "1", "is thinking"), message(1, blocks=BLOCKS), *before])
    exchange.mark_judged()
    conversation.add_entries([entry])
    return [failure for failure, _ in find_late_writes(conversation.exchanges)]


@pytest.mark.parametrize(
    ("entry", "change"),
    [
        (message(3, text="Lyon."), 'wrote "Lyon."'),
        (message(3, "3", blocks=BLOCKS), 'wrote "Paris."'),
        (message(3, blocks=BLOCKS, deleted=True), "deleted a message"),
        (ThreadStatus(3, "C", "1", "is typing"), 'showed the status "is typing"'),
        (ViewVersion(3, "V", "ME", "modal", "views.open"), "showed a form"),
    ],
)
def test_what_a_person_would_see_is_late(entry, change):
    (failure,) = late_writes(entry)
    assert f"After the reply was judged, the bot {change}" in failure


@pytest.mark.parametrize(
    "entry",
    [
        message(3, blocks=BLOCKS, text="Only notifications show this."),
        ThreadStatus(3, "C", "1", ""),
        ViewVersion(3, "V", "ME", "home", "views.publish"),
    ],
)
def test_what_changes_nothing_in_the_conversation_is_not(entry):
    assert late_writes(entry) == []


@pytest.mark.parametrize(("submit", "late"), [("", 0), ("Send", 1)])
def test_only_a_form_with_nothing_to_submit_may_be_filled_in_later(submit, late):
    opened = ViewVersion(2, "V", "ME", "modal", "views.open", submit=submit)
    assert len(late_writes(ViewVersion(5, "V", "ME", "modal", "views.update", submit="Go"), opened)) == late
