"""Text that is already styled: rich_text blocks, and plain_text, which is never styled."""

from collections.abc import Iterator
from itertools import groupby

from onlooker_drivers.slack.markup import leftovers, references
from onlooker_drivers.slack.markup.parsed import Parsed, readable
from onlooker_drivers.slack.markup.payloads import Json, objects, part, words
from onlooker_drivers.slack.markup.reading import Dialect
from onlooker_drivers.slack.markup.tree import Kind, Node, find

_STYLES = {"bold": Kind.BOLD, "italic": Kind.ITALIC, "strike": Kind.STRIKE}
_MENTIONS = {
    "user": (Kind.USER, "user_id"),
    "channel": (Kind.CHANNEL, "channel_id"),
    "usergroup": (Kind.GROUP, "usergroup_id"),
    "broadcast": (Kind.BROADCAST, "range"),
}
_Run = tuple[Json, Node]


def parse_plain(source: str) -> Parsed:
    written = references.decode(source).split("\n")
    lines = tuple(leftovers.line(references.with_links_and_emoji(each), Dialect.PLAIN_TEXT) for each in written)
    return Parsed((Node(Kind.PARAGRAPH, children=lines),), tuple(each for each in enumerate(lines) if each[1].flaws))


def parse(block: Json) -> tuple[Parsed, str]:
    """Also gives the lines as they show, which stand in for a source."""
    nodes = tuple(map(_block, objects(block.get("elements"))))
    lines: list[str] = []
    flawed = []
    for node in find(nodes, Kind.LINE, Kind.CODE_BLOCK):
        if node.flaws:
            flawed.append((len(lines), node))
        lines += node.shown.split("\n")
    return Parsed(nodes, tuple(flawed)), "\n".join(lines)


def _block(element: Json) -> Node:
    inner = objects(element.get("elements"))
    match element.get("type"):
        case "rich_text_preformatted":
            code, language = "".join(_leaf(each).shown for each in inner), words(element, "language")
            return leftovers.code_block(code, language, *(() if language else leftovers.language_tag(code)))
        case "rich_text_quote":
            return Node(Kind.QUOTE, children=(_paragraph(inner),))
        case "rich_text_list":
            offset = element.get("offset")
            ordered = element.get("style") == "ordered"
            items = [
                Node(Kind.ITEM, f"{number}. " if ordered else "• ", (_paragraph(objects(item.get("elements"))),))
                for number, item in enumerate(inner, offset + 1 if isinstance(offset, int) else 1)
            ]
            return Node(Kind.LIST, children=tuple(items), detail=words(element, "indent"))
    return _paragraph(inner)


def _paragraph(elements: list[Json]) -> Node:
    lines: list[list[_Run]] = [[]]
    for element in elements:
        style, leaf = part(element, "style"), _leaf(element)
        if leaf.kind is not Kind.TEXT:
            lines[-1].append((style, leaf))
            continue
        for index, text in enumerate(leaf.text.split("\n")):
            if index:
                lines.append([])
            if text:
                lines[-1].append((style, Node(Kind.CODE if style.get("code") else Kind.TEXT, text)))
    if len(lines) > 1 and not lines[-1]:
        lines.pop()
    made = (leftovers.line(_styled(runs, list(_STYLES)), Dialect.RICH_TEXT) for runs in lines)
    return Node(Kind.PARAGRAPH, children=tuple(made))


def _styled(runs: list[_Run], styles: list[str]) -> Iterator[Node]:
    """Neighbours that share a style become one span."""
    if not styles:
        yield from (node for _, node in runs)
        return
    for has_style, group in groupby(runs, key=lambda run: bool(run[0].get(styles[0]))):
        inner = tuple(_styled(list(group), styles[1:]))
        yield from [Node(_STYLES[styles[0]], children=inner)] if has_style else inner


def _leaf(element: Json) -> Node:
    kind, text = words(element, "type"), readable(words(element, "text"))
    if kind in _MENTIONS:
        return references.mention(_MENTIONS[kind][0], words(element, _MENTIONS[kind][1]))
    if kind == "link":
        return references.link(readable(words(element, "url")), text)
    if kind == "emoji":
        return references.emoji(f":{words(element, 'name')}:")
    return Node(Kind.TEXT, text or readable(words(element, "fallback") or words(element, "value")))
