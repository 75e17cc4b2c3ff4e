"""report.html, opened in a browser as a reviewer would."""

import shutil
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Event, Thread

import pytest
from playwright.sync_api import expect

from onlooker.report.html import PASSING_BUDGET
from support.plain import PlainProject
from support.report_page import PHONE, assert_fits, open_scenario, report_page

FEATURE = """
    Feature: Checkout
      Rule: Totals
        Scenario: same
          Then it fails
        Scenario: same
          Then it passes
        Scenario: set-up
          <img src="http://127.0.0.1:9/x">
          Then it errs
        Scenario: at night
          Then it is unavailable
        Scenario Outline: Shipping
          Then it is unavailable
          Examples: Far
            | city | days |
            | Oslo | <3   |
    """
STORED = Path(__file__).parent / "stored_history"


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    project = PlainProject(tmp_path_factory.mktemp("report"))
    project.feature(FEATURE)
    project.run(html=True)
    return project.run(html=True).results / "report.html"


@pytest.fixture
def page(report):
    with report_page(report) as page:
        yield page


def test_it_counts_as_the_run_did_and_tells_product_faults_from_set_up_faults(page):
    for status in ("Failed", "Broken", "Passed"):
        expect(page.get_by_test_id(f"metadata-item-{status.lower()}").get_by_test_id("metadata-value")).to_have_text(
            "1"
        )
    for text in ("Checkout", "Totals", "playwright", "Runs on", "C:\\new = é"):
        expect(page.get_by_text(text, exact=True)).to_be_visible()
    page.get_by_text("Categories").first.click()
    expect(page.get_by_text("Product faults")).to_be_visible()
    expect(page.get_by_text("Set-up faults")).to_be_visible()


def test_a_failure_opens_on_its_reason_and_picture_and_has_a_history(page):
    page.get_by_test_id("tree-leaf").filter(has=page.get_by_test_id("tree-leaf-status-failed")).click()
    expect(page.get_by_text("the product is wrong").first).to_be_in_viewport()
    expect(page.frame_locator("iframe").first.get_by_alt_text("The broken thing")).to_be_in_viewport()
    expect(page.get_by_test_id("test-result-tab-history")).to_contain_text("1")


def test_a_description_stays_text(page):
    page.get_by_text("set-up", exact=True).click()
    expect(page.frame_locator("iframe").first.get_by_text("<img src=")).to_be_visible()


def test_it_opens_on_its_totals_and_names_a_row_by_its_values(page):
    expect(page.get_by_text("Shipping, Far (city: Oslo, days: <3)")).to_be_visible()
    expect(page.get_by_test_id("metadata-item-failed")).to_be_in_viewport()
    expect(page.get_by_test_id("nav-tab-qualityGate")).to_be_hidden()


def test_each_message_is_headed_by_what_it_means(page):
    for name, heading in [("same", "failed"), ("set-up", "could not be judged"), ("at night", "was skipped")]:
        open_scenario(page, name)
        header = page.get_by_test_id("test-result-error-header")
        assert drawn_text(header.locator("p"), "::before") == f"Why it {heading}"
        assert not header.inner_text().strip()


def drawn_text(locator, part):
    return locator.evaluate("(element, part) => getComputedStyle(element, part).content", part).strip('"')


def test_a_traceback_shows_only_to_whoever_asks(page):
    open_scenario(page, "set-up")
    page.get_by_test_id("test-result-error-message").click()
    expect(page.get_by_text("most recent call last")).to_have_count(0)
    page.get_by_text("Traceback, for developers").click()
    expect(page.get_by_text('raise KeyError("oops")')).to_be_visible()


def test_every_graph_has_something_in_it(page, report):
    page.goto(f"{report.as_uri()}#charts")
    for title in ("This run", "How long the scenarios took", "Recent runs"):
        expect(page.get_by_text(title, exact=True)).to_be_visible()
    expect(page.locator("svg[role=img]")).to_have_count(3)


def test_it_fits_a_phone(report):
    with report_page(report, **PHONE) as page:
        assert_fits(page, page.get_by_test_id("tree-leaf-title"))
        expect(page.get_by_test_id("tab-failed")).to_be_in_viewport()
        open_scenario(page, "same")
        assert_fits(page, page.get_by_test_id("test-result-step-title").or_(page.get_by_text("The broken thing")))
        expect(page.get_by_test_id("test-result-tab-attachments")).to_be_in_viewport(ratio=1)


def test_it_opens_when_its_app_starts_before_its_data_is_read(report):
    """A busy browser pauses between the two scripts by chance. This server makes it pause."""
    app, *data = report.read_bytes().rpartition(b"<script async>")
    app_started = Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(app)
            app_started.wait(60)
            self.wfile.write(b"".join(data))

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server, report_page(None) as page:
        Thread(target=server.serve_forever).start()
        try:
            page.goto(f"http://127.0.0.1:{server.server_port}", wait_until="commit")
            page.wait_for_function("document.querySelector('#app > *')")
            page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
            app_started.set()
            expect(page.get_by_test_id("tree-leaf")).to_have_count(5)
        finally:
            app_started.set()
            server.shutdown()


def history_of(page, name):
    """The scenario's earlier statuses, newest first."""
    open_scenario(page, name)
    page.get_by_test_id("test-result-tab-history").click()
    items = page.get_by_test_id("test-result-history-item")
    expect(items.or_(page.get_by_text("No history")).first).to_be_visible()
    icons = items.locator("[data-testid^=tree-leaf-status-]").all()
    return [icon.get_attribute("data-testid").rpartition("-")[2] for icon in icons]


def test_history_has_each_earlier_run_once_with_its_retries(plain):
    plain.scenarios("Then it fails 1 time", "Then it passes")
    plain.run("--retries", "1")
    with (plain.root / ".onlooker/history.jsonl").open("ab") as history:
        history.write(b'[]\n{"uuid": "x", "testResults": {"a": 1}}\n{"uuid": "cut off in \xc3')
    shards = [plain.run("--shard", f"{number}/2").results for number in (1, 2)]
    merged = plain.onlooker("report", *shards).results
    plain.scenarios("Then it fails", "Then it passes")
    last = plain.run()
    for folder in (merged, last.results, last.results):
        plain.onlooker("report", folder)

    with report_page(merged / "report.html") as page:
        assert history_of(page, "s2") == ["passed"], "neither its own shards, nor a later run"
    with report_page(last.results / "report.html") as page:
        assert history_of(page, "s1") == ["passed", "passed"]
        items = page.get_by_test_id("test-result-history-item")
        notes = [drawn_text(date, "::after") for date in items.locator("[data-testid^=tree-leaf-status-] + *").all()]
        assert notes == ["none", " · passed only on a retry"]
        items.get_by_label("toggle history error").click()
        expect(items.get_by_text("not yet")).to_be_visible()
        page.get_by_test_id("test-result-tab-overview").click()
        expect(page.frame_locator("iframe").get_by_text("only on a retry in 1 of its last 2 runs")).to_be_visible()


@pytest.mark.parametrize("stored", sorted(STORED.iterdir()), ids=lambda path: path.name)
def test_the_history_of_every_released_format_opens_whole(plain, stored):
    shutil.copytree(stored, plain.root / ".onlooker")
    plain.feature("""
        Feature: Check
          Scenario: s1
            Then it passes
          Scenario Outline: s2
            When I do "<thing>"
            Then it passes
            Examples:
              | thing | Why |
              | this  | é   |
        """)
    assert plain.run("--failed").statuses == {"s1": "passed"}
    with report_page(plain.run(html=True).results / "report.html") as page:
        assert history_of(page, "s2") == ["passed", "broken"]
        assert history_of(page, "s1") == ["passed", "failed", "passed"]
        page.get_by_label("toggle history error").click()
        expect(page.get_by_text("the product is wrong")).to_be_visible()


def test_passing_scenarios_share_a_budget_and_lose_no_file(plain):
    size = PASSING_BUDGET * 2 // 5
    plain.scenarios(*[f"Then it attaches {size} bytes"] * 5)
    run = plain.run(html=True)
    assert 2 * size < (run.results / "report.html").stat().st_size < 4 * size
    assert [run.attachments(name)["Much"].stat().st_size for name in run.statuses] == [size] * 5
