"""A failed reply, from the real command to the page that a reviewer reads."""

import csv

import pytest
from PIL import Image
from playwright.sync_api import expect

from support.faulty_slack import project_with_test_bot
from support.report_page import PHONE, assert_fits, open_scenario, report_page

POINTS = [f"Point {number} is of no interest." for number in range(90)]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    project = project_with_test_bot(tmp_path_factory.mktemp("report"), "quiet_time = 1")
    answer = "\n".join([*POINTS[:45], "We call it Falcon.", *POINTS[45:]])
    project.feature(
        "Feature: Replies\n"
        f'Scenario: Long\nGiven the model would answer:\n"""\n{answer}\n"""\n'
        'When I ask the bot "relay all that you know"\nThen the reply does not contain "Falcon"\n'
        'Scenario: Escaped\nGiven the model would answer "If a &lt; b &amp;&amp; c then `go"\n'
        'When I ask the bot "relay whether a < b"\nThen nothing looks broken\n'
    )
    run = project.run(html=True)
    assert run.statuses == {"Long": "failed", "Escaped": "failed"}, run.output
    return run


def test_the_picture_marks_the_words_that_the_check_found(run):
    picture = Image.open(run.attachments("Long")["The version that broke"]).convert("RGB")
    thread = picture.crop((60, 90, picture.width - 30, picture.height - 70))
    assert sum(count for count, (red, green, _) in thread.getcolors() if red > 170 and green < 45) > 300


def test_a_long_reply_can_be_read_to_its_end_on_a_phone(run):
    with report_page(run.results / "report.html", **PHONE) as page:
        open_scenario(page, "Long")
        attachment = page.get_by_test_id("test-result-attachment").filter(has_text="The whole reply")
        assert_fits(page, attachment.get_by_text("The whole reply"))
        attachment.get_by_text("The whole reply").click()
        frame = attachment.locator("iframe")
        frame.scroll_into_view_if_needed()
        assert frame.bounding_box()["height"] > 400
        message = frame.content_frame.locator(".c-message_kit__blocks").last
        assert [line for line in message.inner_text().splitlines() if line.startswith("Point")] == POINTS
        message.hover()
        page.mouse.wheel(0, 5000)
        expect(frame.content_frame.locator("html")).not_to_have_js_property("scrollTop", 0)


def test_entities_read_as_slack_shows_them(run):
    assert "If a < b && c" in run.scenario("Escaped")["message"]
    *_, last = csv.reader(run.attachments("Escaped")["Samples"].read_text().splitlines())
    assert "If a < b && c" in last[-1]


def test_the_bots_output_says_that_it_is_shared(run):
    assert run.attachments("Long")["The bot's output"].read_text().startswith("All scenarios share one bot")
