"""Fails when the private names of Playwright that Onlooker uses change, or spread to another file."""

import re
from functools import partial

import pytest
from playwright.sync_api import TimeoutError, sync_playwright

from onlooker_drivers.browser import playwright_internals
from onlooker_drivers.browser.launch import find_light_browser
from onlooker_drivers.core.waiting import eventually
from support.projects import REPO


def test_evaluate_has_a_time_limit_and_pause_delivers_events():
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=find_light_browser()).new_page()
        assert playwright_internals.evaluate(page.main_frame, "1 + 1", timeout=30) == 2
        with pytest.raises(TimeoutError):
            playwright_internals.evaluate(page.main_frame, "new Promise(() => {})", timeout=0.05)

        logged = []
        page.on("console", lambda message: logged.append(message.text))
        page.evaluate("void setTimeout(() => console.log('later'), 100)")
        assert eventually(lambda: logged, timeout=30, pause=partial(playwright_internals.pause, page.context))


def test_no_other_file_uses_them():
    private = re.compile(r"playwright\._|\._impl_obj\b|\._sync\(|\._dispatcher_fiber\b")
    sources = [path for folder in ("onlooker", "drivers", "steps") for path in (REPO / folder).rglob("*.py")]
    users = [path.name for path in sources if private.search(path.read_text(encoding="utf-8"))]
    assert users == ["playwright_internals.py"]
