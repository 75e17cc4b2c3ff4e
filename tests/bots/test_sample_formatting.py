"""The sample bot's text handling, held against Onlooker's reader on every prefix of an answer."""

import random
import sys

import pytest
from wcwidth import wcswidth

from onlooker_drivers.slack.markup.reader import read, read_markdown
from support.projects import REPO

CODE = "\n".join(f"    if a{n} < b && c: print('*{n}*')" for n in range(70))
BLOCKS = [
    "## A **bold** heading",
    "Some **bold words** and *slanted ones*, ~~gone for good~~, `a_b * c` and snake_case_name.",
    "See [the **long** guide](https://example.com/a?b=1&c=2) or https://example.com/x, when 2 * 3 < 7 && a > b.",
    "- first item\n- **second** item\n  - nested `item`\n\n1. one\n2. two",
    "> a quote, with _feeling_\n> on two lines",
    "| Name | 都市 |\n|---|---|\n| Ann | 東京 |\n| **Bob** | Rome 🇮🇹 |",
    "这是**重点**内容，请注意。" * 6 + "👩‍👩‍👧👍🏽" * 12,
    "Hello <@U0123ABC>, not <!channel>, @here or [this](!everyone).",
    "1. Run it:\n\n   ```sh\n   make test\n   ```\n\n2. Then relax.",
    "````markdown\n```js\nnested()\n```\n````",
    "---",
]
LARGE = [f"```python\n{CODE}\n```", "A long line with **bold text** and more. " * 110, "👩‍👩‍👧中" * 250]


@pytest.fixture(scope="module")
def sample():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(REPO / "samples" / "bot")
        import drafts
        import writers

        yield drafts, writers
    for name, module in list(sys.modules.items()):
        if str(REPO / "samples" / "bot") in str(getattr(module, "__file__", "")):
            del sys.modules[name]


@pytest.fixture
def edited(sample):
    drafts, writers = sample
    return lambda answer: [read(page.text) for page in writers.EditingWriter(None, None).pages(drafts.finished(answer))]


@pytest.mark.parametrize("native", [False, True], ids=["edit", "native"])
@pytest.mark.parametrize(("seed", "blocks", "step"), [(0, BLOCKS, 1), *((n, BLOCKS + LARGE, 173) for n in (1, 2, 3))])
def test_every_version_is_whole_and_only_grows(sample, native, seed, blocks, step):
    drafts, writers = sample
    writer = writers.StreamingWriter(None, None, None) if native else writers.EditingWriter(None, None)
    answer = "\n\n".join(random.Random(seed).sample(blocks, len(blocks)))
    versions = [drafts.so_far(answer[:end]) for end in range(0, len(answer), step)] + [drafts.finished(answer)]
    before = []
    for version in versions:
        pages = writer.pages(version)
        readings = [(read_markdown if native else read)(page.text + page.closer) for page in pages]
        for page, reading in zip(pages, readings, strict=True):
            assert not reading.flaws and not reading.broadcasts, page.text[-300:]
            assert len((page.text + page.closer).encode()) <= (12_000 if native else 4000)
        now = [page.text if native else reading.text for page, reading in zip(pages, readings, strict=True)]
        assert len(now) >= len(before)
        for old, new in zip(before, now, strict=False):
            assert new.startswith(old), (old[-100:], new[len(old) - 100 :][:200])
        before = now
    assert "Then relax." in "".join(before)


def test_code_stays_whole_where_it_fits_and_loses_nothing_where_not(edited):
    _, second = edited("word " * 500 + f"\n\n```python\n{CODE}\n```")
    assert [code.text for code in second.code_blocks] == [CODE]
    long = "\n".join([CODE] * 4)
    assert "\n".join(code.text for page in edited(f"```\n{long}\n```") for code in page.code_blocks) == long


def test_a_page_can_go_on_in_a_new_message_from_any_point(sample):
    drafts, writers = sample
    writer, answer = writers.EditingWriter(None, None), "Some **bold words** first.\n\n```sh\none\ntwo\n```\n\nThe end."
    [whole] = writer.pages(drafts.finished(answer))
    for end in range(len("Some "), len(answer)):
        [earlier] = writer.pages(drafts.so_far(answer[:end]))
        first, second = read(earlier.text + earlier.closer), read(whole.after(earlier))
        assert not second.flaws
        assert first.text.split() + second.text.split() == read(whole.text).text.split()


def test_a_long_table_is_held_back_only_until_it_ends(sample):
    drafts, _ = sample
    table = "| a | b |\n|---|---|\n" + "| 1 | 2 |\n" * 300
    assert drafts.so_far(table) == [drafts.Section("")]
    assert drafts.so_far(table + "\nSo there ") == [drafts.Section(table + "\nSo there ")]


def test_no_split_falls_inside_a_character(edited):
    pages = edited("👩‍👩‍👧" * 500)
    assert len(pages) == 3
    assert {page.text.replace("👩‍👩‍👧", "") for page in pages} == {""}


def test_styles_links_mentions_and_tables_show_as_meant(edited):
    [page] = edited("\n\n".join(BLOCKS) + "\n\n**注意。**次へ")
    assert {"A bold heading", "bold words", "重点", "注意。"} <= set(page.bold)
    assert "slanted ones" in page.italic and page.strike == ("gone for good",)
    assert (page.links[0].target, page.links[0].label) == ("https://example.com/a?b=1&c=2", "the long guide")
    assert "2 * 3 < 7 && a > b" in page.text
    assert [mention.id for mention in page.mentions] == ["U0123ABC"]
    assert len({wcswidth(row.partition("|")[0]) for row in page.code_blocks[0].text.splitlines()}) == 1


@pytest.mark.parametrize("answer", ["NO_REPLY\n", "<think>a secret plan</think>\nNO_REPLY"])
def test_no_part_of_silence_or_reasoning_shows(sample, answer):
    drafts, _ = sample
    versions = [drafts.so_far(answer[:end]) for end in range(len(answer) + 1)] + [drafts.finished(answer)]
    assert not any(section.text for version in versions for section in version)
