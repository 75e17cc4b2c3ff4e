"""What is stored of a reply: every version exactly, in space that grows with the text and not with its square."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from onlooker.report.replay_file import difference
from onlooker_drivers.slack.render.message_html import draw_message
from support.pictures import ANSWER, NAMES, reply_of, version
from support.replays import applied, recorded, versions_of

STRETCHES = st.lists(st.sampled_from(["a", "b" * 60, "<br>", *ANSWER.split("\n")[:12]]), max_size=30).map("".join)


@given(STRETCHES, STRETCHES)
def test_an_edit_makes_the_new_version_of_the_old(old, new):
    assert applied(difference(old, new), old) == new


def test_each_version_is_what_a_screenshot_would_show_with_the_same_marks():
    text = f"A **raw** line\n{ANSWER}"
    reply = reply_of(*(version(end / 100, text[:end]) for end in range(5, len(text), 7)))
    drawn = [draw_message(frame.version, NAMES, {"UBOT"}, flaws=frame.flaws) for frame in reply.frames]
    assert list(versions_of(recorded(reply)))[-len(drawn) :] == drawn


@pytest.mark.parametrize("layout", ["{text}", "Step {count} of many\n{text}\n_{count} words so far_", "```\n{text}```"])
def test_twice_the_reply_takes_twice_the_space(layout):
    def size(lines):
        words = [f"Line {count} tells of voyage {count * 7919}.\n" for count in range(lines)]
        texts = (layout.format(text="".join(words[:count]), count=count) for count in range(1, lines))
        return len(json.dumps(recorded(reply_of(*(version(at, text) for at, text in enumerate(texts))))["moments"]))

    assert size(400) < 2.2 * size(200)
