"""replay.html, written by the real command and used in a browser as a reviewer would."""

import gzip
import json
import re
import shutil
import socket
from base64 import b64decode
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from onlooker.report.folder import ResultsFolder
from onlooker.report.replay_page import write_replay_page
from onlooker_drivers.browser.launch import find_light_browser
from onlooker_drivers.reply.timeline import SamplingGap
from support.pictures import START, reply_of, version
from support.projects import REPO, Project
from support.replays import recorded, report_of

HERE = Path(__file__).parent
SECRET = "Zq7xK2mV9pLw4RtY8nBc3HdF"
FENCES = "Code never spills"


@pytest.fixture(scope="module")
def elsewhere():
    """The address that the hostile bot names. Nothing may connect to it."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield f"http://127.0.0.1:{server.getsockname()[1]}"
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    bot = f"""command = ["{{python}}", "-B", '{HERE / "bot.py"}']"""
    project = Project(tmp_path_factory.mktemp("replay"), f'[slack]\n{bot}\nquiet_time = 1\nignore = ["raw-latex"]')
    project.add_features(HERE)
    return project


@pytest.fixture(scope="module")
def run(project, elsewhere):
    return project.run("--retries", "1", env={"PAYMENTS_API_KEY": SECRET, "ELSEWHERE": elsewhere}, html=True)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        switches = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
        expect.set_options(timeout=30_000)
        yield playwright.chromium.launch(executable_path=find_light_browser(), args=switches)


@pytest.fixture
def page(run, browser):
    page = browser.new_page()
    troubles = []
    page.on("request", lambda request: request.url.startswith("http") and troubles.append(request.url))
    page.on("pageerror", lambda error: troubles.append(error))
    page.goto((run.results / "replay.html").as_uri())
    yield page
    page.close()
    assert not troubles


def pick(page, name):
    page.get_by_role("link", name=name).click()
    expect(page.get_by_role("heading", level=1)).to_contain_text(name)


def stage(page):
    return page.locator("#stage body")


def every_stop(page):
    """Steps through with the keyboard. Gives the label, what shows, what is wrong and the model's words at each."""
    page.keyboard.press("End")
    last = page.locator("#label").text_content()
    page.keyboard.press("Home")
    stops = []
    while not stops or stops[-1][0] != last:
        texts = [page.locator(each).inner_text() for each in ("#label", "#stage body", "#faults", "#model")]
        stops.append(tuple(texts))
        page.keyboard.press("ArrowRight")
    return stops


def test_the_console_names_it_and_failures_come_first(run, page):
    assert f"Replay: {run.results / 'replay.html'}\n" in run.output
    expect(page.locator("#list .status")).to_have_text(["failed"] * 4 + ["flaky"] + ["passed"] * 4)
    page.keyboard.press("/")
    page.keyboard.type("DELETED several")
    expect(page.locator("#list a:visible")).to_have_count(1)
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_contain_text("Several messages")


def test_it_opens_at_the_first_broken_moment_with_the_models_words_and_the_refused_call(run, page):
    expect(page.locator("#faults")).to_have_text("It shows a code fence that is never closed.")
    first = next(each for each in run.scenarios[1]["samples"] if not each["balanced"])
    expect(page.locator("#label")).to_contain_text(f"Version {first['version']} of")
    expect(page.locator("#stage mark")).to_be_in_viewport()
    expect(page.locator("#events")).to_contain_text("Slack refused chat.update: internal_error")
    stops = every_stop(page)
    assert "Wrap the call" not in stops[0][3]
    assert "wake somebody" in stops[-1][3]
    versions = [stop for stop in stops if stop[0].startswith("Version")]
    assert [not faults for _, _, faults, _ in versions] == [each["balanced"] for each in run.scenarios[1]["samples"]]


def test_a_fault_of_20_ms_can_be_reached_by_pointer_and_playing_rests_on_it(page):
    pick(page, "open for 20 ms")
    page.keyboard.press("End")
    expect(page.locator("#faults")).to_be_empty()
    mark = page.locator("#marks .broken").bounding_box()
    page.mouse.click(mark["x"] - 3, mark["y"] + 5)
    expect(page.locator("#faults")).to_contain_text("code fence")
    page.keyboard.press("Home")
    page.evaluate("""() => new MutationObserver(() => (window.labels ??= new Set()).add(label.textContent))
        .observe(label, {childList: true})""")
    page.keyboard.press("Space")
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    expect(page.get_by_role("button", name="Play", exact=True)).to_be_visible()
    assert page.evaluate("[...labels]")[-3:] == [f"Version {number} of 3" for number in (1, 2, 3)]


def test_statuses_several_messages_and_a_deletion_show_as_they_did(page):
    pick(page, "Several messages")
    shown = {label: text for label, text, _, _ in every_stop(page)}
    assert "is thinking…" in shown["The status is set"]
    assert "A draft 😀" in shown["Version 3 of 5, in message 2"]
    assert "First 😀 part, and 日本語 more" in shown["Version 3 of 5, in message 2"]
    assert "A draft" not in shown["Version 4 of 5: message 1 is deleted"]
    assert "Second part" not in shown["Slack refused chat.update: message_not_found"]
    assert "Second part" in shown["Version 5 of 5, in message 3"]


def test_it_opens_on_the_reply_that_broke_which_may_be_a_form(page):
    pick(page, "A form")
    expect(page.get_by_role("button", name="Reply 2: Open form")).to_have_attribute("aria-pressed", "true")
    expect(page.get_by_role("dialog").locator("mark")).to_have_text("**Tell us more**")
    page.get_by_role("button", name="Reply 1").click()
    expect(stage(page)).to_contain_text("I need some details.")
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_a_flaky_scenario_opens_on_the_attempt_that_failed(page):
    pick(page, "Right on a retry")
    expect(stage(page)).to_contain_text("Lyon")
    expect(page.locator("#faults")).to_contain_text('Expected the reply "Paris"')
    page.get_by_role("button", name="Attempt 2: passed").click()
    expect(stage(page)).to_contain_text("Paris")
    expect(page.locator("#faults")).to_be_empty()


def test_the_offending_words_are_marked_and_the_failed_step_says_why(page):
    pick(page, "Words that should not show")
    expect(page.locator("#faults")).to_contain_text('never shows "simple"')
    assert page.evaluate("[...CSS.highlights.get('words')].map(String)") == ["simple"]


def test_what_the_project_ignores_is_not_red(page):
    pick(page, "the project ignores")
    expect(stage(page)).to_contain_text(r"\frac")
    expect(page.locator("#marks .broken")).to_have_count(0)


def test_what_a_bot_wrote_stays_text_and_its_links_lead_nowhere(page, elsewhere):
    pick(page, "Hostile </script><img")
    page.keyboard.press("End")
    expect(stage(page)).to_contain_text(f'</script></style><!-- {{script}} <img src="{elsewhere}/a"')
    expect(page.locator("#model")).to_contain_text("</pre></script><script>")
    address = page.url
    for link in ("a link", "another"):
        stage(page).get_by_text(link).first.click()
    assert (page.url, len(page.context.pages), page.evaluate("window.ran")) == (address, 1, None)


def open_recorded(page, folder, replay):
    page.goto(write_replay_page(ResultsFolder(folder), report_of(folder, [replay])).as_uri())


def test_markup_that_a_driver_failed_to_escape_does_nothing_either(page, tmp_path, elsewhere):
    replay = recorded(reply_of(version(1, "Hello")))
    replay["style"] += f"@import url({elsewhere}/a); body {{ background: url({elsewhere}/b) }}"
    replay["moments"][-1]["edits"][0][1].append(
        f"""<img src="{elsewhere}/c" onerror="ran = 1"><meta http-equiv="refresh" content="0;url={elsewhere}/d">
        <link rel="preconnect" href="{elsewhere}"><iframe src="{elsewhere}/e"></iframe><b onclick="ran = 1">Press</b>"""
    )
    # Playwright reports even a request that the policy blocks, so the server is the judge here.
    other = page.context.browser.new_page()
    open_recorded(other, tmp_path, replay)
    stage(other).get_by_text("Press").click()
    assert other.evaluate("window.ran") is None
    expect(stage(other).locator("img, meta, link, iframe")).to_have_count(0)
    assert other.evaluate("url => fetch(url, {mode: 'no-cors'}).then(() => 'sent', () => 'blocked')", elsewhere) == (
        "blocked"
    )


def test_a_gap_in_live_sampling_is_shown_as_one(page, tmp_path):
    entries = [version(0.5, "One"), SamplingGap(START + 1, START + 3, "Slack limited the reads"), version(3, "One two")]
    open_recorded(page, tmp_path, recorded(reply_of(*entries, sampled=True)))
    expect(page.locator("#note")).to_contain_text("Sampled")
    page.get_by_role("button", name="Slack limited the reads").click()
    expect(page.locator("#faults")).to_contain_text("Not sampled for 2.0 s")
    expect(page.locator("#marks .gap")).to_be_visible()


def test_a_secret_that_streamed_in_piece_by_piece_cannot_be_put_together(run, page):
    pick(page, "A secret")
    stops = every_stop(page)
    assert "The key is [redacted] and that is all. Keep [redacted] safe." in stops[-1][1]
    assert "Keep [redacted] safe." in stops[-1][3]
    packed = re.findall(r'"packed": "([^"]+)"', (run.results / "replay.html").read_text())
    stored = [gzip.decompress(b64decode(each)).decode() for each in packed]
    stored += [file.read_text() for file in (run.results / "replays").iterdir()]
    # The first few characters show before anyone can know that they start a secret.
    rest = [SECRET[start : start + 3] for start in range(9, len(SECRET), 3)]
    assert not [piece for piece in rest for text in [*stored, *map("".join, stops)] if piece in text]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_it_fits_a_phone_and_follows_the_colour_scheme(page, scheme):
    page.set_viewport_size({"width": 360, "height": 740})
    page.emulate_media(color_scheme=scheme)
    page.get_by_role("button", name="Scenarios").click()
    pick(page, "A form")
    for selector in ("#stage mark", "#faults", "#scrubber", "#play"):
        expect(page.locator(selector)).to_be_in_viewport(ratio=1)
    assert page.locator("main").evaluate("main => main.scrollWidth") <= 360
    for part in (page.locator("body").first, stage(page)):
        red = int(re.findall(r"\d+", part.evaluate("part => getComputedStyle(part).backgroundColor"))[0])
        assert (red < 128) == (scheme == "dark")


def test_the_report_and_the_replay_link_to_the_same_scenario_in_each_other(page):
    pick(page, "open for 20 ms")
    page.get_by_role("link", name="Open in the report").click()
    expect(page.get_by_text("1 of 3 versions left one open").first).to_be_visible()
    page.goto(page.url.partition("#")[0])
    expect(page.get_by_role("link", name="Replay the replies")).to_be_visible()
    page.get_by_test_id("tree-leaf").filter(has_text="A form").click()
    page.get_by_role("link", name="Replay this scenario").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("A form")


def test_merging_with_results_that_hold_no_replays_keeps_both(project, run, page, tmp_path):
    old = shutil.copytree(REPO / "tests/core/stored/version-1", tmp_path / "old")
    merged = project.onlooker("report", run.results, old, "--results", tmp_path / "all")
    stored = json.loads((old / "report.json").read_text())["scenarios"]
    assert len(merged.scenarios) == len(run.scenarios) + len(stored)
    page.goto((tmp_path / "all" / "replay.html").as_uri())
    pick(page, FENCES)
    expect(page.locator("#stage mark")).to_be_visible()
    pick(page, next(each["name"] for each in stored if each["status"] == "failed"))
    expect(page.get_by_text("No reply was recorded")).to_be_visible()


def test_it_is_written_again_for_stored_results(project, run):
    page = run.results / "replay.html"
    before = page.read_bytes()
    page.write_text("")
    assert f"Replay: {page}\n" in project.onlooker("report", run.results).output
    assert page.read_bytes() == before
