"""Standard Markdown, with tables and strikethrough.

markdown-it-py does the parsing. A text is first cut where no block can span the cut, so that a growing reply costs
only its last piece.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count, groupby

from markdown_it import MarkdownIt
from markdown_it.token import Token

from onlooker_drivers.reply.document import FlawKind, Node, NodeKind
from onlooker_drivers.reply.markup import stray_markup
from onlooker_drivers.reply.markup.parse_cache import cache_short_texts
from onlooker_drivers.reply.markup.parsed import ParsedField, flaws_of, readable
from onlooker_drivers.reply.reading import Dialect, Reading, SourceField

_OPENER = re.compile(r"(`{3,}+|~{3,}+)([^`|\n]*)(?:\n|\Z)")
_BLOCK_START = re.compile(rf"\n(?={_OPENER.pattern})|\n\n(?=\S)(?![-+*](?:\s|\Z)|\d+[.)])")
_ITEM_TEXT = r" +[^\s|][^|\n]*+(?:\n|\Z)"
_CUT = re.compile(rf"{_BLOCK_START.pattern}|\n(?=(?:[-+*]|1[.)]|(?P<later_item>\d{{1,9}}[.)])){_ITEM_TEXT})")
_DEFINITION = re.compile(r"^[ \t>*+\d.)-]*\[[^\[\]]+\]:", re.MULTILINE)
_CHECKBOXES = {"[ ] ": "☐ ", "[x] ": "☑ ", "[X] ": "☑ "}
_SPANS = {"strong": NodeKind.BOLD, "em": NodeKind.ITALIC, "s": NodeKind.STRIKE, "a": NodeKind.LINK}
_BLOCKS = {
    "paragraph": NodeKind.PARAGRAPH,
    "heading": NodeKind.HEADING,
    "blockquote": NodeKind.QUOTE,
    "bullet_list": NodeKind.LIST,
    "ordered_list": NodeKind.LIST,
    "list_item": NodeKind.ITEM,
    "table": NodeKind.TABLE,
    "tr": NodeKind.ROW,
    "th": NodeKind.CELL,
    "td": NodeKind.CELL,
}


class Flavour:
    """Plain CommonMark. A target whose Markdown has more overrides this."""

    def __init__(self) -> None:
        # Without text_join, an escaped marker stays apart from one that was left over.
        self.parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"]).disable("text_join")

    def text(self, text: str) -> Iterable[Node]:
        return [Node(NodeKind.TEXT, text)]

    def leaf(self, token: Token) -> Node:
        if token.type == "image":
            return Node(NodeKind.IMAGE)
        return Node(NodeKind.CODE if token.type == "code_inline" else NodeKind.ESCAPED, token.content)


_PLAIN = Flavour()


def read_commonmark(text: str) -> Reading:
    """How a model's answer should read."""
    source = readable(text)
    parsed = parse(source, _PLAIN)
    flaws = tuple(flaws_of(parsed, source, Dialect.MARKDOWN, "text"))
    return Reading(parsed.nodes, flaws, (SourceField("text", Dialect.MARKDOWN, text),))


def parse(source: str, flavour: Flavour) -> ParsedField:
    if "]:" in source and _DEFINITION.search(source):
        return parse_whole(source, flavour)
    nodes: list[Node] = []
    flawed: list[tuple[int, Node]] = []
    start = line = 0
    while start < len(source):
        piece, end = _next_piece(source, start, flavour)
        nodes += piece.nodes
        flawed += [(line + at, node) for at, node in piece.flawed]
        line += source.count("\n", start, end)
        start = end
    return ParsedField(tuple(_lists_joined(nodes)), tuple(flawed))


def _lists_joined(nodes: list[Node]) -> Iterator[Node]:
    for bullet, group in groupby(
        nodes, key=lambda node: node.children[0].text[-2:] if node.kind is NodeKind.LIST else ""
    ):
        if not bullet:
            yield from group
            continue
        items = [item for each in group for item in each.children]
        if bullet == ". ":
            numbers = (f"{number}. " for number in count(int(items[0].text[:-2])))
            items = [
                item if item.text == expected else replace(item, text=expected)
                for item, expected in zip(items, numbers, strict=False)
            ]
        yield Node(NodeKind.LIST, children=tuple(items))


def _next_piece(source: str, start: int, flavour: Flavour) -> tuple[ParsedField, int]:
    if opener := _OPENER.match(source, start):
        marker = opener[1]
        closer = re.compile(rf"\n {{0,3}}{marker[0]}{{{len(marker)},}}+[ \t]*(?:\n|\Z)").search(
            source, opener.end() - 1
        )
        block = _fenced(source[opener.end() : closer.start() if closer else None], opener[2], closed=bool(closer))
        return ParsedField((block,), ((0, block),) if block.flaws else ()), closer.end() if closer else len(source)
    cut = _CUT.search(source, start)
    end = cut.end() if cut else len(source)
    piece = parse_whole(source[start:end], flavour)
    # A number other than 1 does not interrupt a paragraph.
    if cut and cut["later_item"] and not (piece.nodes and piece.nodes[-1].kind is NodeKind.LIST):
        cut = _BLOCK_START.search(source, start)
        end = cut.end() if cut else len(source)
        piece = parse_whole(source[start:end], flavour)
    # The cut fell inside an indented fence.
    if piece.nodes and FlawKind.OPEN_FENCE in piece.nodes[-1].flaws:
        return parse_whole(source[start:], flavour), len(source)
    return piece, end


def _fenced(code: str, info: str, *, closed: bool) -> Node:
    language = "".join(info.split()[:1])
    return stray_markup.code_block(code.rstrip("\n"), language, *([] if closed else [FlawKind.OPEN_FENCE]))


@dataclass
class _OpenToken:
    token: Token
    children: list[Node] = field(default_factory=list)
    depth: int = 1


@cache_short_texts(entries=1024, longest=12_000)
def parse_whole(source: str, flavour: Flavour) -> ParsedField:
    stack = [_OpenToken(Token("root", "", 0))]
    flawed = []
    lines = source.split("\n")
    for token in flavour.parser.parse(source):
        kind = _BLOCKS.get(token.type.rpartition("_")[0])
        if kind and token.nesting > 0:
            stack.append(_OpenToken(token))
        elif kind:
            closed = stack.pop()
            bullet = _bullet(stack[-1]) if kind is NodeKind.ITEM else ""
            stack[-1].children.append(Node(kind, bullet, tuple(closed.children)))
        elif token.map:
            made = list(
                _leaves(token, lines, flavour, in_item=len(stack) > 2 and stack[-2].token.type == "list_item_open")
            )
            stack[-1].children += made
            last = token.map[1] - 1
            flawed += [(min(token.map[0] + at, last), node) for at, node in enumerate(made) if node.flaws]
    return ParsedField(tuple(stack[0].children), tuple(flawed))


def _bullet(within: _OpenToken) -> str:
    if within.token.type == "bullet_list_open":
        return "• "
    return f"{int(within.token.attrs.get('start', 1)) + len(within.children)}. "


def _leaves(token: Token, lines: Sequence[str], flavour: Flavour, *, in_item: bool) -> Iterator[Node]:
    if token.type == "inline":
        children = token.children or []
        if in_item and children and children[0].type == "text" and children[0].content[:4] in _CHECKBOXES:
            children[0].content = _CHECKBOXES[children[0].content[:4]] + children[0].content[4:]
        yield from _lines(children, flavour)
    elif token.type == "fence":
        assert token.map
        first, end = token.map
        body_lines = token.content.count("\n") + (token.content[-1:] not in ("", "\n"))
        closed = end - first == body_lines + 2 and lines[end - 1].rstrip().endswith(token.markup)
        yield _fenced(token.content, token.info, closed=closed)
    elif token.type == "code_block":
        yield _fenced(token.content, "", closed=True)
    elif token.type == "hr":
        yield Node(NodeKind.DIVIDER)


def _lines(tokens: Sequence[Token], flavour: Flavour) -> Iterator[Node]:
    """A node for each line. A span that crosses a line end is split; one nested in its own kind is ignored."""
    stack = [_OpenToken(Token("line", "", 0))]
    for is_text, group in groupby(tokens, key=_is_text):
        if is_text:
            text = "".join(token.content for token in group)
            in_link = any(span.token.tag == "a" for span in stack)
            stack[-1].children += [Node(NodeKind.TEXT, text)] if in_link else flavour.text(text)
            continue
        for token in group:
            if token.type in ("softbreak", "hardbreak"):
                reopened = [_OpenToken(span.token, depth=span.depth) for span in stack]
                yield _end_line(stack)
                stack = reopened
            elif not token.nesting:
                stack[-1].children.append(flavour.leaf(token))
            elif same := next((span for span in stack if span.token.tag == token.tag), None):
                same.depth += token.nesting
                if not same.depth:
                    _end_span(stack)
            else:
                stack.append(_OpenToken(token))
    yield _end_line(stack)


def _is_text(token: Token) -> bool:
    return token.type == "text" or (token.info == "entity" and token.content not in "*_~`#|<[")


def _end_span(stack: list[_OpenToken]) -> None:
    span = stack.pop()
    target = str(span.token.attrs.get("href", ""))
    stack[-1].children.append(Node(_SPANS[span.token.tag], children=tuple(span.children), detail=target))


def _end_line(stack: list[_OpenToken]) -> Node:
    while len(stack) > 1:
        _end_span(stack)
    return stray_markup.line(stack[0].children, Dialect.MARKDOWN)
