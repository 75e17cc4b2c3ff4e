"""Reading a message's DOM, also in shapes that Slack's client has and the local one lacks."""

import json
from importlib.resources import files

import pytest
from playwright.sync_api import sync_playwright

from onlooker_drivers.browser.launch import LEAN_SWITCHES, find_light_browser
from onlooker_drivers.reply.reading import FlawKind, Link, Mention
from onlooker_drivers.slack.live_settings import Selectors
from onlooker_drivers.slack.markup.reader import read

WATCH = files("onlooker_drivers.slack.live").joinpath("watch.js").read_text()


@pytest.fixture(scope="module")
def rows_of():
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=find_light_browser(), args=LEAN_SWITCHES).new_page()
        page.evaluate("() => { window.onlookerSaw = (report) => (window.last = report) }")
        page.evaluate(f"({WATCH})({Selectors().model_dump_json()})")

        def rows(body, ts="1700000000.000100"):
            html = f'<div data-qa="message_container" data-msg-ts="{ts}"><div data-qa="message-text">{body}</div></div>'
            page.evaluate("html => { document.body.innerHTML = html }", html)
            return [row for row in json.loads(page.evaluate("window.last"))["rows"] if "blocks" in row]

        yield rows


def test_what_is_drawn_as_formatting_is_read_as_formatting(rows_of):
    [row] = rows_of(
        '<div class="p-rich_text_section">Hi <a data-member-id="U1" href="/team/U1">@Ada</a>, <b>bold <i>both</i></b>'
        '<span class="c-mrkdwn__br"></span><img data-stringify-emoji=":tada:" role="img"> '
        '<a class="c-link" href="https://example.com/">a link</a> <code>a ** b</code>'
        '<span class="c-message__edited_label">(edited)</span></div>'
        "<ul><li>one<ul><li>inner</li></ul></li></ul><pre><div>if x:<br>    ```</div></pre><button>Show more</button>"
    )
    reading = read("", row["blocks"])
    assert reading.body == "Hi @U1, bold both\n🎉 a link a ** b\n• one\n• inner\nif x:\n    ```"
    assert (reading.bold, reading.italic, reading.inline_code) == (("bold both",), ("both",), ("a ** b",))
    assert reading.links == (Link("https://example.com/", "a link"),)
    assert reading.mentions == (Mention("user", "U1"),)
    assert reading.flaws == ()


@pytest.mark.parametrize(
    ("body", "flaw"),
    [
        ("Code:<br>```<br>retry(job)", FlawKind.OPEN_FENCE),
        ("It is **Oslo** now", FlawKind.RAW_BOLD),
        ("Call `retry now", FlawKind.OPEN_CODE),
        ("a &amp;lt; b", FlawKind.DOUBLE_ESCAPE),
    ],
)
def test_markers_on_screen_are_flaws(rows_of, body, flaw):
    [row] = rows_of(body)
    assert [each.kind for each in read("", row["blocks"]).flaws] == [flaw]


def test_a_message_that_is_still_being_sent_is_passed_over(rows_of):
    assert rows_of("Hello")
    assert rows_of("Hello", ts="1700000000.xxxxx1") == []
