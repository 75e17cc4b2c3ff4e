"""How Slack rewrites the text that it is sent."""

import html
import re

_REFERENCE = r"<(?:[@#!]|[A-Za-z][\w+.-]{0,30}:)[^\s<>|]*(?:\|[^<>\n]*)?>"
_ADDRESS = r"\bhttps?://[^\s<>|`]*[^\s<>|`.,;:!?'\")\]_~]"
_SENT = re.compile(rf"({_REFERENCE})|({_ADDRESS})|&(?:amp|lt|gt);|[&<>]")
_TYPED = re.compile(r"<[@#][A-Z0-9]+(?:\|[^<>\n]*)?>|[&<>]")
_STRAY_AMPERSAND = re.compile(r"&(?!amp;|lt;|gt;)")
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}


def as_stored(text: str, link: bool = True) -> str:
    """Stray `& < >` become entities, and bare addresses become links."""

    def rewrite(found: re.Match[str]) -> str:
        if found[1] or found[2]:
            address = _STRAY_AMPERSAND.sub("&amp;", found[0])
            return f"<{address}>" if found[2] and link else address
        return _ENTITIES.get(found[0], found[0])

    return _SENT.sub(rewrite, text) if any(mark in text for mark in ("&", "<", ">", "://")) else text


def escaped(text: str) -> str:
    return html.escape(text, quote=False)


def as_typed(text: str) -> str:
    """What a client sends for the text in its composer, where only mentions of people and channels are live."""
    return _TYPED.sub(lambda found: _ENTITIES.get(found[0], found[0]), text)
