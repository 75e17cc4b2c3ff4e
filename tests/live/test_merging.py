"""The order in which polls and a page, either of which may lag, become versions. Time is given, not measured."""

from dataclasses import replace

import pytest
from pydantic import ValidationError

from onlooker_drivers.slack.live.drawn_message import DrawnMessage
from onlooker_drivers.slack.live.rate_limit import ReadRateLimit
from onlooker_drivers.slack.live.version_merging import LAG, VersionMerger
from onlooker_drivers.slack.live_settings import LiveSettings
from onlooker_drivers.slack.markup.reader import read_version
from onlooker_drivers.slack.model.journal import MessageVersion


def drawn(text):
    return (
        {
            "type": "rich_text",
            "elements": [{"type": "rich_text_section", "elements": [{"type": "text", "text": text}]}],
        },
    )


class Message:
    def __init__(self):
        self.merger = VersionMerger()
        self.versions = []

    def page(self, at, text):
        self.merger.pending_drawn.append(DrawnMessage(at, "C", "1", "0", blocks=text and drawn(text)))

    def poll(self, at, text, **more):
        polled = MessageVersion(at + 0.1, "C", "1", "U", "0", "sample", text, **more)
        self.versions += self.merger.merge_poll(polled, at, watched=True)

    @property
    def texts(self):
        return [read_version(version).body for version in self.versions]


@pytest.fixture
def message():
    return Message()


def test_a_poll_that_the_page_has_overtaken_is_left_out(message):
    message.page(0.9, "one")
    message.page(1.05, "one two")
    message.poll(1, "one")
    assert not message.merger.is_settled
    message.poll(2, "one two")
    assert message.texts == ["one", "one two", "one two"]
    assert message.merger.is_settled


def test_a_poll_waits_for_a_page_that_lags(message):
    message.page(0.5, "one")
    message.poll(1, "one two three")
    message.page(1.5, "one two")
    message.page(1.6, "one two three")
    message.poll(2, "one two three")
    assert message.texts == ["one", "one two", "one two three"]


def test_polls_take_over_from_a_frozen_page_and_its_old_versions_are_dropped(message):
    message.page(0.5, "one")
    message.poll(1, "one two three")
    message.poll(1.2 + LAG, "one two three four")
    assert message.merger.is_settled
    message.page(5, "one two")
    message.page(5.1, "one two three four five")
    message.poll(6, "one two three four five")
    assert message.texts == ["one", "one two three", "one two three four", "one two three four five"]


def test_polls_take_over_at_once_when_the_message_leaves_the_virtual_list(message):
    message.page(0.5, "one")
    message.page(0.6, None)
    message.poll(1, "one two")
    assert message.texts == ["one", "one two"]


def test_markers_that_slack_really_drew_are_the_last_word(message):
    message.page(0.5, "It is **Oslo** now")
    for at in (1, 1.2 + LAG, 9):
        message.poll(at, "It is *Oslo* now")
    assert message.merger.is_settled
    assert read_version(message.versions[-1]).flaws


def test_a_stream_stays_open_until_the_page_has_caught_up(message):
    message.page(0.5, "It is **Os")
    message.poll(1, "It is Oslo", stream="stopped")
    message.page(1.5, "It is Oslo")
    message.poll(2, "It is Oslo", stream="stopped")
    assert [version.stream for version in message.versions] == ["open", "stopped"]


def test_the_title_of_a_task_card_is_not_taken_for_the_answer(message):
    card = {"type": "task_card", "task_id": "1", "title": "Searching", "status": "complete"}
    message.page(0.5, "Searching\nIt is Oslo")
    message.poll(1, "", blocks=(card, *drawn("It is Oslo")))
    assert message.texts == ["It is Oslo"]


def test_a_message_that_polls_no_longer_list_is_deleted(message):
    message.page(0.5, "one")
    message.poll(1, "one")
    [last] = message.versions
    assert message.merger.merge_absence(2, 2.1, last) == [replace(last, at=2.1, deleted=True)]


def test_the_budget_spaces_calls_after_a_burst_and_counts_each_method_by_itself():
    budget = ReadRateLimit(60, clock=lambda: 1000)
    assert [budget.reserve("replies") for _ in range(13)] == [0] * 10 + [1, 2, 3]
    assert budget.reserve("history") == 0


def test_a_429_holds_back_every_scenario():
    budget = ReadRateLimit(60, clock=lambda: 1000)
    budget.block("replies", 30)
    assert [budget.reserve("replies") for _ in range(2)] == [30, 31]
    assert budget.blocked_for("replies") == 30


@pytest.mark.parametrize("url", ["http://slack.example/api/", "slack.example", "file:///api"])
def test_the_settings_take_no_address_that_would_expose_a_token(url):
    with pytest.raises(ValidationError, match="https://"):
        LiveSettings(api_url=url)
