"""The usual way to test a desktop app: one scenario at a time, each in a fresh app under xvfb-run."""

import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from playwright.sync_api import Page, Playwright, expect, sync_playwright

from onlooker_drivers.browser import playwright_internals
from onlooker_drivers.core.waiting import eventually


def scenario(page: Page, number: int) -> None:
    page.get_by_label("Title", exact=True).fill(f"Note {number}")
    page.get_by_role("button", name="Add note").click()
    expect(page.get_by_role("list", name="Notes")).to_contain_text(f"Note {number}")
    page.get_by_role("complementary").get_by_role("button", name="Settings").click()
    expect(page.get_by_role("dialog", name="Settings")).to_be_visible()
    page.screenshot(path=f"peer-{number}.png")


def in_a_fresh_app(playwright: Playwright, command: list[str], number: int, home: Path) -> None:
    switches = ["--no-sandbox", "--remote-debugging-port=0", f"--user-data-dir={home / 'data'}"]
    wrapper = psutil.Popen(
        ["xvfb-run", "-a", *command, *switches],
        env={**os.environ, "HOME": str(home)},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    try:
        port_file = home / "data" / "DevToolsActivePort"
        port, path = eventually(lambda: port_file.read_text() if port_file.exists() else "", timeout=60).split()
        with playwright.chromium.connect_over_cdp(f"ws://127.0.0.1:{port}{path}", no_defaults=True) as browser:
            context = browser.contexts[0]
            while not (main := [page for page in context.pages if page.url.endswith("/index.html")]):
                playwright_internals.pause(context, 0.01)
            scenario(main[0], number)
    finally:
        # The app alone is killed, so that xvfb-run can remove its display.
        for process in wrapper.children(recursive=True):
            with suppress(psutil.Error):
                if process.name() != "Xvfb":
                    process.kill()
        wrapper.wait()


def main(command: list[str], count: int) -> None:
    with sync_playwright() as playwright:
        for number in range(count):
            with TemporaryDirectory(ignore_cleanup_errors=True) as home:
                in_a_fresh_app(playwright, command, number, Path(home))


if __name__ == "__main__":
    main(sys.argv[2:], int(sys.argv[1]))
