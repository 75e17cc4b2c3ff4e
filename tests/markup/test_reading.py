"""What a reader sees of each dialect and block."""

import json

import pytest

from onlooker_drivers.reply.reading import Code, Link, Mention, Table, Task
from onlooker_drivers.slack.markup.reader import read, read_markdown
from support.projects import REPO


def text(words, **style):
    return {"type": "text", "text": words, "style": style}


def rich(kind, *elements, **fields):
    return {"type": f"rich_text_{kind}", "elements": list(elements), **fields}


MRKDWN = (
    "*Bold _both_* ~gone~ `a &lt; b` <https://example.com?a&amp;b|guide> <@U1> <!here> :tada:\n"
    "&gt; Wise\n• one\n• two\n```\nif a:\n    b\n```"
)
MARKDOWN = (
    "**Bold *both*** ~~gone~~ `a < b` [guide](https://example.com?a&b) <@U1> <!here> :tada:\n"
    "> Wise\n\n- one\n- two\n```\nif a:\n    b\n```"
)
RICH_TEXT = [
    rich(
        "section",
        *(text("Bold ", bold=True), text("both", bold=True, italic=True), text(" "), text("gone", strike=True)),
        *(text(" "), text("a < b", code=True), text(" ")),
        *({"type": "link", "url": "https://example.com?a&b", "text": "guide"}, text(" ")),
        *({"type": "user", "user_id": "U1"}, text(" "), {"type": "broadcast", "range": "here"}, text(" ")),
        *({"type": "emoji", "name": "tada"}, text("\n")),
    ),
    rich("quote", text("Wise")),
    rich("list", rich("section", text("one")), rich("section", text("two")), style="bullet"),
    rich("preformatted", text("if a:\n    b")),
]


@pytest.mark.parametrize(
    "reading",
    [read(MRKDWN), read_markdown(MARKDOWN), read("", [{"type": "rich_text", "elements": RICH_TEXT}])],
    ids=["mrkdwn", "markdown", "rich_text"],
)
def test_the_same_message_reads_alike_in_every_dialect(reading):
    assert reading.text == "Bold both gone a < b guide @U1 @here 🎉\nWise\n• one\n• two\nif a:\n    b"
    assert "a < b" not in reading.prose
    assert "if a" not in reading.prose
    assert (reading.bold, reading.italic, reading.strike) == (("Bold both",), ("both",), ("gone",))
    assert (reading.inline_code, reading.code_blocks) == (("a < b",), (Code("if a:\n    b"),))
    assert reading.links == (Link("https://example.com?a&b", "guide"),)
    assert (reading.mentions, reading.broadcasts) == ((Mention("user", "U1"),), ("here",))
    assert (reading.quotes, reading.list_items, reading.flaws) == (("Wise",), ("one", "two"), ())


def test_an_unclosed_fence_shows_in_mrkdwn_and_runs_to_the_end_in_markdown():
    assert (read("```py\nx").text, read("```py\nx").code_blocks) == ("```py\nx", ())
    assert read_markdown("```py\nx").code_blocks == (Code("x", "py", closed=False),)
    assert read("```py\nx").has_code
    assert not read("`x`").has_code


def test_blocks_hide_the_text_and_attachments_follow():
    section = {"type": "section", "text": {"type": "mrkdwn", "text": "Seen"}}
    attachment = {"fallback": "no", "title": "Title", "fields": [{"title": "Key", "value": "**raw**"}]}
    reading = read("```unseen", [section], [attachment])
    assert reading.text == "Seen\nTitle\nKey\n**raw**"
    assert [flaw.field for flaw in reading.flaws] == ["attachments[0].fields[0].value"]


def test_styling_can_be_switched_off():
    assert read("_a_ &amp; b", mrkdwn=False).text == "_a_ & b"


def test_slack_s_wrapping_of_addresses_in_code_is_undone():
    assert read("```curl <https://a.example/x> <http://b.example|b.example>```").text == (
        "curl https://a.example/x b.example"
    )


def test_an_escaped_broadcast_pings_nobody():
    assert read_markdown("\\<!channel> &lt;!here&gt; `<!everyone>`").broadcasts == ()
    assert read("*<!channel|channel>*").broadcasts == ("channel",)


def test_every_common_block():
    reading = read("", json.loads((REPO / "tests/render/every_block.json").read_text()))
    assert reading.flaws == ()
    assert reading.headings == ("Deploy request 🚀", "Checks")
    assert reading.tables == (Table((("Region", "State"), ("eu", "green"))),)
    assert reading.list_items == ("Unit tests", "☑ fast ones", "你好，世界 🎉")
    assert reading.tasks == (Task("Searching the docs", "complete"),)
    assert [(each.label, each.block_id, each.action_id, each.value) for each in reading.buttons] == [
        ("Approve", "decide", "approve", "v2.4"),
        ("Deny", "decide", "deny", ""),
    ]
    assert [(option.label, option.value) for option in reading.selects[0].options] == [("Tonight", "night")]
    for aside in ("Approve", "Searching"):
        assert aside in reading.text
        assert aside not in reading.body


def test_a_table_block_and_an_input():
    cell = {"type": "rich_text", "elements": [rich("section", text("b", bold=True))]}
    table = {"type": "table", "rows": [[{"type": "raw_text", "text": "# Users"}, cell]]}
    element = {"type": "plain_text_input", "action_id": "why"}
    field = {"type": "input", "block_id": "form", "label": {"type": "plain_text", "text": "Why"}, "element": element}
    reading = read("", [table, field])
    assert reading.tables == (Table((("# Users", "b"),)),)
    assert reading.flaws == read_markdown("| # Users | b |\n|---|---|").flaws == ()
    assert [(each.label, each.block_id, each.action_id) for each in reading.controls] == [("Why", "form", "why")]


def test_an_unknown_block_still_shows_its_text():
    reading = read("", [{"type": "novelty", "title": "New", "body": {"type": "mrkdwn", "text": "**raw**"}}])
    assert (reading.text, len(reading.flaws)) == ("New\n**raw**", 1)
