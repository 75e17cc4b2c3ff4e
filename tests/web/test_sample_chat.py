"""The samples' streaming Markdown view, held against a CommonMark parser."""

import pytest
from markdown_it import MarkdownIt
from playwright.sync_api import sync_playwright

from onlooker_drivers.browser.launch import find_light_browser
from onlooker_drivers.scripted_model.long_answers import long_answer
from support.projects import REPO

ANSWERS = [
    long_answer(),
    "~~~py\r\nx = '```'\r\n\r\n  y\r\n~~~\r\nAfter",
    "````md\n```js\n**a**\n```\n````\n\n**b**",
    "snake__case, a_b_c, __bold__, _em_, 2 * 3 * 4, a < b, x<y, ~5 and \\*stars\\* 🎉",
    "**bold *and em* too**, ***both***, ~~gone~~, `a * b`, `` a`b `` and **`code`**",
    "**bold and *em***, *em with **bold** inside*, **a `**` b** and *`*`*",
    "See [the *wiki*](https://a.test/Job_(work))。 Or <https://a.test/b_c>, [1] and a[i]!",
    "# Title\n\n1. One\n   - Inner\n   - More\n2. Two\n\n   ```sh\n   ls\n   ```\n\n> Quote\n\n---\n\n42",
    "| A | B |\n|---|:-:|\n| **1** | `x` |\n\nAn open **marker",
]
# Each character with the tags around it. Layout is left out: white space, and paragraphs inside other blocks.
DRAW = """async ([answer, size, reference]) => {
  const { MarkdownView } = await import("/markdown.js");
  const read = (node, tags = "") => node instanceof Text
    ? (tags.includes("PRE") ? node.data.trimEnd() : node.data.replace(/\\s/g, "")).split("").map((c) => c + tags)
    : [...node.childNodes].flatMap((child) => read(child, withTag(tags, child.nodeName.replace(/^S$/, "DEL"))));
  const withTag = (tags, tag) =>
    /^(#text|P|THEAD|TBODY)$/.test(tag) ? tags : [...tags.split(" "), tag].sort().join(" ");
  const root = document.createElement("div");
  const view = new MarkdownView(root);
  const frames = [];
  for (let at = 0; at < answer.length; at += size) {
    view.write(answer.slice(at, at + size));
    frames.push(read(root).join());
    if (!root.textContent.isWellFormed()) throw new Error("half a character");
  }
  view.end(true);
  const drawn = read(root);
  root.innerHTML = reference;
  return [drawn, read(root), frames.every((frame) => drawn.join().startsWith(frame))];
}"""


@pytest.fixture(scope="module")
def page():
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=find_light_browser()).new_page()
        page.route("**/*", lambda route: route.fulfill(body=""))
        page.route("**/markdown.js", lambda route: route.fulfill(path=REPO / "samples/chat/markdown.js"))
        page.goto("http://localhost/")
        yield page


@pytest.mark.parametrize("answer", ANSWERS, ids=range(len(ANSWERS)))
def test_however_it_is_split_it_only_grows_into_the_right_answer(page, answer):
    reference = MarkdownIt("js-default").render(answer)
    for size in (1, 2, 3, 7, 10_000):
        drawn, expected, only_grew = page.evaluate(DRAW, [answer, size, reference])
        assert drawn == expected
        assert only_grew
