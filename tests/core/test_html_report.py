"""report.html, opened in a browser as a reviewer would."""

import pytest
from playwright.sync_api import expect, sync_playwright

from onlooker.report.html import PASSING_BUDGET
from onlooker_drivers.browser.launch import find_light_browser
from support.plain import PlainProject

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
    """


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    project = PlainProject(tmp_path_factory.mktemp("report"))
    project.feature(FEATURE)
    project.run(html=True)
    return project.run(html=True).results / "report.html"


@pytest.fixture
def page(report):
    with sync_playwright() as playwright:
        switches = ["--host-resolver-rules=MAP * ~NOTFOUND"]
        page = playwright.chromium.launch(executable_path=find_light_browser(), args=switches).new_page()
        asked = []
        page.on("request", lambda request: asked.append(request.url))
        page.on("console", lambda message: "Content Security Policy" in message.text and asked.append("http, blocked"))
        page.goto(report.as_uri())
        expect.set_options(timeout=60_000)
        yield page
        assert not [url for url in asked if url.startswith("http")]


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


def test_passing_scenarios_share_a_budget_and_lose_no_file(plain):
    size = PASSING_BUDGET * 2 // 5
    plain.scenarios(*[f"Then it attaches {size} bytes"] * 5)
    run = plain.run(html=True)
    assert 2 * size < (run.results / "report.html").stat().st_size < 4 * size
    assert [run.attachments(name)["Much"].stat().st_size for name in run.statuses] == [size] * 5
