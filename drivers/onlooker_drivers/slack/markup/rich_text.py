"""Text that is already styled: rich_text blocks, and plain_text, which is never styled."""

from collections.abc import Iterator
from itertools import groupby

from onlooker_drivers.reply.document import Node, NodeKind, find
from onlooker_drivers.reply.markup import stray_markup
from onlooker_drivers.reply.markup.parsed import ParsedField, decode, readable
from onlooker_drivers.reply.reading import Dialect
from onlooker_drivers.slack.markup import references
from onlooker_drivers.slack.markup.payloads import Json, object_at, objects, text_at

_STYLES = {"bold": NodeKind.BOLD, "italic": NodeKind.ITALIC, "strike": NodeKind.STRIKE}
_MENTIONS = {
    "user": (NodeKind.USER, "user_id"),
    "channel": (NodeKind.CHANNEL, "channel_id"),
    "usergroup": (NodeKind.GROUP, "usergroup_id"),
    "broadcast": (NodeKind.BROADCAST, "range"),
}
_Run = tuple[Json, Node]


def parse_plain(source: str) -> ParsedField:
    written = decode(source).split("\n")
    lines = tuple(stray_markup.line(references.with_links_and_emoji(each), Dialect.PLAIN_TEXT) for each in written)
    return ParsedField(
        (Node(NodeKind.PARAGRAPH, children=lines),), tuple(each for each in enumerate(lines) if each[1].flaws)
    )


def parse(block: Json) -> tuple[ParsedField, str]:
    """The parsed block, and its visible text, which serves as its source."""
    nodes = tuple(map(_block, objects(block.get("elements"))))
    lines: list[str] = []
    flawed = []
    for node in find(nodes, NodeKind.LINE, NodeKind.CODE_BLOCK):
        if node.flaws:
            flawed.append((len(lines), node))
        lines += node.shown.split("\n")
    return ParsedField(nodes, tuple(flawed)), "\n".join(lines)


def _block(element: Json) -> Node:
    inner = objects(element.get("elements"))
    match element.get("type"):
        case "rich_text_preformatted":
            code, language = "".join(_leaf(each).shown for each in inner), text_at(element, "language")
            return stray_markup.code_block(code, language, *(() if language else stray_markup.language_tag(code)))
        case "rich_text_quote":
            return Node(NodeKind.QUOTE, children=(_paragraph(inner),))
        case "rich_text_list":
            offset = element.get("offset")
            ordered = element.get("style") == "ordered"
            items = [
                Node(NodeKind.ITEM, f"{number}. " if ordered else "• ", (_paragraph(objects(item.get("elements"))),))
                for number, item in enumerate(inner, offset + 1 if isinstance(offset, int) else 1)
            ]
            return Node(NodeKind.LIST, children=tuple(items), detail=text_at(element, "indent"))
    return _paragraph(inner)


def _paragraph(elements: list[Json]) -> Node:
    lines: list[list[_Run]] = [[]]
    for element in elements:
        style, leaf = object_at(element, "style"), _leaf(element)
        if leaf.kind is not NodeKind.TEXT:
            lines[-1].append((style, leaf))
            continue
        for index, text in enumerate(leaf.text.split("\n")):
            if index:
                lines.append([])
            if text:
                lines[-1].append((style, Node(NodeKind.CODE if style.get("code") else NodeKind.TEXT, text)))
    if len(lines) > 1 and not lines[-1]:
        lines.pop()
    made = (stray_markup.line(_styled(runs, list(_STYLES)), Dialect.RICH_TEXT) for runs in lines)
    return Node(NodeKind.PARAGRAPH, children=tuple(made))


def _styled(runs: list[_Run], styles: list[str]) -> Iterator[Node]:
    """Neighbours that share a style become one span."""
    if not styles:
        yield from (node for _, node in runs)
        return
    for has_style, group in groupby(runs, key=lambda run: bool(run[0].get(styles[0]))):
        inner = tuple(_styled(list(group), styles[1:]))
        yield from [Node(_STYLES[styles[0]], children=inner)] if has_style else inner


def _leaf(element: Json) -> Node:
    kind, text = text_at(element, "type"), readable(text_at(element, "text"))
    if kind in _MENTIONS:
        return references.mention(_MENTIONS[kind][0], text_at(element, _MENTIONS[kind][1]))
    if kind == "link":
        return references.link(readable(text_at(element, "url")), text)
    if kind == "emoji":
        return references.emoji(f":{text_at(element, 'name')}:")
    return Node(NodeKind.TEXT, text or readable(text_at(element, "fallback") or text_at(element, "value")))
