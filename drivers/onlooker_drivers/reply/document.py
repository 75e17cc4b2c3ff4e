"""The tree into which every dialect and block is parsed. Checks and pictures both work from it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from functools import cached_property


class FlawKind(Enum):
    """Each value completes "the message shows …"."""

    OPEN_FENCE = "a code fence that is never closed"
    OPEN_CODE = "a backtick that is never closed"
    OPEN_EMPHASIS = "a bold, italic or strike marker that is never closed"
    OPEN_LINK = "a link that is cut off"
    OPEN_MENTION = "a mention that is cut off"
    RAW_BOLD = "formatting markers as raw text"
    RAW_HEADING = "a Markdown heading as raw text"
    RAW_LINK = "a Markdown link as raw text"
    RAW_TABLE = "a Markdown table as rows of pipes"
    LANGUAGE_TAG = "a language tag as the first line of code"
    DOUBLE_ESCAPE = "an entity that was escaped twice"
    DOUBLE_WRAP = "a mention or link that was wrapped twice"
    SPLIT_CHARACTER = "a character that was cut in half"
    CJK_EMPHASIS = "asterisks that touch CJK letters and so style nothing"
    ESCAPED_NEWLINE = "a backslash and n in place of a line break"
    RAW_LATEX = "LaTeX as raw text"
    RAW_HTML = "HTML as raw text"
    SPILLED_CODE = "the model's code as prose"
    SPILLED_PROSE = "the model's prose as code"

    @property
    def is_open(self) -> bool:
        return self.name.startswith("OPEN_")


class NodeKind(StrEnum):
    # Within a line.
    TEXT = auto()
    ESCAPED = auto()
    BOLD = auto()
    ITALIC = auto()
    STRIKE = auto()
    CODE = auto()
    LINK = auto()
    USER = auto()
    CHANNEL = auto()
    GROUP = auto()
    BROADCAST = auto()
    EMOJI = auto()
    # Text blocks.
    LINE = auto()
    PARAGRAPH = auto()
    CODE_BLOCK = auto()
    QUOTE = auto()
    HEADING = auto()
    LIST = auto()
    ITEM = auto()
    TABLE = auto()
    ROW = auto()
    CELL = auto()
    DIVIDER = auto()
    # Block Kit's layout.
    BOX = auto()
    IMAGE = auto()
    CONTROL = auto()
    TASK = auto()


_INLINE_CONTAINERS = {NodeKind.LINE, NodeKind.BOLD, NodeKind.ITALIC, NodeKind.STRIKE, NodeKind.LINK}


@dataclass(frozen=True)
class Option:
    label: str
    value: str


@dataclass(frozen=True)
class Control:
    """A button, select, input or other interactive element."""

    type: str
    """Block Kit's name for it: button, static_select, overflow, plain_text_input …"""
    label: str
    """A button's text, an input's label, else the placeholder."""
    block_id: str = ""
    action_id: str = ""
    value: str = ""
    """A button's value, or what an input or select starts with."""
    options: tuple[Option, ...] = ()
    style: str = ""
    url: str = ""
    placeholder: str = ""
    confirm: str = ""
    """The label of the confirmation dialog's confirm button, if there is such a dialog."""


@dataclass(frozen=True)
class Node:
    kind: NodeKind
    text: str = ""
    """What a leaf shows. For an item, its bullet."""
    children: tuple["Node", ...] = ()
    detail: str = ""
    """A link's target, a mention's id, an emoji's name, a block's language, a box's role or a task's status."""
    flaws: tuple[FlawKind, ...] = ()
    """The flaws of a line or a code block, so that a screenshot can mark it."""
    control: Control | None = None

    @cached_property
    def shown(self) -> str:
        """All visible text."""
        return self._join(self.text, [child.shown for child in self.children])

    @cached_property
    def body(self) -> str:
        """The visible text without controls and task cards."""
        if self._is_outside_body:
            return ""
        return self._join(self.text, [child.body for child in self.children])

    @cached_property
    def prose(self) -> str:
        """The body outside code."""
        if self._is_outside_body or self.kind in (NodeKind.CODE_BLOCK, NodeKind.CODE):
            return " " if self.kind is NodeKind.CODE else ""
        return self._join(self.text, [child.prose for child in self.children])

    @cached_property
    def kinds(self) -> frozenset[NodeKind]:
        """This node's kind and its descendants', so that a search can skip most of a long reply."""
        return frozenset({self.kind}.union(*(child.kinds for child in self.children)))

    @property
    def _is_outside_body(self) -> bool:
        return self.kind in (NodeKind.CONTROL, NodeKind.TASK) or (self.kind is NodeKind.BOX and self.detail == "plan")

    def _join(self, own: str, parts: list[str]) -> str:
        if self.kind in _INLINE_CONTAINERS:
            return own + "".join(parts)
        if self.kind is NodeKind.PARAGRAPH:
            return "\n".join(parts)
        return own + ("\t" if self.kind is NodeKind.ROW else "\n").join(filter(None, parts))


def find(nodes: Iterable[Node], *kinds: NodeKind) -> Iterator[Node]:
    """The nodes of these kinds, in reading order, at any depth."""
    for node in nodes:
        if node.kind in kinds:
            yield node
        if node.children and not node.kinds.isdisjoint(kinds):
            yield from find(node.children, *kinds)
