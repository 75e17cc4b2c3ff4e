"""Opens report.html in a browser."""

from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from onlooker_drivers.browser.launch import find_light_browser

PHONE = {"viewport": {"width": 375, "height": 740}, "is_mobile": True, "has_touch": True}


@contextmanager
def report_page(report, **options):
    """A page that shows the file, if one is given. It must ask the network for nothing."""
    with sync_playwright() as playwright:
        switches = ["--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1"]
        page = playwright.chromium.launch(executable_path=find_light_browser(), args=switches).new_page(**options)
        asked = []
        page.on("console", lambda message: "Content Security Policy" in message.text and asked.append("http, blocked"))
        expect.set_options(timeout=60_000)
        if report:
            page.on("request", lambda request: asked.append(request.url))
            page.goto(report.as_uri())
        yield page
        assert not [url for url in asked if url.startswith("http")]


def open_scenario(page, name):
    page.evaluate("location.hash = ''")
    expect(page.get_by_test_id("tree-section").first).to_be_visible()
    leaf = page.get_by_test_id("tree-leaf").filter(has_text=name).first
    # Groups in which all passed start folded.
    for _ in ("target", "feature"):
        if not leaf.count():
            page.get_by_test_id("tree-arrow").last.click()
    leaf.click()
    expect(page.get_by_test_id("test-result-info-title")).to_contain_text(name)


def assert_fits(page, texts):
    """The page is as wide as the phone, and no text is off its side or squeezed into a column."""
    width = PHONE["viewport"]["width"]
    expect(texts.first).to_be_visible()
    assert page.evaluate("[innerWidth, document.documentElement.scrollWidth]") == [width, width]
    for text in texts.all():
        box = text.bounding_box()
        assert box["x"] + box["width"] <= width, text.inner_text()
        assert box["height"] < 30 or box["width"] > width / 2, text.inner_text()
