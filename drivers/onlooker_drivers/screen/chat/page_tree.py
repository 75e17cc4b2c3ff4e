"""What a document showed in one painted frame. Frames share the nodes that did not change between them."""

from bisect import bisect_left
from dataclasses import dataclass, field
from functools import cached_property
from operator import itemgetter
from typing import Any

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
    earlier: "PageNode | None" = field(default=None, repr=False)
    """The node that was in its place."""
    kept: int = 0
    """How many of its first children are those of `earlier`."""

    @cached_property
    def elements(self) -> "tuple[PageNode, ...]":
        return tuple(child for child in self.children if isinstance(child, PageNode))

    @cached_property
    def is_inline(self) -> bool:
        return self.kind == "button" or (self.kind in INLINE and all(child.is_inline for child in self.elements))

    @cached_property
    def is_leaf(self) -> bool:
        """Whether it is a block with no other blocks in it."""
        return self.kind == "code_block" or all(isinstance(child, str) or child.is_inline for child in self.children)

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
        start = self.kept if self._known_before("has_field") is False else 0
        added = (child for child in self.children[start:] if isinstance(child, PageNode))
        return self.kind == "field" or any(child.has_field for child in added)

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
        if before := self._known_before("parts"):
            found += before[: bisect_left(before, self.kept, key=itemgetter(0))]
            # Loose text may have grown.
            if found and found[-1][1] is not self.children[found[-1][0]]:
                found.pop()
        start = found[-1][0] + 1 if found else 0
        for index, child in enumerate([*self.children[start:], _END], start):
            if isinstance(child, PageNode) and not child.is_inline:
                loose = self.children[start:index]
                if any(not isinstance(each, str) or each.strip() for each in loose):
                    found.append((start, PageNode("box", loose, "", self.styles, self.keeps_lines)))
                found.append((index, child))
                start = index + 1
        return tuple(found[:-1])

    @cached_property
    def blocks(self) -> "tuple[PageNode, ...]":
        """Its parts without their indexes."""
        return tuple(map(itemgetter(1), self.parts))

    def _known_before(self, name: str) -> Any:
        """A property of `earlier`, if that has been worked out and holds for the children that were kept."""
        earlier = self.earlier
        is_alike = earlier and (earlier.styles, earlier.keeps_lines) == (self.styles, self.keeps_lines)
        return vars(earlier).get(name) if is_alike else None


_END = PageNode("box")
