"""What may touch an mrkdwn marker, fence or address."""

import pytest

from onlooker_drivers.reply.reading import Code, FlawKind, Link
from onlooker_drivers.slack.markup.escaping import as_stored
from onlooker_drivers.slack.markup.reader import read, read_markdown
from onlooker_drivers.slack.render.document_html import HtmlRenderer

STYLES = {"*": "bold", "_": "italic", "~": "strike"}
EITHER_SIDE = ["", " ", "\u200b", "—", "…", "”", "⸺", "🎉", ":tada:", "<@U1>", *'!"#$%+,-./:;=?[^{']


@pytest.mark.parametrize("marker", STYLES)
def test_a_marker_beside_an_edge_styles(marker):
    for before, after in [
        *((each, "") for each in [*EITHER_SIDE, "("]),
        *(("", each) for each in [*EITHER_SIDE, *"')]}"]),
    ]:
        text = f"So {before}{marker}Done{marker}{after}"
        assert (getattr(read(text), STYLES[marker]), read(text).flaws) == (("Done",), ()), text


@pytest.mark.parametrize("marker", STYLES)
def test_a_marker_beside_anything_else_shows_and_is_a_flaw(marker):
    for before, after in [*((each, "") for each in "'|«¿€「。"), *(("", each) for each in "(▌█。，」»€|")]:
        text = f"So {before}{marker}Done{marker}{after}"
        reading = read(text)
        assert (reading.text, bool(reading.flaws)) == (text, True), text
        assert text.replace("'", "&#x27;") in HtmlRenderer().draw(reading.nodes)


@pytest.mark.parametrize("text", ["Total*due now* is 4", "See [1]*this* too", "*Done*ish", "`x`*Done*", "*Done*`x`"])
def test_bold_that_touches_a_word_or_code_is_a_flaw(text):
    assert (read(text).bold, bool(read(text).flaws)) == ((), True)


def test_a_space_may_come_before_a_closer_but_not_after_an_opener():
    assert (read("*Note: * read on").bold, read("*Note: * read on").flaws) == (("Note: ",), ())
    assert read("2 * 3 * 4").text == "2 * 3 * 4"


@pytest.mark.parametrize("text", ["*_~all~_*", "~_*all*_~", "_*~all~*_"])
def test_different_kinds_nest(text):
    reading = read(text)
    assert (reading.text, reading.bold, reading.italic, reading.strike) == ("all", *[("all",)] * 3)


@pytest.mark.parametrize("text", ["*https://a.example/x* now", "So:\n*It is at https://a.example/x*."])
def test_a_bare_address_takes_the_closing_star(text):
    for reading in (read(text), read(as_stored(text))):
        assert (reading.bold, reading.links) == ((), (Link("https://a.example/x*", "https://a.example/x*"),))
        assert [flaw.kind for flaw in reading.flaws] == [FlawKind.RAW_BOLD]


def test_an_address_in_brackets_or_in_markdown_may_be_bold():
    for reading in (read("*<https://a.example>*"), read_markdown("**https://a.example**")):
        assert (reading.bold, reading.flaws) == (("https://a.example",), ())


def test_a_fence_beside_an_edge_makes_a_block():
    either = ["", " ", "\n", "—", *'_*?.,-!^;:%$#+="']
    for before, after in [
        *((each, "") for each in [*either, *"{([", "<@U1>"]),
        *(("", each) for each in [*either, *"})]"]),
    ]:
        reading = read(f"So {before}```x```{after}")
        assert (reading.code_blocks, reading.open_fences) == ((Code("x"),), ()), (before, after)


@pytest.mark.parametrize(
    "text",
    [
        "Run```x``` now",
        "是：```x```",
        "(a)```x```",
        "```\nx\n```▌",
        "```x```Then",
        "```x```。",
        "```x```(a)",
        "``` \n```\nSo",
    ],
)
def test_a_fence_beside_anything_else_or_around_nothing_keeps_its_backticks(text):
    reading = read(text)
    assert (reading.text, reading.code_blocks, [flaw.has_body for flaw in reading.open_fences]) == (text, (), [True])


def test_an_empty_block_at_the_end_counts_as_just_opened():
    assert [flaw.has_body for flaw in read("Try:\n```\n\n```").flaws] == [False]


def test_backticks_before_a_letter_do_not_close_a_block():
    reading = read("```\nsplit('a```b')\n```\nDone")
    assert (reading.code_blocks, reading.flaws) == ((Code("split('a```b')"),), ())


def test_only_a_real_block_silences_a_broadcast():
    def pings(text):
        return read("", [{"type": "section", "text": {"type": "mrkdwn", "text": text}}]).broadcasts

    assert (pings("So ```\n@here\n```"), pings("So```\n@here\n```")) == ((), ("here",))
