"""Markdown as `markdown` blocks and streams carry it: with Slack's mentions, links and emoji."""

import re
from collections.abc import Iterable
from functools import partial

from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from onlooker_drivers.reply.document import Node
from onlooker_drivers.reply.markup import commonmark
from onlooker_drivers.slack.markup import references

_BRACKETED = re.compile(references.BRACKETED)


def _slack_reference(state: StateInline, silent: bool) -> bool:
    found = _BRACKETED.match(state.src, state.pos, state.posMax)
    if not found:
        return False
    if not silent:
        state.push("slack_reference", "", 0).content = found[0]
    state.pos = found.end()
    return True


class _SlackFlavour(commonmark.Flavour):
    def __init__(self) -> None:
        super().__init__()
        self.parser.inline.ruler.before("autolink", "slack_reference", _slack_reference)

    def text(self, text: str) -> Iterable[Node]:
        return references.with_links_and_emoji(text)

    def leaf(self, token: Token) -> Node:
        if token.type == "slack_reference":
            return references.bracketed(token.content)
        if token.type == "image":
            return references.link(str(token.attrs["src"]), token.content)
        return super().leaf(token)


FLAVOUR = _SlackFlavour()
parse = partial(commonmark.parse, flavour=FLAVOUR)
parse_whole = partial(commonmark.parse_whole, flavour=FLAVOUR)
