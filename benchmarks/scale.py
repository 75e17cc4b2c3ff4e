"""A hundred mixed scenarios against a thousand: time, memory, and how soon the report opens."""

import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from memory import peak_megabytes
from onlooker_drivers.browser.launch import find_light_browser
from samples_project import ONLOOKER, samples_project, write_features
from streaming import STREAMING

SHORT = """Given the model would answer "It is {n}."
When I ask the bot "Which number comes at place {n}?"
Then nothing looks broken"""
DESKTOP = 'Given the desktop app is open\nWhen I click "Settings" in the sidebar\nThen the "Settings" dialog is open'
EXTENSION = """Given the page "article.html" is open
When I click the extension's toolbar button
And I click "Check this page" in the popup
Then "Only a fool would want to wait any longer." is highlighted"""
# About the catalog's own mix.
MIX = [STREAMING] * 3 + [SHORT] * 4 + [DESKTOP] + [EXTENSION] * 2


def main() -> None:
    print("\nMixed scenarios (one run each)")
    for size in (100, 1000):
        with samples_project(catalog=False) as root:
            write_features(root / "features", [MIX[n % len(MIX)].format(n=n) for n in range(size)], per_file=10)
            start = time.perf_counter()
            own, everything = peak_megabytes([ONLOOKER, "run", "--results", "out"], root, interval=5)
            seconds = time.perf_counter() - start
            report = root / "out" / "report.html"
            print(
                f"  {size:>5}: {seconds:.0f} s; peak memory {own:.0f} MB our own, {everything:.0f} MB in all; "
                f"report.html {report.stat().st_size / 1e6:.0f} MB, open in {seconds_to_open(report):.1f} s",
                flush=True,
            )


def seconds_to_open(report: Path) -> float:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=find_light_browser()).new_page()
        start = time.perf_counter()
        page.goto(report.as_uri())
        page.get_by_text("Slack bot").first.wait_for()
        return time.perf_counter() - start
