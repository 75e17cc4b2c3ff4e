"""What recording every painted frame costs a page, in CPU time, and what judging them costs."""

import statistics
import time
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from onlooker_drivers.browser.launch import LEAN_SWITCHES, find_light_browser
from onlooker_drivers.screen.chat.exchange import ScreenExchange
from onlooker_drivers.screen.chat.frame_recorder import FrameRecorder
from onlooker_drivers.scripted_model.arrangements import Question
from onlooker_drivers.scripted_model.long_answers import code_block, prose
from onlooker_drivers.scripted_model.script import Say, Script
from support.npm import npm_packages

ROUNDS, CHARACTERS_A_FRAME = 5, 100
MARKDOWN_JS = (Path(__file__).parents[1] / "tests/chat/site/markdown.js").read_text()
PAGE = '<main style="height:600px;width:700px;overflow:auto"><p>Why?</p><div id="reply"></div></main>'
STREAM = """async ([text, step, replacesAll]) => {
  const reply = document.querySelector("#reply");
  let drawn = [];
  for (let end = step; end < text.length + step; end += step) {
    await new Promise(requestAnimationFrame);
    const blocks = blocksOf(text.slice(0, end), { streaming: true });
    let kept = 0;
    while (!replacesAll && kept < blocks.length && blocks[kept] === drawn[kept]) kept++;
    if (replacesAll) reply.innerHTML = "";
    while (reply.children.length > kept) reply.lastChild.remove();
    reply.insertAdjacentHTML("beforeend", blocks.slice(kept).join(""));
    reply.parentElement.scrollTop = 1e9;
    drawn = blocks;
  }
  await new Promise(requestAnimationFrame);
}"""


def answer(characters: int) -> str:
    parts = (f"{prose(1400, 100 * part)}\n\n{code_block(15, f'retry{part}')}" for part in range(characters // 1900 + 1))
    return "\n\n".join(parts)[:characters]


def stream(browser: Browser, text: str, renderer: str, *, replaces_all: bool, recorded: bool) -> tuple[float, ...]:
    """The CPU seconds of the whole browser, of the page's main thread, and of Onlooker's reading of the frames."""
    page = browser.new_page()
    page.set_content(PAGE)
    page.add_script_tag(content=renderer)
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    whole = browser.new_browser_cdp_session()

    def used() -> tuple[float, float]:
        metrics = {each["name"]: each["value"] for each in session.send("Performance.getMetrics")["metrics"]}
        processes = whole.send("SystemInfo.getProcessInfo")["processInfo"]
        return sum(each["cpuTime"] for each in processes), metrics["ThreadTime"]

    recorder = FrameRecorder()
    recorder.follow([page] * recorded)
    exchange = ScreenExchange(Question("Why?", "Why?", Script((Say(text),))), time.time(), recorder, ())
    before = used()
    page.evaluate(STREAM, [text, CHARACTERS_A_FRAME, replaces_all])
    recorder.catch_up()
    in_browser, in_page = (now - then for now, then in zip(used(), before, strict=True))
    start = time.process_time()
    exchange.read_frames()
    in_onlooker = time.process_time() - start
    assert not recorded or len(exchange.log.frames) > 0.95 * len(text) / CHARACTERS_A_FRAME
    page.close()
    return in_browser, in_page, in_onlooker


def main() -> None:
    print(f"\nRecording an answer that grows by {CHARACTERS_A_FRAME} characters in each frame (CPU time)")
    marked = (npm_packages("marked@18.4.5") / "node_modules/marked/lib/marked.umd.js").read_text()
    pages = [
        ("marked draws all anew", f"{marked}\nvar blocksOf = (text) => [marked.parse(text)];", True, [20_000]),
        ("a few patterns draw only the last block", MARKDOWN_JS, False, [10_000, 20_000, 40_000]),
    ]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_light_browser(), args=LEAN_SWITCHES)
        for name, renderer, replaces_all, sizes in pages:
            for text in map(answer, sizes):
                runs = [
                    [stream(browser, text, renderer, replaces_all=replaces_all, recorded=on) for on in (False, True)]
                    for _ in range(ROUNDS)
                ]
                alone, recorded = (
                    [1000 * statistics.median(run[on][part] for run in runs) for part in range(3)] for on in (0, 1)
                )
                browser_time, thread_time = (
                    f"{alone[part]:.0f} to {recorded[part]:.0f} ms ({recorded[part] / alone[part] - 1:+.0%})"
                    for part in (0, 1)
                )
                print(
                    f"  {len(text):,} characters, {name}: the browser {browser_time}, its main thread {thread_time}; "
                    f"reading the frames takes {recorded[2]:.0f} ms",
                    flush=True,
                )
