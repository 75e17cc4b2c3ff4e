"""The usual hand-made harness: one case at a time, polling every 700 ms until four samples are equal.

It gets the same bot, model, server and browser as Onlooker, and takes as many screenshots. Its report is only JSON.
"""

import json
import sys
import time
from html import escape
from pathlib import Path

from playwright.sync_api import Page, sync_playwright
from slack_sdk import WebClient

from onlooker.runner.run_context import open_run
from onlooker.settings import load_settings
from onlooker_drivers.browser.launch import LEAN_SWITCHES, find_light_browser
from onlooker_drivers.scripted_model.answer_plan import AnswerPlan
from onlooker_drivers.scripted_model.host import ModelHost, model_host
from onlooker_drivers.scripted_model.long_answers import LONG_QUESTION, long_answer
from onlooker_drivers.slack.local.workspace import LocalBotHost, local_bot_host
from onlooker_drivers.slack.model.actions import PostMessage
from onlooker_drivers.slack.registration import SlackTarget

INTERVAL = 0.7
EQUAL_SAMPLES = 4


def run_case(bot_host: LocalBotHost, model: ModelHost, page: Page, key: str) -> list[str]:
    given, place = bot_host.slack.credentials(), bot_host.slack.open_space(key)
    client = WebClient(given.bot_token, base_url=given.api_url)
    question = model.reserve(key, LONG_QUESTION, AnswerPlan(long_answer()).script(), 0)
    ts = bot_host.slack.perform(key, PostMessage(question, mention=True)).ts
    assert ts
    samples: list[str] = []
    start = time.monotonic()
    while len(samples) < EQUAL_SAMPLES or len(set(samples[-EQUAL_SAMPLES:])) > 1 or not samples[-1]:
        time.sleep(max(0, start + (len(samples) + 1) * INTERVAL - time.monotonic()))
        messages = client.conversations_replies(channel=place.channel, ts=ts)["messages"]
        samples.append(next((each["text"] for each in messages if each["user"] == given.bot_user_id), ""))
        if len(samples) == 3:
            screenshot(page, samples[-1], f"{key}-middle")
    screenshot(page, samples[-1], f"{key}-end")
    model.leave(key)
    assert "```" in samples[-1] and all(text.count("```") % 2 == 0 for text in samples)
    return samples


def screenshot(page: Page, text: str, name: str) -> None:
    page.set_content(f"<pre>{escape(text)}</pre>")
    page.screenshot(path=f"polled/{name}.png")


def main(count: int) -> None:
    settings, root = load_settings(Path.cwd())
    slack = settings.section(SlackTarget())
    assert slack
    with (
        open_run(settings, root) as run,
        model_host(run.scratch) as model,
        local_bot_host(slack, run, model.url()) as bot_host,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=find_light_browser(), args=LEAN_SWITCHES)
        page = browser.new_page(viewport={"width": 640, "height": 800})
        cases = [run_case(bot_host, model, page, f"case-{number}") for number in range(count)]
    Path("polled/report.json").write_text(json.dumps(cases))


if __name__ == "__main__":
    main(int(sys.argv[1]))
