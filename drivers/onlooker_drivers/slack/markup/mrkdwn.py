"""Slack's own dialect. It has no published grammar; docs/markup.md lists what is assumed."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import groupby

from onlooker_drivers.reply.document import FlawKind, Node, NodeKind
from onlooker_drivers.reply.markup import stray_markup
from onlooker_drivers.reply.markup.parse_cache import cache_short_texts
from onlooker_drivers.reply.markup.parsed import ParsedField, decode
from onlooker_drivers.reply.reading import Dialect
from onlooker_drivers.slack.markup import edges, references
from onlooker_drivers.slack.markup.references import BRACKETED, MRKDWN_ADDRESS, SHORTCODE

_STYLES = {"*": NodeKind.BOLD, "_": NodeKind.ITALIC, "~": NodeKind.STRIKE}
_ATOM = re.compile(rf"((?<!`)`[^`]++`(?!`)|{BRACKETED}|{MRKDWN_ADDRESS}|{SHORTCODE})")
_CODE_MARK = "\ufdd6"
_ATOM_MARK = re.compile(f"[{_CODE_MARK}{edges.REFERENCE_MARK}]")
_OPENER = re.compile(r"([*_~])(?<!\1\1)(?!\1|\s|$)")
_CLOSER = re.compile(rf"([*_~])(?<!\1\1)(?={edges.AFTER_A_MARKER.pattern}|$)")
_QUOTE = re.compile(r"((?:>|&gt;){3}|>|&gt;) ?")
_LINK_IN_CODE = re.compile(r"<(?:https?://|mailto:)[^<>|\s]+\|([^<>\n]+)>|<(https?://[^<>|\s]+)>")


def parse(source: str) -> ParsedField:
    parts = list(edges.split_at_fences(source))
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


@cache_short_texts(entries=256, longest=12_000)
def _code_block(written: str) -> Node:
    text = _code(written).removeprefix("\n").removesuffix("\n")
    # A fence is three backticks, so the rest of a longer one shows in the block.
    leftover = (FlawKind.OPEN_CODE,) if written.startswith("`") and written.endswith("\n`") else ()
    return stray_markup.code_block(text, "", *leftover, *stray_markup.language_tag(written))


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
    parts = _ATOM.split(_ATOM_MARK.sub("", source[quote.end() if quote else 0 :]))
    atoms = parts[1::2]
    parts[1::2] = [_CODE_MARK if atom[0] == "`" else edges.REFERENCE_MARK for atom in atoms]
    emphasis = _EmphasisParser("".join(parts), map(_atom, atoms))
    return decode(quote[1]) if quote else "", stray_markup.line(emphasis.nodes(0, len(emphasis.text)), Dialect.MRKDWN)


def _atom(written: str) -> Node:
    if written[0] == "`":
        return Node(NodeKind.CODE, _code(written[1:-1]))
    if written[0] == "<":
        return references.bracketed(written)
    return references.emoji(written) if written[0] == ":" else references.link(decode(written))


class _EmphasisParser:
    """Pairs the `*_~` markers of a line whose atoms (code, links, mentions, emoji) are each replaced by a mark."""

    def __init__(self, text: str, atoms: Iterator[Node]) -> None:
        self.text = text
        self._atoms = atoms
        self._closers: dict[str, list[int]] = {marker: [] for marker in _STYLES}
        for closer in _CLOSER.finditer(text):
            self._closers[closer[1]].append(closer.start())

    def nodes(self, start: int, end: int, within: str = "") -> Iterator[Node]:
        """The nodes of a line, or of the inside of a span. Either way, its two ends count as edges."""
        done = start
        for opener in _OPENER.finditer(self.text, start, end):
            marker, at = opener[1], opener.start()
            if at < done or marker in within or not (at == start or edges.BEFORE_A_MARKER.match(self.text, at - 1)):
                continue
            if closer := self._closer(marker, at + 2, end):
                yield from self._literal(done, at)
                yield Node(_STYLES[marker], children=tuple(self.nodes(at + 1, closer, within + marker)))
                done = closer + 1
        yield from self._literal(done, end)

    def _closer(self, marker: str, start: int, end: int) -> int | None:
        closers = self._closers[marker]
        nearest = bisect_left(closers, start)
        if nearest < len(closers) and closers[nearest] < end:
            return closers[nearest]
        return end - 1 if start < end and self.text[end - 1] == marker != self.text[end - 2] else None

    def _literal(self, start: int, end: int) -> Iterator[Node]:
        for index, text in enumerate(_ATOM_MARK.split(self.text[start:end])):
            if index:
                yield next(self._atoms)
            if text:
                yield Node(NodeKind.TEXT, decode(text))
