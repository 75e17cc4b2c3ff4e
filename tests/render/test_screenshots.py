"""The thread page in a real browser."""

import io
import json
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest
from PIL import Image
from playwright.sync_api import sync_playwright

from onlooker_drivers.browser.launch import find_light_browser
from onlooker_drivers.core import process_tree
from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.core.scenario_context import RunContext, ScenarioContext
from onlooker_drivers.core.shared_resources import WorkerResources
from onlooker_drivers.slack.model.journal import Reaction, SharedFile, ThreadStatus, ThreadTitle, ViewVersion
from onlooker_drivers.slack.render.message_html import STYLE
from onlooker_drivers.slack.render.reply_evidence import attach_reply, start_screenshot_browser
from onlooker_drivers.slack.render.screenshots import screenshot_browser
from onlooker_drivers.slack.render.thread_page import HEIGHT, ScreenshotTime, draw_pane
from support.pictures import ANSWER, ROOT, START, CollectedEvidence, reply_of, streamed, version

BLOCKS = tuple(json.loads((Path(__file__).parent / "every_block.json").read_text()))
END = ScreenshotTime(START + 9, "the end")
PANE = draw_pane(reply_of(version(1, "Hello")), END)


@pytest.fixture(scope="module")
def resources():
    with WorkerResources() as resources:
        yield resources


@pytest.fixture
def scenario(resources, tmp_path):
    return ScenarioContext(
        RunContext(tmp_path, tmp_path), "key", tmp_path, CollectedEvidence(), resources, resources, ExitStack()
    )


def pixels_of_the_mark(png):
    colours = Image.open(io.BytesIO(png)).convert("RGB").getcolors()
    return sum(count for count, (red, green, blue) in colours if red > 245 and 215 < green < 235 and blue < 240)


def test_a_passing_reply_attaches_little(scenario):
    attach_reply(scenario, reply_of(*streamed()), offsets=[0.5])
    files = scenario.evidence.files
    pictures = ["Thread in mid-stream", "Thread at 0.5 s", "Thread at the end"]
    assert list(files) == [*pictures, "The whole reply", "Timeline", "Samples"]
    heights = [Image.open(io.BytesIO(files[name])).height for name in pictures]
    assert heights[1] < heights[0] < heights[2] == HEIGHT
    assert sum(map(len, files.values())) < 100_000
    assert len(scenario.evidence.samples) == 12


@pytest.mark.parametrize(
    "text", [f"`open\n{ANSWER * 3}", f"{ANSWER}`open\n{ANSWER}", f"{ANSWER * 3}`open"], ids=range(3)
)
def test_a_failure_opens_on_the_marked_line_wherever_it_is(scenario, text):
    attach_reply(scenario, reply_of(version(1, text), version(1.02, ANSWER)), failed=True, title="Reply 2")
    assert scenario.evidence.headlines == ["Reply 2: The version that broke", "Reply 2: Timeline"]
    assert pixels_of_the_mark(scenario.evidence.files["Reply 2: The version that broke"]) > 400
    assert pixels_of_the_mark(scenario.evidence.files["Reply 2: Thread at the end"]) < 200


LINES = [f"Point {number} is of no interest." for number in range(120)]


def among_lines(text, at=60):
    return "\n".join([*LINES[:at], text, *LINES[at:]])


def rows_of_offending_words(png):
    """The rows of pixels, above the footer and right of the message's edge, that have the words' dark red."""
    picture = Image.open(io.BytesIO(png)).convert("RGB")
    rows = (picture.crop((60, y, picture.width - 30, y + 1)).getcolors() for y in range(45, picture.height - 45))
    return sum(any(red > 170 and green < 45 for _, (red, green, _) in row) for row in rows)


@pytest.mark.parametrize(
    ("text", "words", "places"),
    [
        (among_lines("It is Falcon.", 119), "Falcon", 1),
        (among_lines("It is *Project* _Falcon_, Straße &lt;1&gt;."), "project falcon strasse 1", 1),
        (among_lines("Done 🎉"), "🎉", 1),
        (f"```\n{among_lines('key = Falcon')}\n```", "Falcon", 1),
        ("`open\n" + among_lines("It is Falcon."), "Falcon", 1),
        ("Falcon\n" + among_lines("Falcon"), "Falcon", 2),
    ],
    ids=["last line", "across styles", "no letters", "in code", "far from a flaw", "twice"],
)
def test_the_offending_words_are_in_the_picture_wherever_they_are(scenario, text, words, places):
    reply = reply_of(version(1, text), version(2, ANSWER, message=2))
    attach_reply(scenario, reply, broken=reply.frames[0], offending=words, failed=True)
    assert 12 * places <= rows_of_offending_words(scenario.evidence.files["The version that broke"]) <= 22 * places


def test_words_that_went_are_shown_in_the_version_that_had_them(scenario):
    reply = reply_of(version(1, among_lines("It is Falcon.")), version(2, "Sorry."))
    attach_reply(scenario, reply, broken=reply.frames[1], offending="it is falcon", failed=True)
    assert scenario.evidence.headlines == ["The version that broke", "Before it broke", "Timeline"]
    assert rows_of_offending_words(scenario.evidence.files["Before it broke"]) > 12


@pytest.mark.parametrize("text", ["\n".join(LINES), f"{' '.join(LINES * 3)} `open"], ids=["no mark", "one long line"])
def test_a_picture_grows_to_hold_all_that_is_blamed(scenario, text):
    reply = reply_of(version(1, text))
    attach_reply(scenario, reply, broken=reply.frames[0], failed=True)
    picture = Image.open(io.BytesIO(scenario.evidence.files["The version that broke"])).convert("L")
    assert picture.height > 21 * len(LINES)
    assert picture.crop((60, picture.height - 150, 300, picture.height - 60)).getextrema()[0] < 80, "it has text"
    assert Image.open(io.BytesIO(scenario.evidence.files["Thread at the end"])).height == HEIGHT


def test_silence_opens_on_the_thread(scenario):
    attach_reply(scenario, reply_of(), failed=True)
    assert scenario.evidence.headlines == ["Thread at the end", "Timeline"]


def test_scenarios_that_end_together_each_get_their_own_picture(scenario):
    panes = [draw_pane(reply_of(version(1, "line\n" * lines)), END) for lines in range(1, 13)]
    shared = start_screenshot_browser(scenario)
    with ThreadPoolExecutor(len(panes)) as threads:
        heights = [
            Image.open(io.BytesIO(png)).height for [png] in threads.map(lambda pane: shared.screenshots([pane]), panes)
        ]
    assert heights == sorted(set(heights))


def test_what_a_bot_writes_stays_text_even_with_no_policy_to_help():
    trap = "\"'></textarea></pre><img src=x onerror=alert(1)><script>alert(1)</script>"
    plain = {"type": "plain_text", "text": trap}
    link = {"type": "link", "url": "javascript:alert(1)", "text": trap}
    named = {"action_id": trap, "value": trap, "text": plain, "placeholder": plain}
    elements = [{"type": kind, **named, "options": [named]} for kind in ("button", "static_select", "checkboxes")]
    blocks = (
        *BLOCKS,
        {"type": "markdown", "text": f"{trap} ![a](https://example.com/a.png)\n```{trap}\n{trap}\n```"},
        {"type": "rich_text", "elements": [{"type": "rich_text_section", "elements": [link]}]},
        {"type": "actions", "block_id": trap, "elements": elements},
        {"type": "input", "label": plain, "element": {"type": "plain_text_input", "multiline": True, **named}},
    )
    extras = {"files": (SharedFile("F", trap, trap, 1, trap),), "reactions": (Reaction(trap, ("U",)),)}
    reply = reply_of(
        version(1, blocks=blocks, attachments=({"color": "red;background:url(x)", "text": trap},), **extras),
        version(1, f"{trap} <javascript://%0Aalert(1)|x>", message=2),
        ThreadStatus(START + 1, "C1", ROOT, trap),
        ThreadTitle(START + 1, "C1", ROOT, trap),
        ViewVersion(START + 1, trap, "UDANA", "modal", "views.open", trap, blocks, trap, ((trap, trap),)),
    )
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=find_light_browser()) as browser:
        page = browser.new_page(offline=True)
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.set_content(f"<style>{STYLE}</style>{draw_pane(reply, END)}")
        assert page.locator("img, script, [onerror], [style], a[href]:not([href^='https://'])").count() == 0
        assert not requests
        message = page.locator('[data-qa="message_container"][data-msg-ts="1800000001.000001"]')
        assert message.locator("pre.c-mrkdwn__pre").text_content() == trap
        assert message.locator('button[data-block-id="decide"][data-action-id="approve"]').inner_text() == "Approve"


def test_no_browser_is_a_setup_error(tmp_path):
    scenario = ScenarioContext(
        RunContext(tmp_path, tmp_path, browser=str(tmp_path / "none")),
        "key",
        tmp_path,
        None,
        WorkerResources(),
        None,
        None,
    )
    with pytest.raises(SetupError, match="was not found"):
        start_screenshot_browser(scenario)


def test_a_browser_that_will_not_start_is_a_setup_error():
    with (
        screenshot_browser(sys.executable) as broken,
        pytest.raises(SetupError, match=r"(?s)even after a restart.*onlooker setup"),
    ):
        broken.screenshots([PANE])


@pytest.mark.parametrize(
    ("victim", "harm", "timeout"), [("chrom", "kill", 45), ("node", "kill", 45), ("chrom", "suspend", 10)]
)
def test_a_browser_that_dies_or_hangs_is_replaced(victim, harm, timeout):
    before = set(psutil.Process().children(recursive=True))

    def started():
        return [each for each in psutil.Process().children(recursive=True) if each not in before]

    with screenshot_browser(find_light_browser(), timeout) as shared:
        [first] = shared.screenshots([PANE])
        family = started()
        victims = [each for each in family if victim in each.name().lower()]
        for process in reversed(victims):
            getattr(process, harm)()
        assert victims
        assert shared.screenshots([PANE]) == [first]
        family += started()
    assert not list(filter(process_tree.is_alive, family))
