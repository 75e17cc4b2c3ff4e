"""Reads a reply's part of a page as the checks read any reply, and finds the markup that shows in it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain

from onlooker_drivers.reply.document import Control, FlawKind, Node, NodeKind, find
from onlooker_drivers.reply.markup import stray_markup
from onlooker_drivers.reply.markup.parsed import ParsedField, flaws_of, readable
from onlooker_drivers.reply.reading import Dialect, Reading, SourceField
from onlooker_drivers.reply.words import letters
from onlooker_drivers.screen.chat.page_tree import PageNode

_STYLES = {"b": NodeKind.BOLD, "i": NodeKind.ITALIC, "s": NodeKind.STRIKE}
_SPACES = re.compile(r"[ \t\r\n]+")
_TELLING = 12
_MARKERS = {
    FlawKind.OPEN_FENCE: re.compile(r"```|~~~"),
    FlawKind.OPEN_CODE: re.compile(r"`"),
    FlawKind.OPEN_EMPHASIS: re.compile(r"\*\*|~~"),
    FlawKind.OPEN_LINK: re.compile(r"\]\("),
    FlawKind.RAW_HTML: re.compile(r"</?[a-z]\w*(?= [^<>]*$|$)"),
}
_NEVER_MEANT = (FlawKind.SPLIT_CHARACTER, FlawKind.RAW_LATEX, FlawKind.RAW_HTML)


class PageReader:
    """Where the scripted answer is known, a marker is a flaw unless that answer shows it too."""

    def __init__(self, intended: Reading | None) -> None:
        self._intended = intended
        blocks = intended.code_blocks if intended else ()
        self._languages = {block.language.casefold() for block in blocks if block.language}
        self._code = letters("\n".join(block.text for block in blocks))
        self._prose = letters("\n".join(node.shown for node in find(intended.nodes, NodeKind.LINE))) if intended else ""
        self._nodes = cache(self._read_block)
        self._line = cache(self._read_line)
        self._flawed = cache(self._find_flawed)
        self._is_prose = cache(lambda line: len(said := letters(line)) >= _TELLING and self._is_only_in_prose(said))

    def read(self, parts: Sequence[PageNode]) -> Reading:
        nodes = tuple(chain.from_iterable(map(self._nodes, parts)))
        text = Reading(nodes).text
        flawed = []
        for node in chain.from_iterable(filter(None, map(self._flawed, parts))):
            flawed.append((text.count("\n", 0, max(0, text.find(node.shown))), node))
        flaws = tuple(flaws_of(ParsedField(nodes, tuple(flawed)), text, Dialect.PLAIN_TEXT, "text"))
        return Reading(nodes, flaws, (SourceField("text", Dialect.PLAIN_TEXT, text),))

    def _find_flawed(self, part: PageNode) -> list[Node]:
        return [node for node in find(self._nodes(part), NodeKind.LINE, NodeKind.CODE_BLOCK) if node.flaws]

    def _read_block(self, block: PageNode) -> tuple[Node, ...]:
        if block.kind == "code_block":
            return (self._code_block(block),)
        if block.is_leaf:
            inner = self._lines_of(block)
        else:
            inner = tuple(node for _, part in block.parts for node in self._nodes(part))
        if block.kind in ("box", "side", "span", "link", "code", "paragraph", "field") or not inner:
            return inner
        if block.kind == "table":
            inner = tuple(find(inner, NodeKind.ROW))
        return (Node(NodeKind(block.kind), (block.detail or "• ") if block.kind == "item" else "", inner),)

    def _code_block(self, block: PageNode) -> Node:
        text = readable(block.text).replace("\u00a0", " ").replace("\u200b", "").rstrip("\n")
        spilled = [FlawKind.SPILLED_PROSE] if self._code and any(map(self._is_prose, text.split("\n"))) else []
        return replace(stray_markup.code_block(text, "", *spilled), detail="coloured" * (len(block.colours) > 1))

    def _lines_of(self, block: PageNode) -> tuple[Node, ...]:
        if block.text.strip().casefold() in self._languages and letters(block.text) not in self._prose:
            return (Node(NodeKind.CONTROL, block.text.strip()),)
        lines: list[list[Node]] = [[]]
        for node in _inline(block):
            if node is None:
                lines.append([])
            else:
                lines[-1].append(node)
        read = tuple(self._line(line) for line in map(_trimmed, lines) if line)
        buttons = (Node(NodeKind.CONTROL, control=Control("button", label)) for label in block.buttons if label)
        return (*([Node(NodeKind.PARAGRAPH, children=read)] if read else []), *buttons)

    def _read_line(self, nodes: tuple[Node, ...]) -> Node:
        line = stray_markup.line(nodes, Dialect.PLAIN_TEXT)
        if not self._intended:
            return line
        meant, prose = self._intended.prose, line.prose
        flaws = [kind for kind in line.flaws if kind in _NEVER_MEANT or prose.strip() not in meant]
        if not flaws:
            shown = (kind for kind, marker in _MARKERS.items() if any(m not in meant for m in marker.findall(prose)))
            flaws = list(shown)[:1]
        said = letters(prose)
        if not flaws and len(said) >= _TELLING and said in self._code and said not in self._prose:
            flaws = [FlawKind.SPILLED_CODE]
        return replace(line, flaws=tuple(flaws))

    def _is_only_in_prose(self, said: str) -> bool:
        return said in self._prose and said not in self._code


def _inline(node: PageNode) -> Iterator[Node | None]:
    """Its runs of text, and None for each line end."""
    for child in node.children:
        if isinstance(child, str):
            lines = readable(child).split("\n") if node.keeps_lines else [_SPACES.sub(" ", readable(child))]
            for number, line in enumerate(lines):
                yield from [None] * bool(number)
                yield from [_styled(line, node.styles)] * bool(line)
        elif child.kind == "break":
            yield None
        elif child.kind == "code":
            yield Node(NodeKind.CODE, readable(child.text))
        elif child.kind == "link":
            yield Node(NodeKind.LINK, children=_trimmed(filter(None, _inline(child)), ""), detail=child.detail)
        elif child.kind != "button":
            yield from _inline(child)


def _styled(text: str, styles: str) -> Node:
    node = Node(NodeKind.TEXT, text)
    for style in styles:
        node = Node(_STYLES[style], children=(node,))
    return node


def _trimmed(nodes: "Sequence[Node] | Iterator[Node]", edges: str = " ") -> tuple[Node, ...]:
    """Neighbours of one style as one node, as a page may put each word in an element of its own."""
    joined: list[Node] = []
    for node in nodes:
        if joined and node.kind is joined[-1].kind is NodeKind.TEXT:
            joined[-1] = Node(NodeKind.TEXT, joined[-1].text + node.text)
        elif joined and node.kind is joined[-1].kind and node.kind in _STYLES.values():
            joined[-1] = Node(node.kind, children=_trimmed([*joined[-1].children, *node.children], ""))
        else:
            joined.append(node)
    if joined and joined[-1].kind is NodeKind.TEXT:
        joined[-1] = Node(NodeKind.TEXT, joined[-1].text.rstrip(edges))
    return tuple(joined) if any(node.shown.strip(edges) for node in joined) else ()
