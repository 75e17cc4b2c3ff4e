"""What counts as broken, and what only looks like it."""

import json
from pathlib import Path

import pytest

from onlooker_drivers.reply.reading import FlawKind
from onlooker_drivers.slack.markup.reader import read, read_markdown

CASES = json.loads((Path(__file__).parent / "model-labelled-cases.json").read_text())


def read_drawn(text):
    """As the text of a page that showed these very characters."""
    section = {"type": "rich_text_section", "elements": [{"type": "text", "text": text}]}
    return read("", [{"type": "rich_text", "elements": [section]}])


READERS = {"mrkdwn": read, "markdown": read_markdown, "drawn": read_drawn}


def kinds(reading):
    return [flaw.kind.name for flaw in reading.flaws]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_model_labelled_cases(case):
    reading = READERS[case["dialect"]](case["text"])
    assert (reading.balanced, not reading.flaws) == (case["balanced"],) * 2, case["why"]


INNOCENT = [
    "Rename user_id to account_owner_id, then call _private_helper() or self._cache.",
    "The _id field is set in __init__ and __main__.py. Use _config for that.",
    "So 2 * 3 * 4 = 24, 2*3 is 6, 2**10 is 1024, x ** 2 grows and a*b*c too; 5 *3 as well.",
    "Match *.py, **/*.ts and src/**/test_*.py or logs/*.",
    "It takes *args and **kwargs, or a char *name.",
    "If a < b && c > d, or x<y, or i <3 you, or a -> b, or <div> and List<String>.",
    "You are #1 on issue #42, in C# and #general.",
    "#1 priority\n# of users: 5\n#hashtag",
    "It costs $5* a month\n\n*Billed yearly",
    "Free shipping.\n*Terms and conditions apply.",
    "Rated 5* by some, A* is a search, and SELECT * FROM t, COUNT(*) too. Required (*).",
    "Fine :) :-( ;) :* :-* ^_^ -_- o_O T_T *_* (*^_^*) (´･ω･`) ¯\\_(ツ)_/¯ <3",
    "See https://example.com/a_b_c/_next/__x__?q=*&r=~me and https://en.wikipedia.org/wiki/Go_(game).",
    "About ~5 minutes, ~ten minutes, in ~/bin, from 3~4 or ~$20.",
    "Read items[0](x), note [1] and [citation needed], or [x] (optional).",
    "Q&A, R&D; AT&T at 12:30:45 for a|b and |x| + |y|.",
    "I don`t mind. Password: ******** or f**k, card **** 1234.",
    "* one\n* two\n\n---\n\nName: ________",
    "计算 3*4*5 的值，结果是60。Dial *123# now.",
    "Cron: */5 * * * * runs often; mail a_b@example.com; pip install x==1.*",
]


@pytest.mark.parametrize("dialect", READERS)
@pytest.mark.parametrize("text", INNOCENT)
def test_innocent_punctuation_is_no_flaw_at_any_point_of_a_stream(text, dialect):
    ends = [at for at in range(len(text) + 1) if text[at : at + 1] in ("", " ", "\n")]
    for prefix in [text] if "*Terms" in text else [text[:end] for end in ends]:
        assert not READERS[dialect](prefix).flaws, prefix


SOUND_WHEN_WHOLE = [
    "Hand a *sql.DB to it, or a *Config, and it returns *string.",
    "func serve(w Writer, r *Request) {\n*count = 0;\nrun(**options)",
    "The gradient ∇_w of f_w (x) is kept in _CACHE until then.",
    "A fish:\n`-.><>\n|___|`",
    'It draws "="*40, or adds 2%*(n + 1).',
    r"send(chat, f'Total:\n{total}')",
    "It stems from *wed- and takes a *const u8, so 3!*(n + 1). Open it (Alt + `).",
    "Two eggs (*or three small ones)\nThe deck needs *NODE, *PART or *END.",
    '<div class="card">\n  <div class="title">Hi</div>\n</div>',
    "The pointer *head moves on.",
    "It comes to 90 euros\n\n*Shipping is not included",
    "Two plans, Basic* and Pro**\n\n*Monthly\n\n**Yearly",
    "Declare it __stdcall before use, and put the symbol _start near the top.",
    "We flew to Kaua`i and saw an `Ōma`o and an `Apapanē.",
    "Press Ctrl+` or the ` key, and type three backticks (```) there.",
    "The manual calls it `safe mode' throughout.",
    r"Use \n for a line break, or \r\n on Windows, and \n\n between paragraphs.",
    r'It prints "Hello\nWorld" on two lines. The newline in one\ntwo is an escape.',
    r"Open C:\new\Notes, D:\nVidia\times, .\node_modules or docs\notes.txt as CORP\nancy.",
    "It is $5, or $10 with tax; $5-$10 a day, US$4 or 7$, and $3 + $4 = $7.",
    "Set $HOME/$USER, then $a=$b and ${x}_${y}. Prices run from $$ to $$$.",
    r"In LaTeX, a half is written so:" + "\n" + r"\frac{1}{2}",
    r"The \sqrt{x} command draws a root.",
    "The <br> tag ends a line, so put <br> after it. Close it with </p>.",
    "In HTML it goes like this:\n<p>Hello <b>you</b></p>",
    "Return List<String>, Map<A, B>, Box<b> or Vec<u8> from <your name>.",
]


@pytest.mark.parametrize("dialect", READERS)
@pytest.mark.parametrize("text", SOUND_WHEN_WHOLE, ids=ascii)
def test_names_footnotes_and_talk_about_notation_are_no_flaws(text, dialect):
    assert kinds(READERS[dialect](text)) == []


def test_two_dollar_signs_alone_are_latex_only_around_a_formula():
    assert kinds(read_markdown("So:\n$$\ny = 2x\n$$")) == ["RAW_LATEX"] * 2
    assert kinds(read_markdown("| Inn | Bar |\n|---|---|\n| $$ | $$ |")) == []


@pytest.mark.parametrize("reader", [read, read_markdown])
def test_code_may_hold_any_marker(reader):
    code = "# title\n**bold** [a](b) *open `tick &amp;amp; <<@U1>> <!channel>\n| a | b |\n|---|---|\n这是*重要*的"
    code += "\n" + r"One.\nTwo $x^2$ <b>x</b>"
    reading = reader(f"Like `**x**` or `[a](b` here:\n```\n{code}\n```")
    assert (reading.flaws, reading.broadcasts, len(reading.code_blocks)) == ((), (), 1)


EVERYWHERE = {
    "Here:\n```\nx = 1": "OPEN_FENCE",
    "Here: ```x = 1": "OPEN_FENCE",
    "Run `make all and wait": "OPEN_CODE",
    "Run make all` and wait": "OPEN_CODE",
    "This is *very important": "OPEN_EMPHASIS",
    "*Step 1": "OPEN_EMPHASIS",
    "This is **very": "OPEN_EMPHASIS",
    "This is _very important": "OPEN_EMPHASIS",
    "Was ~~ten": "OPEN_EMPHASIS",
    "**Note: ** read on": "OPEN_EMPHASIS",
    "这是**重要": "OPEN_EMPHASIS",
    "See [the guide](https://example.com/gui": "OPEN_LINK",
    "See <https://example.com|the gui": "OPEN_LINK",
    "Thanks <@U012AB": "OPEN_MENTION",
    "Half \ud83d": "SPLIT_CHARACTER",
    "Half \ufffd of it": "SPLIT_CHARACTER",
    "これは**「大切」**です": "CJK_EMPHASIS",
    r"Two steps.\n\n1. Save it.\n2. Run it.": "ESCAPED_NEWLINE",
    r"Saved the file\nThen ran the build": "ESCAPED_NEWLINE",
    r"first line\nsecond line": "ESCAPED_NEWLINE",
    r"Hello Ada,\nyour order has shipped.": "ESCAPED_NEWLINE",
    r"All done.\n": "ESCAPED_NEWLINE",
    r"Dear team,\r\n\r\nthanks": "ESCAPED_NEWLINE",
    r'"It rains.\nTake a coat."': "ESCAPED_NEWLINE",
    r"完成了。\n下一步": "ESCAPED_NEWLINE",
    r"The area is $$\frac{1}{2} b h$$ here.": "RAW_LATEX",
    r"So \(3 \times 4\) is 12.": "RAW_LATEX",
    "Einstein wrote $E = mc^2$ down.": "RAW_LATEX",
    "Let $n$ be even.": "RAW_LATEX",
    r"It costs $5 \times 3 = 15$ euros.": "RAW_LATEX",
    "Save it.<br>Then run it.": "RAW_HTML",
    "Save it. <br /> Then run it.": "RAW_HTML",
    "The HTML export has a new tag.<br>Open it.": "RAW_HTML",
    "This is <b>urgent</b> now.": "RAW_HTML",
    "<ul><li>One</li></ul>": "RAW_HTML",
    'See <a href="/guide">the guide': "RAW_HTML",
}
OUTSIDE_MARKDOWN = {
    "A **bold** word": "RAW_BOLD",
    "**1. Install** it": "RAW_BOLD",
    "A ~~gone~~ word": "RAW_BOLD",
    "A __bold phrase__ here": "RAW_BOLD",
    "# Title": "RAW_HEADING",
    "Intro\n### 1. Steps": "RAW_HEADING",
    "## 2024 in review": "RAW_HEADING",
    "See [a](b).": "RAW_LINK",
    "See [the guide](https://example.com/a).": "RAW_LINK",
    "See [Go](https://en.wikipedia.org/wiki/Go_(game)).": "RAW_LINK",
    "| a | b |\n|---|:-:|\n| 1 | 2 |": "RAW_TABLE",
    "a | b\n--- | ---\n1 | 2": "RAW_TABLE",
    "这是*重要*的": "CJK_EMPHASIS",
    "*중요*합니다": "CJK_EMPHASIS",
}
BY_DIALECT = [
    ("mrkdwn", "```python\nx = 1\n```", "LANGUAGE_TAG"),
    ("mrkdwn", "a &amp;lt; b", "DOUBLE_ESCAPE"),
    ("mrkdwn", "it&#x27;s", "DOUBLE_ESCAPE"),
    ("mrkdwn", "Hi <<@U1>>", "DOUBLE_WRAP"),
    ("mrkdwn", "Hi <@<@U1>>", "DOUBLE_WRAP"),
    ("mrkdwn", "Hi &lt;<@U1>&gt;", "DOUBLE_WRAP"),
    ("mrkdwn", "See [a](<https://example.com>)", "RAW_LINK"),
    ("mrkdwn", "*bold starts\nand ends*", "OPEN_EMPHASIS"),
    ("mrkdwn", "````\nx\n````", "OPEN_CODE"),
    ("mrkdwn", "```\nx = '\udc00'\n```", "SPLIT_CHARACTER"),
    ("mrkdwn", r"So \(a + b\) is even.", "RAW_LATEX"),
    ("mrkdwn", "One&lt;br&gt;Two", "RAW_HTML"),
    ("mrkdwn", "Read this.\n\n*Steps to take next", "OPEN_EMPHASIS"),
    ("markdown", "One&lt;br&gt;Two", "RAW_HTML"),
    ("markdown", "| a |\n|---|\n| one<br>two |", "RAW_HTML"),
    ("markdown", "a &amp;lt; b", "DOUBLE_ESCAPE"),
    ("markdown", "Hi <<@U1>>", "DOUBLE_WRAP"),
    ("markdown", "1. Run:\n   ```\n   make\n2. Done", "OPEN_FENCE"),
    ("markdown", "> ```\n> x\n>", "OPEN_FENCE"),
    ("drawn", "a &lt; b", "DOUBLE_ESCAPE"),
    ("drawn", "A *bold* word", "RAW_BOLD"),
    ("drawn", "A `code` word", "RAW_BOLD"),
    *((dialect, *each) for dialect in READERS for each in EVERYWHERE.items()),
    *((dialect, *each) for dialect in ("mrkdwn", "drawn") for each in OUTSIDE_MARKDOWN.items()),
]


@pytest.mark.parametrize(("dialect", "text", "kind"), BY_DIALECT, ids=ascii)
def test_each_fault_is_found_once_and_by_its_name(dialect, text, kind):
    assert kinds(READERS[dialect](text)) == [kind]


def test_every_kind_has_a_case():
    only_on_screens = {"SPILLED_CODE", "SPILLED_PROSE"}
    assert {kind for *_, kind in BY_DIALECT} == set(FlawKind.__members__) - only_on_screens


@pytest.mark.parametrize(
    "text",
    ["```ls\n-la```", "```make\nmake test```", "```\npython\n```", "Press the ` key", "&lt;!channel&gt; &lt;@U1&gt;"],
)
def test_mrkdwn_that_is_meant(text):
    reading = read(text)
    assert (reading.flaws, reading.broadcasts, reading.mentions) == ((), (), ())


@pytest.mark.parametrize("dialect", READERS)
@pytest.mark.parametrize(
    ("ending", "has_body"),
    [("```", False), ("```pyth", False), ("```python\n", False), ("```\nx", True), ("`", False), ("`x", True)],
)
def test_a_marker_just_opened_has_no_body(dialect, ending, has_body):
    [flaw] = READERS[dialect](f"Try:\n{ending}").flaws
    assert (flaw.line, flaw.has_body) == (2, has_body)


def test_each_section_must_be_balanced_by_itself():
    halves = ["Look:\n\n```\ndef f(**kw):\n# comment\nmore\nand more", "    return 1\n```"]
    first, second = read("", [{"type": "section", "text": {"type": "mrkdwn", "text": half}} for half in halves]).flaws
    assert (first.field, first.line, first.excerpt) == ("blocks[0].text", 3, "```\ndef f(**kw):\n# comment")
    assert str(second) == "a code fence that is never closed (line 2 of blocks[1].text)"


@pytest.mark.parametrize("reader", [read, read_markdown])
def test_lines_are_counted_through_code_and_paragraphs(reader):
    [flaw] = reader("One\r\n\r\n```\na\n\nb\n```\n\nTwo\nthree `four").flaws
    assert (flaw.line, flaw.excerpt) == (10, "three `four")


def test_a_field_lists_only_the_first_flaws_of_each_kind():
    assert kinds(read("**a**\n" * 500 + "# b")) == ["RAW_BOLD"] * 10 + ["RAW_HEADING"]
