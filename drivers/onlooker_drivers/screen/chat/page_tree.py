"""What a document showed in one painted frame. Frames share the nodes that did not change between them."""

from dataclasses import dataclass, field
from functools import cached_property

INLINE = frozenset({"span", "code", "link", "break", "button"})
MARKDOWN_BLOCKS = frozenset({"paragraph", "heading", "quote", "list", "item", "table", "row", "cell", "code_block"})


@dataclass(frozen=True, eq=False)
class PageNode:
    kind: str
    """As page_tree.js names it: one of INLINE or MARKDOWN_BLOCKS, or box, side or field."""
    children: "tuple[PageNode | str, ...]" = ()
    detail: str = ""
    """A link's address, a button's label, an item's number, or the colour of code."""
    styles: str = ""
    """Of its own text: b for bold, i for italic, s for struck through."""
    keeps_lines: bool = False
    tops: dict[int, int] = field(default_factory=dict)
    """By index, how many pixels down in it its first and its last few blocks are."""
    width: int = 0

    @cached_property
    def elements(self) -> "tuple[PageNode, ...]":
        return tuple(child for child in self.children if isinstance(child, PageNode))

    @cached_property
    def is_inline(self) -> bool:
        return self.kind == "button" or (self.kind in INLINE and all(child.is_inline for child in self.elements))

    @cached_property
    def is_leaf(self) -> bool:
        """Whether it is a block with no other blocks in it."""
        return self.kind == "code_block" or all(child.is_inline for child in self.elements)

    @cached_property
    def text(self) -> str:
        """Its words, without those of buttons."""
        if self.kind in ("break", "button"):
            return "\n" * (self.kind == "break")
        pieces: list[str] = []
        after_a_block = False
        for child in self.children:
            is_block = isinstance(child, PageNode) and not child.is_inline
            piece = child if isinstance(child, str) else child.text
            if (is_block or after_a_block) and pieces and not pieces[-1].endswith("\n") and not piece.startswith("\n"):
                pieces.append("\n")
            pieces += [piece] if piece else []
            after_a_block = is_block
        return "".join(pieces)

    @cached_property
    def buttons(self) -> tuple[str, ...]:
        if self.kind == "button":
            return (" ".join(f"{self.detail} {PageNode('span', self.children).text}".split()),)
        return tuple(label for child in self.elements for label in child.buttons)

    @cached_property
    def has_field(self) -> bool:
        return self.kind == "field" or any(child.has_field for child in self.elements)

    @cached_property
    def colours(self) -> frozenset[str]:
        """In code, the colours of its text."""
        has_text = any(isinstance(child, str) and child.strip() for child in self.children)
        inner = (child.colours for child in self.elements if child.kind != "button")
        return frozenset([self.detail] * has_text).union(*inner)

    @cached_property
    def parts(self) -> "tuple[tuple[int, PageNode], ...]":
        """Its blocks, each with its index. What stands loose between them is put in a box."""
        found: list[tuple[int, PageNode]] = []
        start = 0
        for index, child in enumerate([*self.children, PageNode("box")]):
            if isinstance(child, PageNode) and not child.is_inline:
                loose = self.children[start:index]
                if any(not isinstance(each, str) or each.strip() for each in loose):
                    found.append((start, PageNode("box", loose, "", self.styles, self.keeps_lines)))
                found.append((index, child))
                start = index + 1
        return tuple(found[:-1])
