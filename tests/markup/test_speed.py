"""Time is measured as this process's own CPU time, against the same work at a smaller size."""

import gc
import time

import pytest

from onlooker_drivers.slack.markup import commonmark
from onlooker_drivers.slack.markup.reader import read, read_markdown

HOSTILE = ["*a ", "_a ", "`a``", "[a](", "<http://a|", "http://a(", "<@U", "> ", "|-", "```\n", "a\n", "这*", "&amp;"]
HOSTILE += [" ```a", "a*bc ", " `a", "$a ", "\\(a", "\\n", "<b>a", "a<br>", " 'a\\n", "“\\n", "*a_", "a"]


def seconds(reader, text):
    gc.disable()
    try:
        start = time.process_time()
        assert reader(text).nodes
        return time.process_time() - start
    finally:
        gc.enable()


def assert_linear(reader, make, size):
    small, large = (seconds(reader, make(each)) for each in (size // 16, size))
    # Linear is 16 times as long, quadratic 256 times.
    assert large < 64 * small + 0.25


@pytest.mark.parametrize("unit", HOSTILE, ids=ascii)
@pytest.mark.parametrize(("reader", "size"), [(read, 400_000), (read_markdown, 64_000)], ids=["mrkdwn", "markdown"])
def test_hostile_text_takes_linear_time(reader, size, unit):
    assert_linear(reader, lambda size: unit * (size // len(unit)) + " *`$<\\n", size)


@pytest.mark.parametrize("reader", [read, read_markdown])
def test_400_000_characters_take_linear_time(reader):
    def answer(size):
        return "".join(f"Part {size + at} has *bold and `code` [a](b\n```\nx\n```\n\n" for at in range(size // 50))

    assert_linear(reader, answer, 400_000)


def test_a_growing_reply_is_not_parsed_from_its_start_each_time(monkeypatch):
    parsed, parse = [], commonmark.FLAVOUR.parser.parse
    monkeypatch.setattr(commonmark.FLAVOUR.parser, "parse", lambda text: parsed.append(text) or parse(text))
    text = "".join(f"{at}. Item\n" for at in range(1, 100)) + "".join(f"\nText {at}\n```\nx\n```\n" for at in range(99))
    for end in range(0, len(text), 10):
        read_markdown(text[:end])
    assert len(text) / 3 < sum(map(len, parsed)) < 3 * len(text)
