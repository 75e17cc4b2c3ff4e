"""Seeded properties: against markdown-it-py, on every prefix, and on JSON of any shape."""

from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from onlooker_drivers.reply.reading import Reading
from onlooker_drivers.slack.markup import commonmark
from onlooker_drivers.slack.markup.reader import read, read_markdown
from onlooker_drivers.slack.render.document_html import HtmlRenderer

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=400)
REFERENCE = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
PIECES = [
    *(
        "\n",
        "\n",
        "\n\n",
        "\n```",
        "\n```\n",
        "\n````\n",
        "\n~~~\n",
        "\n  ```\n",
        "\n> ",
        "\n- ",
        "\n1. ",
        "\n2. x",
        "\n- x",
        "\n    ",
    ),
    *("word", "x y", " ", "`", "``", "*", "**", "_", "~~", "\\", "\n# ", "\n---", "[a](b)", "[", "|", "\n|-|-|\n"),
]
soup = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)


def tokens(text):
    return [each for token in REFERENCE.parse(text) for each in [token, *(token.children or [])]]


@seeded
@given(soup)
def test_code_is_what_markdown_it_finds(text):
    reading, found = read_markdown(text), tokens(text)
    blocks = [token.content.rstrip() for token in found if token.type in ("fence", "code_block")]
    assert [code.text.rstrip() for code in reading.code_blocks] == blocks
    assert list(reading.inline_code) == [token.content for token in found if token.type == "code_inline"]


@seeded
@given(soup)
def test_a_last_fence_is_open_exactly_when_it_would_swallow_what_follows(text):
    last = REFERENCE.parse(f"{text}\n\nwhat follows")[-1]
    reading = read_markdown(text)
    ends_open = bool(reading.nodes) and any(flaw.name == "OPEN_FENCE" for flaw in reading.nodes[-1].flaws)
    assert ends_open == (last.type == "fence")


@seeded
@given(soup.filter(lambda text: "\n\n\n" not in text))  # There markdown-it ends a list after an empty item.
def test_parsing_piece_by_piece_changes_nothing(text):
    def outline(parsed):
        return Reading(parsed.nodes).text.split(), [(at, n.flaws) for at, n in parsed.flawed]

    assert outline(commonmark.parse(text)) == outline(commonmark.parse_whole(text))


words = st.lists(st.sampled_from(["retry", "user_id", "2 * 3", "it's", "done."]), min_size=1, max_size=4).map(" ".join)
code = st.lists(st.sampled_from(["x = a * b", "# note", "f(**kw)", "echo `date"]), min_size=1, max_size=3)


@settings(seeded, max_examples=60)
@given(st.lists(st.tuples(words, code.map("\n".join)), min_size=1, max_size=3), st.sampled_from([read, read_markdown]))
def test_every_prefix_has_an_open_fence_exactly_when_it_ends_inside_one(parts, reader):
    text = "".join(f"{prose}\n```\n{body}\n```\n" for prose, body in parts)
    for end in range(len(text) + 1):
        prefix = text[:end]
        inside = prefix.count("```") % 2 == 1
        reading = reader(prefix)
        assert len(reading.open_fences) == inside, prefix
        if inside:
            assert reading.open_fences[0].has_body == bool(prefix.rpartition("```")[2].strip()), prefix
        elif not prefix.endswith("`"):
            assert not reading.flaws, prefix


@settings(seeded, max_examples=60)
@given(soup | st.text(st.characters(), max_size=40), st.sampled_from([read, read_markdown]))
def test_every_prefix_of_anything_can_be_read_and_encoded(text, reader):
    for end in range(len(text) + 1):
        reading = reader(text[:end])
        (reading.text + HtmlRenderer().draw(reading.nodes)).encode()
        assert all(1 <= flaw.line <= end for flaw in reading.flaws)


TYPES = "section context actions input table plan task_card rich_text rich_text_list rich_text_preformatted mrkdwn "
TYPES += "markdown header image button static_select checkboxes feedback_buttons text link emoji user card"
KEYS = ["text", "elements", "element", "fields", "rows", "title", "options", "style", "label", "tasks", "offset"]
anything = st.recursive(
    st.sampled_from([None, True, 3, "", "*a", "\ud83d"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.builds(
            lambda kind, rest: {"type": kind, **rest},
            st.sampled_from(TYPES.split()),
            st.dictionaries(st.sampled_from(KEYS), inner, max_size=4),
        )
    ),
    max_leaves=15,
)


@seeded
@given(st.lists(anything, max_size=3))
def test_blocks_of_any_shape_can_be_read_and_drawn(blocks):
    reading = read("", blocks, blocks)
    assert all(isinstance(task.title, str) for task in reading.tasks)
    (reading.text + "".join(reading.list_items)).encode()
    HtmlRenderer().draw(reading.nodes)
