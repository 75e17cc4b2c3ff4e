"""What a dialect's parser returns, and how that becomes the flaws of a field."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from onlooker_drivers.core.text import shorten
from onlooker_drivers.reply.document import FlawKind, Node, NodeKind
from onlooker_drivers.reply.markup import foreign_markup
from onlooker_drivers.reply.markup.stray_markup import HALF_CHARACTER
from onlooker_drivers.reply.reading import Dialect, Flaw

MOST_FLAWS_OF_A_KIND = 10
_FENCE_EXCERPT_LINES = 3
_SURROGATE = re.compile("[\ud800-\udfff]")
_TAG_ALONE = re.compile(r"`*+[\w+#.-]*+\s*+|\s*+```\s*+")
_JUST_OPENED = re.compile(r"(?<![^\s(])``?$")
_FOOTNOTE_MARK = re.compile(r"[\w.%)]\*+(?![\w*])")
_STARRED_LINE = re.compile(r"\*[^\W_][^*]*")
_CLOSING_STAR = re.compile(r"\S\*(?!\w)")
_SMALL_PRINT = re.compile(
    r"(?i)\b(?:is|are|was|were|may|not|only|appl(?:y|ies)|(?:in|ex)clud\w+|subject to|based on|as of|required"
    r"|approx\w*|estimated?)\b"
)
_SHORTEST_FOOTNOTE = 12
# An answer that was left as a JSON string has no lines of its own. Among many lines, a string is source code.
_MOST_LINES_AROUND_JSON = 5


class ParsedField(NamedTuple):
    nodes: tuple[Node, ...]
    flawed: tuple[tuple[int, Node], ...]
    """Each line or code block that has flaws, paired with its line in the source, counted from 0."""


def readable(source: str) -> str:
    """The text with uniform line ends, and U+FFFD for each lone surrogate, as a client draws it."""
    if "\r" in source:
        source = source.replace("\r\n", "\n").replace("\r", "\n")
    return source if source.isascii() else _SURROGATE.sub(HALF_CHARACTER, source)


def decode(text: str) -> str:
    """mrkdwn has these three entities and no others."""
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def flaws_of(parsed: ParsedField, source: str, dialect: Dialect, path: str) -> Iterator[Flaw]:
    if not parsed.flawed:
        return
    context = _FieldContext(parsed.nodes, source, dialect)
    seen: Counter[FlawKind] = Counter()
    after_open_fence = False
    table_row = -2
    for index, node in parsed.flawed:
        for kind in node.flaws:
            # What follows an unclosed fence is code, whose markers are no further faults.
            if (after_open_fence and kind is not FlawKind.SPLIT_CHARACTER) or seen[kind] == MOST_FLAWS_OF_A_KIND:
                continue
            if kind is FlawKind.RAW_TABLE:
                same_table, table_row = index == table_row + 1, index
                if same_table:
                    continue
            if context.explains(kind, node, index):
                continue
            seen[kind] += 1
            after_open_fence |= kind is FlawKind.OPEN_FENCE and node.kind is NodeKind.LINE
            yield _flaw(kind, node, context.lines, index, path, dialect)


def _flaw(kind: FlawKind, node: Node, lines: Sequence[str], index: int, path: str, dialect: Dialect) -> Flaw:
    if kind is FlawKind.SPLIT_CHARACTER and node.kind is NodeKind.CODE_BLOCK:
        index = next((at for at in range(index, len(lines)) if HALF_CHARACTER in lines[at]), index)
    has_body, shown = True, 1
    if kind is FlawKind.OPEN_FENCE:
        shown = _FENCE_EXCERPT_LINES
        if node.kind is NodeKind.CODE_BLOCK:
            has_body = bool(node.text.strip())
        else:
            has_body = not _TAG_ALONE.fullmatch("\n".join([node.shown.partition("```")[2], *lines[index + 1 :]]))
    elif kind is FlawKind.OPEN_CODE:
        has_body = index < len(lines) - 1 or not _JUST_OPENED.search(node.shown) or "`" in node.prose.rstrip("`")
    quoted = (decode(line) if dialect is Dialect.MRKDWN else line for line in lines[index : index + shown])
    excerpt = "\n".join(shorten(line, 160) for line in quoted).rstrip()
    return Flaw(kind, path, index + 1, excerpt, has_body)


class _FieldContext:
    """The rest of a field, which can show that what looks like a flaw in one line is meant."""

    def __init__(self, nodes: Sequence[Node], source: str, dialect: Dialect) -> None:
        self.lines = source.split("\n")
        self._nodes = nodes
        self._source = source
        self._dialect = dialect

    def explains(self, kind: FlawKind, node: Node, index: int) -> bool:
        if kind is FlawKind.OPEN_EMPHASIS:
            return node.shown.startswith("*") and self._is_footnote(node.shown, index)
        if kind is FlawKind.ESCAPED_NEWLINE:
            return len(self.lines) > _MOST_LINES_AROUND_JSON and node.shown.lstrip().startswith(('"', "'"))
        if kind is FlawKind.RAW_LATEX and node.shown.strip() == "$$" and not self._has_display_math:
            return True
        if kind is FlawKind.RAW_HTML and foreign_markup.is_broken_by_tags(node.prose):
            return False
        return kind in self._subjects

    def _is_footnote(self, shown: str, index: int) -> bool:
        if ("**" if shown.startswith("**") else "*") in self._footnote_marks:
            return True
        if not index or len(shown) < _SHORTEST_FOOTNOTE or not _STARRED_LINE.fullmatch(shown):
            return False
        if any(map(_CLOSING_STAR.search, self.lines[index + 1 : index + 2])):
            return False
        # Outside Markdown one star is bold, with which a line opens far more often than with italics.
        return self._dialect is Dialect.MARKDOWN or bool(_SMALL_PRINT.search(shown))

    @cached_property
    def _footnote_marks(self) -> set[str]:
        """The runs of stars that follow a word, before a line that opens with a star."""
        prose = "\n".join(node.prose for node in self._nodes)
        return {mark[0][1:] for mark in _FOOTNOTE_MARK.finditer(prose, 0, prose.rfind("\n*"))}

    @cached_property
    def _has_display_math(self) -> bool:
        """Whether two lines are just $$. One alone, or a table's cell, is a price range."""
        return sum(line.strip() == "$$" for line in self.lines) > 1

    @cached_property
    def _subjects(self) -> set[FlawKind]:
        return foreign_markup.subjects(self._source)
