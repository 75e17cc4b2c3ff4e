import pytest
from playwright.sync_api import sync_playwright

from onlooker_drivers.browser.launch import find_light_browser
from support.screens import SAY, screen_of


@pytest.fixture(scope="module")
def context():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_light_browser()).new_context()


@pytest.fixture(scope="module")
def page(context):
    return context.new_page()


@pytest.fixture
def show(page):
    def show(html, timeout=30, on=page, names=None):
        on.set_content(f"<!doctype html>{SAY}{html}")
        return screen_of(on, timeout, names)

    return show
