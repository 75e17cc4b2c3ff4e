"""What Slack makes of a message's markup: rich_text, header and table blocks, and a lossy `text`."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import groupby

from onlooker_drivers.reply.document import Node, NodeKind, find
from onlooker_drivers.reply.markup.parsed import decode
from onlooker_drivers.slack.markup import commonmark, mrkdwn, references
from onlooker_drivers.slack.markup.escaping import as_stored, escaped
from onlooker_drivers.slack.model.journal import Json, MessageVersion

_STYLES = {NodeKind.BOLD: ("bold", "*"), NodeKind.ITALIC: ("italic", "_"), NodeKind.STRIKE: ("strike", "~")}
_MENTIONS = {
    NodeKind.USER: ("user", "user_id", "@"),
    NodeKind.CHANNEL: ("channel", "channel_id", "#"),
    NodeKind.GROUP: ("usergroup", "usergroup_id", "!subteam^"),
    NodeKind.BROADCAST: ("broadcast", "range", "!"),
}
_OWN_BLOCK = (NodeKind.HEADING, NodeKind.TABLE, NodeKind.DIVIDER)
_LONE_EMOJI = re.compile(r"(?<!\S)[\u2600-\u27bf\U0001f300-\U0001faff](?![^\s.,!?])")
_LINE_END = {"type": "text", "text": "\n"}


def translated(version: MessageVersion) -> tuple[str, list[Json]]:
    """The text and the blocks that are read back."""
    text = as_stored(version.text)
    if not version.blocks:
        styled = list(_blocks(mrkdwn.parse(version.text).nodes)) if version.mrkdwn else []
        plain = _rich_text([_section([{"type": "text", "text": decode(version.text)}])])
        return _LONE_EMOJI.sub(_shortcode, text), styled or ([plain] if text else [])
    blocks: list[Json] = []
    rendition: list[str] = []
    for block in version.blocks:
        if block["type"] == "markdown":
            nodes = commonmark.parse(block["text"]).nodes
            blocks += _blocks(nodes)
            rendition += map(_as_mrkdwn, nodes)
        else:
            blocks.append(block)
            rendition += [escaped(block["title"])] if block["type"] == "task_card" else []
    return text or "\n\n".join(filter(None, rendition)), blocks


def _shortcode(found: re.Match[str]) -> str:
    name = f":{unicodedata.name(found[0], '').lower().replace(' ', '_')}:"
    return name if references.emoji(name).text == found[0] else found[0]


def _blocks(nodes: Sequence[Node]) -> Iterator[Json]:
    for apart, group in groupby(nodes, key=lambda node: node.kind in _OWN_BLOCK):
        if apart:
            yield from map(_own_block, group)
        else:
            yield _rich_text([element for node in group for element in _elements(node)])


def _own_block(node: Node) -> Json:
    if node.kind is NodeKind.HEADING:
        return {"type": "header", "text": {"type": "plain_text", "text": node.shown}}
    if node.kind is NodeKind.TABLE:
        rows = [[_rich_text([_section(_lines([cell]))]) for cell in row.children] for row in node.children]
        return {"type": "table", "rows": rows}
    return {"type": "divider"}


def _rich_text(elements: list[Json]) -> Json:
    return {"type": "rich_text", "elements": elements}


def _section(elements: list[Json], kind: str = "section") -> Json:
    return {"type": f"rich_text_{kind}", "elements": elements}


def _elements(node: Node, indent: int = 0) -> Iterator[Json]:
    if node.kind is NodeKind.CODE_BLOCK:
        language = {"language": node.detail} if node.detail else {}
        yield _section([{"type": "text", "text": node.text}], "preformatted") | language
    elif node.kind is NodeKind.LIST:
        yield from _list(node, indent)
    else:
        yield _section(_lines([node]), "quote" if node.kind is NodeKind.QUOTE else "section")


def _list(node: Node, indent: int) -> Iterator[Json]:
    """rich_text has no nesting: a list is interrupted by what its items hold, and then goes on."""
    run: Json | None = None
    for item in node.children:
        inner = [child for child in item.children if child.kind in (NodeKind.LIST, NodeKind.CODE_BLOCK)]
        if not run:
            number = item.text.rstrip(". ")
            style = {"style": "ordered", "offset": int(number) - 1} if number.isdecimal() else {"style": "bullet"}
            run = {**_section([], "list"), **style, "indent": indent}
        run["elements"].append(_section(_lines([child for child in item.children if child not in inner])))
        if inner:
            yield run
            run = None
            for child in inner:
                yield from _elements(child, indent + 1)
    if run:
        yield run


def _lines(nodes: Sequence[Node]) -> list[Json]:
    elements: list[Json] = []
    for line in find(nodes, NodeKind.LINE, NodeKind.CODE_BLOCK):
        elements += [*_runs(line, {}), _LINE_END]
    return elements[:-1]


def _runs(node: Node, style: Json) -> Iterator[Json]:
    if node.kind in (NodeKind.CODE, NodeKind.CODE_BLOCK):
        style = {**style, "code": True}
    elif node.kind in _STYLES:
        style = {**style, _STYLES[node.kind][0]: True}
    styled = {"style": style} if style else {}
    if node.kind in _MENTIONS:
        kind, field, _ = _MENTIONS[node.kind]
        yield {"type": kind, field: node.detail, **styled}
    elif node.kind is NodeKind.LINK:
        yield {"type": "link", "url": node.detail, "text": node.shown, **styled}
    elif node.kind is NodeKind.EMOJI:
        yield {"type": "emoji", "name": node.detail, **styled}
    elif node.children:
        for child in node.children:
            yield from _runs(child, style)
    elif node.text:
        yield {"type": "text", "text": node.text, **styled}


def _as_mrkdwn(node: Node) -> str:
    parts = [_as_mrkdwn(child) for child in node.children]
    match node.kind:
        case NodeKind.TABLE | NodeKind.DIVIDER:
            return ""
        case NodeKind.CODE_BLOCK:
            return f"```{escaped(node.text)}```"
        case NodeKind.CODE:
            return f"`{escaped(node.text)}`"
        case NodeKind.LINK:
            return f"<{escaped(node.detail)}|{escaped(node.shown)}>"
        case NodeKind.EMOJI:
            return f":{node.detail}:"
        case NodeKind.LINE:
            return "".join(parts)
        case kind if kind in _STYLES:
            return f"{_STYLES[kind][1]}{''.join(parts)}{_STYLES[kind][1]}"
        case kind if kind in _MENTIONS:
            return f"<{_MENTIONS[kind][2]}{node.detail}>"
    return escaped(node.text) + "\n".join(parts)
