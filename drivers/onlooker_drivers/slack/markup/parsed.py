"""What a dialect's parser returns, and how that becomes the flaws of a field."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from onlooker_drivers.core.redaction import redact
from onlooker_drivers.core.text import shorten
from onlooker_drivers.reply.document import FlawKind, Node, NodeKind
from onlooker_drivers.reply.reading import Flaw
from onlooker_drivers.slack.markup.stray_markup import HALF_CHARACTER

MOST_FLAWS_OF_A_KIND = 10
_FENCE_EXCERPT_LINES = 3
_SURROGATE = re.compile("[\ud800-\udfff]")
_TAG_ALONE = re.compile(r"`*[\w+#.-]*\s*")
_JUST_OPENED = re.compile(r"(?<![^\s(])``?$")
_FOOTNOTE_MARK = re.compile(r"[\w.%)]\*+(?![\w*])")


class ParsedField(NamedTuple):
    nodes: tuple[Node, ...]
    flawed: tuple[tuple[int, Node], ...]
    """Each line or code block that has flaws, paired with its line in the source, counted from 0."""


def readable(source: str) -> str:
    """The text with uniform line ends, and U+FFFD for each lone surrogate, as a client draws it."""
    if "\r" in source:
        source = source.replace("\r\n", "\n").replace("\r", "\n")
    return source if source.isascii() else _SURROGATE.sub(HALF_CHARACTER, source)


def flaws_of(parsed: ParsedField, source: str, path: str) -> Iterator[Flaw]:
    if not parsed.flawed:
        return
    lines = source.split("\n")
    seen: Counter[FlawKind] = Counter()
    after_open_fence = False
    has_footnotes: bool | None = None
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
            if kind is FlawKind.OPEN_EMPHASIS and node.shown.startswith("*") and not node.shown.startswith("**"):
                has_footnotes = _has_footnotes(parsed.nodes) if has_footnotes is None else has_footnotes
                if has_footnotes:
                    continue
            seen[kind] += 1
            after_open_fence |= kind is FlawKind.OPEN_FENCE and node.kind is NodeKind.LINE
            yield _flaw(kind, node, lines, index, path)


def _flaw(kind: FlawKind, node: Node, lines: Sequence[str], index: int, path: str) -> Flaw:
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
    excerpt = "\n".join(shorten(redact(line), 160) for line in lines[index : index + shown]).rstrip()
    return Flaw(kind, path, index + 1, excerpt, has_body)


def _has_footnotes(nodes: Sequence[Node]) -> bool:
    """Whether a star after a word comes before a line that opens with one."""
    prose = "\n".join(node.prose for node in nodes)
    mark = _FOOTNOTE_MARK.search(prose)
    return bool(mark and "\n*" in prose[mark.end() :])
