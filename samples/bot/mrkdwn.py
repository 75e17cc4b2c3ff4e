"""Turns Markdown into Slack's mrkdwn."""

import re
from collections.abc import Iterator
from functools import lru_cache
from html import escape

from drafts import MARKDOWN, Section
from markdown_it.tree import SyntaxTreeNode
from wcwidth import wcswidth

FENCE = "```"

_INVISIBLE = "\u200b"
_OPENS, _CLOSES = "\x01", "\x02"
_STYLES = {"strong": "*", "em": "_", "s": "~"}
_REFERENCE = re.compile(r"&lt;([@#][A-Z0-9]+)&gt;")
_BROADCAST = re.compile(r"(`+).+?\1|<!(channel|here|everyone)(?:\|[^>]*)?>|(?<!\w)@(channel|here|everyone)\b")
# CommonMark does not see bold whose inside ends in punctuation and whose outside touches a letter, as is usual in CJK.
_MISSED_BOLD = re.compile(r"\*\*(\S(?:[^*]*\S)?)\*\*")
# A bare address would take the closing star into its link.
_LAST_ADDRESS = re.compile(r"(?<![<|])(https?://[^\s<>|`]*[^\s<>|`.,;:!?)_~])(?=[.,;:!?)_~]*$)")


def without_broadcasts(markdown: str) -> str:
    return _BROADCAST.sub(lambda found: found[0] if found[1] else f"@{_INVISIBLE}{found[2] or found[3]}", markdown)


@lru_cache(maxsize=1024)
def convert(section: Section) -> tuple[Section, ...]:
    """Prose may become several sections, since a table turns into code."""
    if section.fence:
        return (Section(_code(section.text), FENCE, growing=section.growing),)
    tree = SyntaxTreeNode(MARKDOWN.parse(without_broadcasts(section.text)))
    return tuple(
        Section(_code(_table(node)), FENCE) if node.type == "table" else Section(_block(node)) for node in tree.children
    )


def to_mrkdwn(markdown: str) -> str:
    return _block(SyntaxTreeNode(MARKDOWN.parse(without_broadcasts(markdown))))


def _code(text: str) -> str:
    return re.sub(r"`(?=``)", f"`{_INVISIBLE}", escape(text, quote=False))


def _block(node: SyntaxTreeNode) -> str:
    match node.type:
        case "paragraph":
            return _set_apart(_inline(node))
        case "heading":
            return _set_apart(_styled("*", _inline(node, within="*")))
        case "bullet_list" | "ordered_list":
            return "\n".join(_items(node))
        case "blockquote":
            return "\n".join(f"> {line}" for child in node.children for line in _block(child).split("\n"))
        case "fence" | "code_block" | "table":
            text = _table(node) if node.type == "table" else node.content.rstrip("\n")
            return f"{FENCE}\n{_code(text)}\n{FENCE}"
        case "hr":
            return "─" * 12
    return "\n\n".join(map(_block, node.children))


def _items(node: SyntaxTreeNode) -> Iterator[str]:
    for number, item in enumerate(node.children, int(node.attrs.get("start", 1))):
        bullet = f"{number}." if node.type == "ordered_list" else "•"
        yield f"{bullet} " + "\n".join(map(_block, item.children)).replace("\n", "\n    ")


def _table(node: SyntaxTreeNode) -> str:
    rows = [[_plain(cell) for cell in row.children] for row in node.walk() if row.type == "tr"]
    widths = [max(map(wcswidth, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    padded = ([cell + " " * (width - wcswidth(cell)) for cell, width in zip(row, widths, strict=True)] for row in rows)
    return "\n".join(" | ".join(row).rstrip() for row in padded)


def _plain(node: SyntaxTreeNode) -> str:
    return "".join(leaf.content for leaf in node.walk() if leaf.type in ("text", "code_inline"))


def _inline(node: SyntaxTreeNode, within: str = "") -> str:
    match node.type:
        case "text":
            text = _REFERENCE.sub(r"<\1>", escape(node.content, quote=False))
            return _MISSED_BOLD.sub(lambda found: _styled("*", found[1]), text)
        case "code_inline":
            return _styled("`", escape(node.content, quote=False).replace("`", "ˋ"))
        case "softbreak" | "hardbreak":
            return "\n"
        case "link" | "image":
            url, label = (escape(str(text), quote=False) for text in (next(iter(node.attrs.values())), _plain(node)))
            # Anything else between angle brackets, such as !channel, would be a command to Slack.
            if not re.match(r"https?://|mailto:", url):
                return label
            return f"<{url}|{label}>" if label and label != url else f"<{url}>"
    marker = _STYLES.get(node.type, "")
    inner = "".join(_inline(child, within + marker) for child in node.children)
    return inner if marker in within else _styled(marker, inner)


def _styled(marker: str, text: str) -> str:
    """A style ends with its line."""
    lines = (line.strip().removeprefix(_OPENS).removesuffix(_CLOSES) for line in text.split("\n"))
    if marker == "*":
        lines = (_LAST_ADDRESS.sub(r"<\1>", line) for line in lines)
    return "\n".join(f"{_OPENS}{marker}{line}{marker}{_CLOSES}" if line else "" for line in lines)


def _set_apart(text: str) -> str:
    """Slack shows a marker that touches a letter, instead of obeying it."""
    text = re.sub(rf"(?<=[^\s(\[]){_OPENS}|{_CLOSES}(?=[^\s.,:;!?)\]])", " ", text)
    return text.replace(_OPENS, "").replace(_CLOSES, "")
