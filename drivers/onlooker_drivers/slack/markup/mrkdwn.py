"""Slack's own dialect. It has no published grammar; docs/markup.md lists what is assumed."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import groupby

from onlooker_drivers.reply.document import Node, NodeKind
from onlooker_drivers.reply.reading import Dialect
from onlooker_drivers.slack.markup import references, stray_markup
from onlooker_drivers.slack.markup.parse_cache import cache_short_texts
from onlooker_drivers.slack.markup.parsed import ParsedField
from onlooker_drivers.slack.markup.references import ADDRESS, BRACKETED, SHORTCODE, decode

_FENCE = "```"
_STYLES = {"*": NodeKind.BOLD, "_": NodeKind.ITALIC, "~": NodeKind.STRIKE}
_ATOM = re.compile(rf"((?<!`)`[^`]++`(?!`)|{BRACKETED}|{ADDRESS}|{SHORTCODE})")
_ATOM_MARK = "\ufdd5"
_OPENER = re.compile(r"(?<![^\W_])([*_~])(?<!\1\1)(?!\1|\s|$)")
_CLOSER = re.compile(r"(?<=\S)([*_~])(?<!\1\1)(?!\1|[^\W_])")
_QUOTE = re.compile(r"((?:>|&gt;){3}|>|&gt;) ?")
_LINK_IN_CODE = re.compile(r"<(?:https?://|mailto:)[^<>|\s]+\|([^<>\n]+)>|<(https?://[^<>|\s]+)>")


def parse(source: str) -> ParsedField:
    parts = source.split(_FENCE)
    if len(parts) % 2 == 0:
        parts[-2:] = [_FENCE.join(parts[-2:])]
    nodes: list[Node] = []
    flawed: list[tuple[int, Node]] = []
    start = 0
    for index, part in enumerate(parts):
        if index % 2:
            block = _code_block(part)
            parsed = ParsedField((block,), ((0, block),) if block.flaws else ())
        else:
            parsed = _prose(part, index > 0, index < len(parts) - 1)
        nodes += parsed.nodes
        flawed += [(start + at, node) for at, node in parsed.flawed]
        start += part.count("\n")
    return ParsedField(tuple(nodes), tuple(flawed))


def _code(written: str) -> str:
    # Slack wraps addresses even in code, and unwraps them to draw it.
    return decode(_LINK_IN_CODE.sub(lambda found: found[1] or found[2], written))


def _code_block(written: str) -> Node:
    text = _code(written).removeprefix("\n").removesuffix("\n")
    return stray_markup.code_block(text, "", *stray_markup.language_tag(written))


@cache_short_texts(entries=256, longest=12_000)
def _prose(text: str, after_code: bool, before_code: bool) -> ParsedField:
    written = list(enumerate(text.split("\n")))
    if before_code and not written[-1][1].strip():
        written.pop()
    if after_code and written and not written[0][1].strip():
        del written[0]
    lines: list[tuple[bool, Node]] = []
    flawed = []
    all_quoted = False
    for index, source in written:
        marker, line = _line(source)
        all_quoted |= marker not in ("", ">")
        lines.append((all_quoted or bool(marker), line))
        if line.flaws:
            flawed.append((index, line))
    nodes = []
    for quoted, group in groupby(lines, key=lambda each: each[0]):
        paragraph = Node(NodeKind.PARAGRAPH, children=tuple(line for _, line in group))
        nodes.append(Node(NodeKind.QUOTE, children=(paragraph,)) if quoted else paragraph)
    return ParsedField(tuple(nodes), tuple(flawed))


@cache_short_texts(entries=2048, longest=4000)
def _line(source: str) -> tuple[str, Node]:
    """The line's quote marker, if any, and its node."""
    quote = _QUOTE.match(source)
    parts = _ATOM.split(source[quote.end() if quote else 0 :].replace(_ATOM_MARK, ""))
    emphasis = _EmphasisParser(_ATOM_MARK.join(parts[::2]), map(_atom, parts[1::2]))
    return decode(quote[1]) if quote else "", stray_markup.line(emphasis.nodes(0, len(emphasis.text)), Dialect.MRKDWN)


def _atom(written: str) -> Node:
    if written[0] == "`":
        return Node(NodeKind.CODE, _code(written[1:-1]))
    if written[0] == "<":
        return references.bracketed(written)
    return references.emoji(written) if written[0] == ":" else references.link(decode(written))


class _EmphasisParser:
    """Pairs the `*_~` markers of a line whose atoms (code, links, mentions, emoji) are replaced by `_ATOM_MARK`."""

    def __init__(self, text: str, atoms: Iterator[Node]) -> None:
        self.text = text
        self._atoms = atoms
        self._closers: dict[str, list[int]] = {marker: [] for marker in _STYLES}
        for closer in _CLOSER.finditer(text):
            self._closers[closer[1]].append(closer.start())

    def nodes(self, start: int, end: int, within: str = "") -> Iterator[Node]:
        for opener in _OPENER.finditer(self.text, start, end):
            marker, at = opener[1], opener.start()
            closers = self._closers[marker]
            nearest = bisect_left(closers, at + 2)
            if at < start or marker in within or nearest == len(closers) or closers[nearest] >= end:
                continue
            yield from self._literal(start, at)
            yield Node(_STYLES[marker], children=tuple(self.nodes(at + 1, closers[nearest], within + marker)))
            start = closers[nearest] + 1
        yield from self._literal(start, end)

    def _literal(self, start: int, end: int) -> Iterator[Node]:
        for index, text in enumerate(self.text[start:end].split(_ATOM_MARK)):
            if index:
                yield next(self._atoms)
            if text:
                yield Node(NodeKind.TEXT, decode(text))
