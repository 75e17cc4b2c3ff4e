"""What Slack picks out of text in any dialect: mentions, links and emoji."""

import re
from collections.abc import Iterator

from rich.emoji import Emoji

from onlooker_drivers.reply.document import Node, NodeKind
from onlooker_drivers.reply.markup.parsed import decode
from onlooker_drivers.slack.markup.edges import split_at_fences

BRACKETED = (
    r"<(?:[@#][A-Z0-9]+|!(?:here|channel|everyone|subteam\^\w+|date\^[^<>|\n]+)"
    r"|(?:[a-z][a-z0-9+.-]{1,30}://|mailto:|tel:)[^<>|\s]+)(?:\|[^<>\n]*)?>"
)
# An address keeps a pair of brackets, and leaves behind the punctuation and markers that close around it.
_IN_ADDRESS = r"(?:(?!&[lg]t;)[^\s<>|`()\u3000-\u303f\uff00-\uffef]|\([^\s<>|`()]*\))"
MRKDWN_ADDRESS = rf"(?<![A-Za-z0-9])https?://{_IN_ADDRESS}+(?<![.,;:!?'\"_~\]])"
"""In mrkdwn it takes a star that touches its end, so that bold around it never closes."""
_ADDRESS = rf"{MRKDWN_ADDRESS}(?<!\*)"
SHORTCODE = r"(?<![A-Za-z0-9]):[+-]?[a-z0-9][a-z0-9_+-]{0,60}:(?::skin-tone-[2-6]:)?(?![0-9])"
_UNBRACKETED = re.compile(f"({_ADDRESS}|{SHORTCODE})")
_BARE_BROADCAST = re.compile(r"`[^`\n]+`|<[^<>\n]*>|(?<![^\s(*_~>])@(here|channel|everyone)(?![^\W_]|-)")
_SKIN_TONES = dict(zip("23456", "🏻🏼🏽🏾🏿", strict=True))


def with_live_broadcasts(mrkdwn: str) -> str:
    """Slack's "automatic parsing", which makes a ping of a plain @here outside code."""
    return "```".join(
        part if index % 2 else _BARE_BROADCAST.sub(lambda found: f"<!{found[1]}>" if found[1] else found[0], part)
        for index, part in enumerate(split_at_fences(mrkdwn))
    )


def link(target: str, label: str = "") -> Node:
    return Node(NodeKind.LINK, label or target.removeprefix("mailto:"), detail=target)


def mention(kind: NodeKind, identifier: str, label: str = "") -> Node:
    sign = "#" if kind is NodeKind.CHANNEL else "@"
    return Node(kind, sign + (label.removeprefix(sign) or identifier), detail=identifier)


def emoji(shortcode: str) -> Node:
    """A name that is not known, such as a workspace's own, stays as it was written."""
    name, _, tone = shortcode.strip(":").partition("::skin-tone-")
    glyph = Emoji.replace(f":{name}:")
    if glyph.startswith(":"):
        return Node(NodeKind.EMOJI, shortcode, detail=name)
    return Node(NodeKind.EMOJI, glyph + _SKIN_TONES.get(tone, ""), detail=name)


def bracketed(written: str) -> Node:
    target, _, label = map(decode, written[1:-1].partition("|"))
    sign, name = target[0], target[1:]
    if sign in "@#":
        return mention(NodeKind.USER if sign == "@" else NodeKind.CHANNEL, name, label)
    if sign != "!":
        return link(target, label)
    if name.startswith("date^"):
        return Node(NodeKind.TEXT, label)
    if name.startswith("subteam^"):
        return mention(NodeKind.GROUP, name.removeprefix("subteam^"), label)
    return mention(NodeKind.BROADCAST, name)


def with_links_and_emoji(text: str) -> Iterator[Node]:
    for index, part in enumerate(_UNBRACKETED.split(text) if ":" in text else [text]):
        if index % 2:
            yield emoji(part) if part[0] == ":" else link(part)
        elif part:
            yield Node(NodeKind.TEXT, part)
