"""What a reader sees in one version of one message. Each property is computed on demand."""

import re
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from onlooker_drivers.reply.document import Control, FlawKind, Node, NodeKind, find

__all__ = [
    "Code",
    "Control",
    "Dialect",
    "Flaw",
    "FlawKind",
    "Link",
    "Mention",
    "Reading",
    "SourceField",
    "Table",
    "Task",
]

_TYPED_ITEM = re.compile(r"\s*(?:[•◦▪▫‣●○■–*+-]|\d{1,3}[.)])\s+(\S.*)")


class Dialect(StrEnum):
    MRKDWN = "mrkdwn"
    MARKDOWN = "markdown"
    RICH_TEXT = "rich_text"
    PLAIN_TEXT = "plain_text"


@dataclass(frozen=True)
class SourceField:
    """One text field of a message, which is parsed by itself."""

    path: str
    """`text`, `blocks[0].text`, `attachments[1].fields[0].value` …"""
    dialect: Dialect
    source: str


@dataclass(frozen=True)
class Flaw:
    kind: FlawKind
    field: str
    """The path of its field."""
    line: int
    """Counted from 1 within the field."""
    excerpt: str
    """That line, shortened. For an open fence, the next lines too."""
    has_body: bool = True
    """False for a fence or backtick that was just opened, with nothing in it yet."""

    def __str__(self) -> str:
        return f"{self.kind.value} (line {self.line} of {self.field})"


@dataclass(frozen=True)
class Code:
    text: str
    """The code with its indentation, and without the line ends that touch the fences."""
    language: str = ""
    closed: bool = True


@dataclass(frozen=True)
class Link:
    target: str
    label: str


@dataclass(frozen=True)
class Mention:
    kind: str
    """user, channel or group."""
    id: str


@dataclass(frozen=True)
class Table:
    rows: tuple[tuple[str, ...], ...]
    """The header row comes first."""


@dataclass(frozen=True)
class Task:
    title: str
    status: str
    """pending, in_progress, complete or error."""


@dataclass(frozen=True)
class Reading:
    nodes: tuple[Node, ...] = ()
    flaws: tuple[Flaw, ...] = ()
    fields: tuple[SourceField, ...] = ()

    @cached_property
    def text(self) -> str:
        """All that shows: no markers that style something, entities decoded, emoji as glyphs, mentions as `@U123`."""
        return "\n".join(filter(None, [node.shown for node in self.nodes]))

    @cached_property
    def body(self) -> str:
        """The text without controls and task cards, which come and go: the answer itself."""
        return "\n".join(filter(None, [node.body for node in self.nodes]))

    @cached_property
    def prose(self) -> str:
        """The body outside code."""
        return "\n".join(filter(None, [node.prose for node in self.nodes]))

    @cached_property
    def code_blocks(self) -> tuple[Code, ...]:
        """The code blocks. An unclosed mrkdwn fence makes no block: Slack shows its backticks."""
        found = find(self.nodes, NodeKind.CODE_BLOCK)
        return tuple(Code(node.text, node.detail, FlawKind.OPEN_FENCE not in node.flaws) for node in found)

    @property
    def open_fences(self) -> tuple[Flaw, ...]:
        return tuple(flaw for flaw in self.flaws if flaw.kind is FlawKind.OPEN_FENCE)

    @property
    def has_code(self) -> bool:
        """Whether there is a code block or a fence, closed or not."""
        return bool(self.open_fences) or any(NodeKind.CODE_BLOCK in node.kinds for node in self.nodes)

    @property
    def balanced(self) -> bool:
        """Whether every fence, span, link and mention is closed, as a finished message's must be."""
        return not any(flaw.kind.is_open for flaw in self.flaws)

    @property
    def inline_code(self) -> tuple[str, ...]:
        return self._shown(NodeKind.CODE)

    @property
    def bold(self) -> tuple[str, ...]:
        return self._shown(NodeKind.BOLD)

    @property
    def italic(self) -> tuple[str, ...]:
        return self._shown(NodeKind.ITALIC)

    @property
    def strike(self) -> tuple[str, ...]:
        return self._shown(NodeKind.STRIKE)

    @property
    def headings(self) -> tuple[str, ...]:
        """Markdown headings and header blocks. mrkdwn has none: a bot writes a bold line, which is in `bold`."""
        return self._shown(NodeKind.HEADING)

    @property
    def quotes(self) -> tuple[str, ...]:
        return self._shown(NodeKind.QUOTE)

    @property
    def links(self) -> tuple[Link, ...]:
        return tuple(Link(node.detail, node.shown) for node in find(self.nodes, NodeKind.LINK))

    @property
    def mentions(self) -> tuple[Mention, ...]:
        found = find(self.nodes, NodeKind.USER, NodeKind.CHANNEL, NodeKind.GROUP)
        return tuple(Mention(node.kind.value, node.detail) for node in found)

    @property
    def broadcasts(self) -> tuple[str, ...]:
        """The broadcasts that really notify: here, channel or everyone."""
        return tuple(node.detail for node in find(self.nodes, NodeKind.BROADCAST))

    @property
    def list_items(self) -> tuple[str, ...]:
        """Items without their bullets. mrkdwn has no lists, so a line that opens with a bullet or a number counts."""
        items = []
        for node in find(self.nodes, NodeKind.ITEM, NodeKind.LINE):
            if node.kind is NodeKind.ITEM:
                items.append("\n".join(child.shown for child in node.children if child.kind is not NodeKind.LIST))
            elif typed := _TYPED_ITEM.match(node.shown):
                items.append(typed[1])
        return tuple(items)

    @property
    def tables(self) -> tuple[Table, ...]:
        """The tables that Slack draws as tables. One laid out in a code block is in `code_blocks`."""
        return tuple(
            Table(tuple(tuple(cell.shown for cell in row.children) for row in table.children))
            for table in find(self.nodes, NodeKind.TABLE)
        )

    @property
    def controls(self) -> tuple[Control, ...]:
        return tuple(node.control for node in find(self.nodes, NodeKind.CONTROL) if node.control)

    @property
    def buttons(self) -> tuple[Control, ...]:
        return tuple(control for control in self.controls if control.type.endswith(("button", "buttons")))

    @property
    def selects(self) -> tuple[Control, ...]:
        """Every control that offers a choice: selects, overflow menus, radio buttons and checkboxes."""
        return tuple(control for control in self.controls if control.options or control.type.endswith("select"))

    @property
    def tasks(self) -> tuple[Task, ...]:
        return tuple(Task(node.children[0].shown, node.detail) for node in find(self.nodes, NodeKind.TASK))

    def _shown(self, kind: NodeKind) -> tuple[str, ...]:
        return tuple(node.shown for node in find(self.nodes, kind))
