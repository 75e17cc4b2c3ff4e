"""How soon replay.html opens with a thousand long streamed replies, and what recording a reply costs."""

import json
import statistics
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from onlooker.report.folder import ResultsFolder
from onlooker.report.replay_page import write_replay_page
from onlooker_drivers.browser.launch import find_light_browser
from onlooker_drivers.core.redaction import keep_secret
from onlooker_drivers.scripted_model.record import ModelCall, ModelRecord
from onlooker_drivers.slack.model.timeline import SlackReply
from support.pictures import ANSWER, START, reply_of, version
from support.replays import recorded, report_of

SCENARIOS, CHARACTERS, CHARACTERS_A_VERSION = 1000, 12_000, 40


def streamed_reply(characters: int) -> SlackReply:
    """Prose and code, from a bot that leaves its fences open meanwhile."""
    text = "".join(ANSWER.replace("job", f"job{part}") for part in range(characters // len(ANSWER) + 1))[:characters]
    ends = range(CHARACTERS_A_VERSION, characters + 1, CHARACTERS_A_VERSION)
    progress = tuple((START + end / 1000, end) for end in ends)
    call = ModelCall("openai", (), (), True, START, progress[-1][0], "answered", sent=text, progress=progress)
    return reply_of(*(version(end / 1000, text[:end]) for end in ends), model=ModelRecord((call,)))


def main() -> None:
    # A run always has secrets to look for.
    keep_secret("sk_test_Zq7xK2mV9pLw4RtY8nBc3HdF")
    print(f"\nRecording a reply that grows by {CHARACTERS_A_VERSION} characters a version (CPU time)")
    for characters in (3000, CHARACTERS, 2 * CHARACTERS, 40_000):
        start = time.process_time()
        reply = streamed_reply(characters)
        read = time.process_time()
        replay = recorded(reply)
        print(
            f"  {characters:>6,} characters: {1000 * (time.process_time() - read):.0f} ms and "
            f"{len(json.dumps(replay)) / 1000:.0f} kB; reading its markup takes {1000 * (read - start):.0f} ms"
        )
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        report = report_of(folder, [recorded(streamed_reply(CHARACTERS))] * SCENARIOS)
        start = time.process_time()
        page = write_replay_page(ResultsFolder(folder), report)
        assert page
        print(f"replay.html with {SCENARIOS:,} replies of {CHARACTERS:,} characters")
        print(f"  {page.stat().st_size / 1e6:.0f} MB, written in {time.process_time() - start:.1f} s of CPU time")
        times = [seconds_to_open(page) for _ in range(5)]
        print(f"  open in {statistics.median(times):.2f} s (from {min(times):.2f} to {max(times):.2f})")


def seconds_to_open(file: Path) -> float:
    """In a new browser, until the list is whole and the first scenario's broken version shows."""
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=find_light_browser()).new_page()
        start = time.perf_counter()
        page.goto(file.as_uri())
        page.locator("#stage mark").first.wait_for()
        seconds = time.perf_counter() - start
        assert page.locator("#list a").count() == SCENARIOS
        return seconds
