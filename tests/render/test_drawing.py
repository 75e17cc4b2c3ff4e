"""The timeline, the samples and the thread page, short of a browser."""

import csv
import io
import time
from xml.etree import ElementTree

import pytest

from onlooker_drivers.reply.evidence.samples import MOST_SAMPLES, samples, table
from onlooker_drivers.reply.evidence.timeline_chart import draw_chart
from onlooker_drivers.reply.timeline import SamplingGap
from onlooker_drivers.slack.model.journal import Activity, RefusedCall, ThreadStatus, ViewVersion
from onlooker_drivers.slack.render.thread_page import ScreenshotTime, draw_pane
from support.pictures import ANSWER, ROOT, START, reply_of, streamed, version

OPEN_FENCE = "Try:\n```\nx = 1"


class Chart:
    def __init__(self, reply, blamed=None):
        self.root = ElementTree.fromstring(draw_chart(reply, blamed).encode())
        self.words = "\n".join(self.root.itertext())

    def marks(self, name):
        return sum(each.get("d", "M").count("M") for each in self.root if each.get("class") == name)


def test_the_timeline_has_a_mark_for_each_version_and_names_the_first_broken_one():
    chart = Chart(reply_of(*streamed(), version(1.05, OPEN_FENCE), version(2, "More", message=2)))
    assert (chart.marks("versions"), chart.marks("broken")) == (13, 1)
    for words in ("14 versions of 2 messages", "every version recorded", "At 1.05 s, version 4 shows a code fence"):
        assert words in chart.words


def test_the_timeline_shows_what_happened_around_the_reply():
    around = [
        ThreadStatus(START + 0.1, "C1", ROOT, "is thinking…"),
        RefusedCall(START + 1, "chat.update", "ratelimited"),
        SamplingGap(START + 1, START + 2, "429"),
        Activity(START + 3, "clicked", "<b>\x00\ud83d"),
    ]
    chart = Chart(reply_of(*streamed(), *around, sampled=True))
    for words in ("sampled", "is thinking…", "chat.update: ratelimited", "clicked “<b> \ufffd”", "asked “@Sidekick"):
        assert words in chart.words
    assert chart.marks("gap") == 2, "in the plot and in the legend"


def test_a_version_with_sound_markup_can_be_blamed():
    reply = reply_of(*streamed())
    assert Chart(reply, reply.frames[2]).marks("broken") == 1


def test_silence_is_drawn():
    assert "No reply" in Chart(reply_of()).words
    assert "No replies" in draw_pane(reply_of(), ScreenshotTime(START + 1, "the end"))


def test_an_ordinary_reply_is_sampled_in_full():
    rows = samples(reply_of(version(0.5, OPEN_FENCE), version(1.25, ANSWER)))
    assert [(row["elapsed_ms"], row["text"], row["balanced"]) for row in rows] == [
        (500, OPEN_FENCE, False),
        (1250, ANSWER, True),
    ]


def test_the_table_names_the_fault_and_holds_no_formula():
    _, first, second = csv.reader(io.StringIO(table(reply_of(version(0.5, "=1+1"), version(1, OPEN_FENCE)))))
    assert first == ["0.50 s", "1", "1", "4", "✓ balanced", "“=1+1”"]
    assert second[4:] == ["❌ open fence", "“``` ⏎ x = 1”"]


def test_a_token_is_in_no_picture_or_sample():
    token = "xoxb-" + "1234567890" * 12
    reply = reply_of(
        version(1, f"Use {token}"), version(2, f"{'word ' * 30}`{token} now"), Activity(START + 1, "asked", token)
    )
    drawn = [table(reply), str(samples(reply)), draw_chart(reply), draw_pane(reply, ScreenshotTime(START + 3, ""))]
    assert not [each for each in drawn if "1234567890" in each]


def test_the_page_shows_each_moment_as_it_was():
    modal = {"id": "V1", "user": "UDANA", "kind": "modal", "cause": "views.open", "title": "Feedback"}
    reply = reply_of(
        ThreadStatus(START + 0.1, "C1", ROOT, "is thinking…"),
        version(1, "Draft"),
        ThreadStatus(START + 1, "C1", ROOT, ""),
        version(2, "Final"),
        version(2, "Stray", message=2, thread_ts=None),
        ViewVersion(START + 2, **modal),
        version(3, "Stray", message=2, thread_ts=None, deleted=True),
        ViewVersion(START + 3, **modal, closed=True),
    )

    def seen(seconds):
        pane = draw_pane(reply, ScreenshotTime(START + seconds, ""))
        return [each for each in ("thinking", "Draft", "Final", "outside this thread", "Feedback") if each in pane]

    assert list(map(seen, (0.5, 1.5, 2.5, 3.5))) == [
        ["thinking"],
        ["Draft"],
        ["Final", "outside this thread", "Feedback"],
        ["Final"],
    ]


def test_the_broken_version_is_shown_even_if_replaced_in_the_same_instant():
    reply = reply_of(version(1, OPEN_FENCE), version(1, OPEN_FENCE + "```"))
    pane = draw_pane(reply, ScreenshotTime(START + 1, "", reply.frames[0], blamed=True))
    assert '<mark class="flaw">```</mark>' in pane
    assert "line 2 of text" in pane


def many_versions(count):
    return reply_of(*(version(at / 100, "word " * (at % 97) + "`x" * (at == 77)) for at in range(count)))


def many_messages(count):
    return reply_of(*(version(at / 100, f"Part {at} " + "`x" * (at == 77), message=at) for at in range(count)))


@pytest.mark.parametrize(("make", "count"), [(many_versions, 10_000), (many_messages, 1000)])
def test_a_huge_reply_is_drawn_small_and_in_linear_time(make, count):
    def draw(reply):
        start = time.process_time()
        drawn = draw_chart(reply), table(reply), draw_pane(reply, ScreenshotTime(START + count, "")), samples(reply)
        return time.process_time() - start, drawn

    (small, _), (large, (chart, rows, pane, sampled)) = draw(make(count // 10)), draw(make(count))
    assert large < 30 * small + 0.25
    assert len(chart) < 60_000
    assert len(rows) + len(pane) < 30_000
    assert "❌" in rows
    assert [row["version"] for row in sampled if not row["balanced"]] == [78]
    assert sampled[-1]["version"] == count
    assert len(sampled) <= MOST_SAMPLES + 1 or make is many_messages


def test_long_texts_are_shortened_except_broken_and_last_ones():
    texts = ["x" * 30_000 + str(at) + " `a" * (at == 5) for at in range(30)]
    rows = samples(reply_of(*(version(at, text) for at, text in enumerate(texts))))
    assert [row["text"] for row in rows if not row["shortened"]] == [texts[5], texts[-1]]
