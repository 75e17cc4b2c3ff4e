"""Finds the reply in a frame of a page: the new text after the question that carries the script's words."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import takewhile
from operator import itemgetter

from onlooker_drivers.reply.reading import Reading
from onlooker_drivers.reply.scripted_text import ScriptedText
from onlooker_drivers.reply.words import letters
from onlooker_drivers.screen.chat.page_tree import MARKDOWN_BLOCKS, PageNode

_TELLING = 12
"""Fewer letters than this may be a name or a label that the answer happens to hold."""
_LONGEST_LINE = 400
_LIST_NUMBERS = re.compile(r"^(?:\d+\. |• )+")
_AROUND_A_QUESTION = 24
"""Letters of a name or a time that may share a line with the question."""

Path = tuple[int, ...]
"""The way to a node: at each step, a position among `parts`."""


@dataclass(frozen=True)
class _Block:
    path: Path
    node: PageNode
    is_aside: bool


@dataclass(frozen=True)
class FoundReply:
    parts: tuple[PageNode, ...] = ()
    """The reply's blocks. Where none carries the script's words, all that is new after the question."""
    carries_script: bool = False
    beside: tuple[PageNode, ...] = ()
    """The rest of what is new."""
    tops: dict[int, int] = field(default_factory=dict)
    """By position, how many pixels the parts that were measured are below the first."""
    below_question: int | None = None
    shape: tuple[int, ...] = ()
    """The reply's depth in the page and its width. Positions can be compared only while these stay."""


class ReplyFinder:
    def __init__(self, question: str, intended: Reading | None, before: Iterable[PageNode]) -> None:
        """`before` is what showed when the question was sent."""
        self._letters = cache(lambda node: letters(node.text))
        self._blocks_in = cache(self._find_blocks)
        self._weight = cache(self._weigh)
        self._question = letters(question)
        self._script = ScriptedText(intended.body, question) if intended else None
        self._lines = [letters(line) for line in written_lines(intended.body) if line.strip()] if intended else []
        self._all_letters = "".join(self._lines)
        self._last: tuple[PageNode, Path, _Block | None, tuple[PageNode, ...]] | None = None
        """If the reply had an element to itself: the page, the way to that, the question and what was beside."""
        self._before = Counter(block.node.text for page in before for block in self._blocks(page))

    def find(self, page: PageNode) -> FoundReply:
        if not (found := self._grown(page)):
            self._last = None
            found = self._search(page)
        return found

    def _grown(self, page: PageNode) -> FoundReply | None:
        """The reply where it last was, if it has only grown and the rest of the page is the same."""
        if not self._last:
            return None
        old, path, echo, beside = self._last
        new = page
        for place in path:
            before, now = old.blocks, new.blocks
            if len(before) != len(now) or before[:place] != now[:place] or before[place + 1 :] != now[place + 1 :]:
                return None
            old, new = before[place], now[place]
        if new.has_field or len(new.parts) < len(old.parts) or new.parts[0][1] is not old.parts[0][1]:
            return None
        self._last = page, path, echo, beside
        return _found(page, path, range(len(new.parts)), echo, beside)

    def _search(self, page: PageNode) -> FoundReply:
        left = self._before.copy()
        new = []
        for block in self._blocks(page):
            if left.get(block.node.text):
                left[block.node.text] -= 1
            else:
                new.append(block)
        echoes = [block for block in new if self._is_question(block.node)]
        echoes = [block for block in echoes if not block.is_aside] or echoes
        # The answer may repeat the question.
        echoes = echoes[:1] if self._question in self._all_letters else echoes
        others = [block for block in new if block not in echoes]
        scripted = [block for block in others if self._weight(block.node)]
        scripted = [block for block in scripted if not block.is_aside] or [
            block for block in scripted if all(echo.is_aside for echo in echoes)
        ]
        heaviest = max(reversed(scripted), key=lambda block: self._weight(block.node), default=None)
        earlier = [echo for echo in echoes if not heaviest or echo.path < heaviest.path]
        echo = earlier[-1] if earlier else None
        if echo:
            scripted = [block for block in scripted if block.path > echo.path]
        elif echoes and heaviest and self._weight(heaviest.node) < min(_TELLING, len(self._all_letters)):
            scripted = []
        if scripted:
            return self._around(page, scripted, echo, others)
        echo = echoes[-1] if echoes else None
        own = [block for block in others if (block.path > echo.path if echo else not block.is_aside)]
        parts, self._last = self._own_words(page, own, echo), None
        return FoundReply(parts, beside=tuple(b.node for b in others if b not in own))

    def _own_words(self, page: PageNode, own: Sequence[_Block], echo: _Block | None) -> tuple[PageNode, ...]:
        if len(own) > 1 and not self._lines:
            # With a model of its own, the reply's lists and tables are wanted whole.
            return self._around(page, own, echo, own).parts
        return tuple(block.node for block in own)

    def _around(
        self, page: PageNode, blocks: Sequence[_Block], echo: _Block | None, new: Sequence[_Block]
    ) -> FoundReply:
        """The smallest part of the page that holds the blocks, and is no mere paragraph or list."""
        blocks = self._without_previews(page, blocks, echo)
        path = _shared(blocks[0].path, blocks[-1].path)
        chain = _nodes_on(page, path)
        inside_markdown = next((depth for depth, node in enumerate(chain) if node.kind in MARKDOWN_BLOCKS), 0)
        if inside_markdown and not any(node.kind == "box" for node in chain[inside_markdown + 1 :]):
            path = path[: inside_markdown - 1]
        holder = chain[len(path)]
        if holder.is_leaf and path:
            path = path[:-1]
            holder, is_shared = chain[len(path)], True
        else:
            inside = sum(block.path[: len(path)] == path for block in new)
            is_shared = holder.has_field or inside < len(self._blocks_in(holder))
        if holder.is_leaf:
            return FoundReply((holder,), True)
        first, last = (blocks[0].path[len(path)], blocks[-1].path[len(path)])
        first, last = (first, last) if is_shared else (0, len(holder.parts) - 1)
        beside = tuple(block.node for block in new if not (*path, first) <= block.path < (*path, last + 1))
        self._last = None if is_shared else (page, path, echo, beside)
        return _found(page, path, range(first, last + 1), echo, beside)

    def _without_previews(self, page: PageNode, blocks: Sequence[_Block], echo: _Block | None) -> Sequence[_Block]:
        """A list of chats may show the answer's first words too. The reply is what is nearest to the question."""
        if echo is None:
            return blocks
        nearness = [len(_shared(echo.path, block.path)) for block in blocks]
        nearest = max(nearness)
        return [block for block, near in zip(blocks, nearness, strict=True) if near == nearest]

    def _blocks(self, page: PageNode) -> Iterator[_Block]:
        return (_Block(*each) for each in self._blocks_in(page))

    def _find_blocks(self, node: PageNode) -> tuple[tuple[Path, PageNode, bool], ...]:
        is_aside = node.kind == "side"
        if node.is_leaf:
            return (((), node, is_aside),) if node.text.strip() else ()
        return tuple(
            ((place, *path), leaf, is_aside or aside)
            for place, (_, part) in enumerate(node.parts)
            for path, leaf, aside in self._blocks_in(part)
        )

    def _is_question(self, node: PageNode) -> bool:
        if len(node.text) > 2 * len(self._question) + _LONGEST_LINE or not self._question:
            return False
        shown = self._letters(node)
        is_near = self._question in shown and len(shown) <= len(self._question) + _AROUND_A_QUESTION
        return shown == self._question or (is_near and len(self._question) >= _TELLING and not self._weight(node))

    def _weigh(self, node: PageNode) -> int:
        """How much of the script a block carries, roughly."""
        if not self._script:
            return 0
        text = node.text.lstrip()[:_LONGEST_LINE]
        shown = letters(text)
        if len(shown) < _TELLING:
            starts_a_line = len(shown) > 1 and any(line.startswith(shown) for line in self._lines)
            if starts_a_line or shown in self._lines or len(shown) <= 1:
                return len(shown) if starts_a_line or shown in self._lines else 0
        elif shown in self._all_letters:
            return len(node.text)
        return len(node.text) if self._script.is_in(text, looks_like_a_note=False) else 0


def _found(page: PageNode, path: Path, places: range, echo: _Block | None, beside: tuple[PageNode, ...]) -> FoundReply:
    holder = _nodes_on(page, path)[-1]
    taken = holder.parts[places.start : places.stop]
    origin = holder.tops.get(taken[0][0])
    tops = {}
    for at, top in holder.tops.items():
        place = bisect_left(taken, at, key=itemgetter(0))
        if origin is not None and place < len(taken) and taken[place][0] == at:
            tops[place] = top - origin
    below = _distance(page, echo.path, (*path, places.start)) if echo else None
    return FoundReply(holder.blocks[places.start : places.stop], True, beside, tops, below, (len(path), holder.width))


def written_lines(text: str) -> list[str]:
    """Without the numbers of list items, which the browser draws and the page's text lacks."""
    return [_LIST_NUMBERS.sub("", line) for line in text.split("\n")]


def _shared(one: Path, other: Path) -> Path:
    return tuple(step for step, _ in takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False)))


def _nodes_on(page: PageNode, path: Path) -> list[PageNode]:
    nodes = [page]
    for place in path:
        nodes.append(nodes[-1].parts[place][1])
    return nodes


def _distance(page: PageNode, upper: Path, lower: Path) -> int | None:
    """How many pixels one node is below the part of the page that holds another, if that was measured."""
    shared = len(_shared(upper, lower))

    def tops(path: Path) -> list[int | None]:
        return [node.tops.get(node.parts[at][0]) for node, at in zip(_nodes_on(page, path), path, strict=False)][
            shared:
        ]

    above, below = tops(upper)[:1], tops(lower)
    return None if None in above + below else sum(filter(None, below)) - sum(filter(None, above))
