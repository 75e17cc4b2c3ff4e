"""The checks of `nothing looks broken` that only a screen has."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import pairwise

from onlooker_drivers.core.text import shorten
from onlooker_drivers.reply.breakage import check
from onlooker_drivers.reply.document import FlawKind, Node, NodeKind, find
from onlooker_drivers.reply.findings import Finding, excerpt, flaws_of_kinds, when
from onlooker_drivers.reply.repeats import repeated_part
from onlooker_drivers.reply.timeline import Frame, Role
from onlooker_drivers.reply.words import PHRASE, TELLING_PHRASE, letters, phrases, words
from onlooker_drivers.screen.chat.timeline import ScreenReply

_STYLED = (
    *(NodeKind.BOLD, NodeKind.ITALIC, NodeKind.STRIKE, NodeKind.CODE, NodeKind.LINK),
    *(NodeKind.HEADING, NodeKind.CODE_BLOCK, NodeKind.ITEM, NodeKind.QUOTE, NodeKind.CELL),
)
_OPENING = 16
"""A stretch that is still growing is known by so many of its first letters."""
_FEWEST_LETTERS = 4


@check(
    "flicker",
    finds="Words that are styled, then plain or gone, then styled again; a reply that goes blank and comes back",
    allows="Words that are plain until their markup is complete",
    applies_to=ScreenReply,
)
def flicker(reply: ScreenReply) -> Iterator[str | None]:
    answers = [frame.number for frame in reply.frames if frame.role is Role.ANSWER]
    between = reply.frames[answers[0] : answers[-1]] if answers else ()
    if blank := next((frame for frame in between if frame.role is not Role.ANSWER), None):
        yield Finding(f"the answer vanished {when(blank)}, and came back", blank)
    else:
        yield _comes_and_goes(reply, lambda node: find([node], *_STYLED), "lost its style")


@check(
    "code-colours",
    finds="A code block whose colours vanish and return",
    allows="Code that gets its colours late, or never",
    applies_to=ScreenReply,
)
def code_colours(reply: ScreenReply) -> Iterator[str | None]:
    def coloured(node: Node) -> Iterator[Node]:
        return (block for block in find([node], NodeKind.CODE_BLOCK) if block.detail)

    def is_code(frame: Frame, opening: str) -> bool:
        return any(letters(block.text[:200]).startswith(opening) for block in frame.reading.code_blocks)

    yield _comes_and_goes(reply, coloured, "lost its colours", is_code)


@check(
    "spilled-code",
    finds="Scripted code that shows as prose, or scripted prose that shows as code, in any frame",
    applies_to=ScreenReply,
)
def spilled_code(reply: ScreenReply) -> Iterator[str | None]:
    return flaws_of_kinds(reply, FlawKind.SPILLED_CODE, FlawKind.SPILLED_PROSE)


@check(
    "layout-jump",
    finds="Settled text that moves by more than 4 pixels, within the reply or away from the question",
    allows="Scrolling; a change of width; the block that is still being written",
    applies_to=ScreenReply,
)
def layout_jump(reply: ScreenReply) -> Iterator[str]:
    for frame in reply.frames:
        if jump := frame.jump:
            moved = f"{abs(jump.pixels)} pixels {'down' if jump.pixels > 0 else 'up'}"
            yield Finding(f"settled text jumped {moved} {when(frame)}:\n{excerpt(jump.words)}", frame, jump.words)
            return


@check(
    "shown-twice",
    finds="A phrase that the script has once, twice in one frame",
    allows="A copy for screen readers; a preview in a list of chats",
    applies_to=ScreenReply,
)
def shown_twice(reply: ScreenReply) -> Iterator[str]:
    wanted = words(reply.intended.text) if reply.intended else []
    # What stays twice is the business of `duplicates`.
    if len(wanted) < TELLING_PHRASE or repeated_part(reply):
        return
    size = min(PHRASE, len(wanted))
    allowed = Counter(phrases(wanted, size))
    phrases_in = cache(lambda line: [each for each in phrases(words(line), size) if each in allowed])
    lines: Counter[str] = Counter()
    shown: Counter[str] = Counter()
    for frame in reply.frames:
        # Only the lines that have changed are counted again.
        before, lines = lines, Counter(frame.reading.body.split("\n"))
        shown.subtract(each for line in (before - lines).elements() for each in phrases_in(line))
        shown.update(added := [each for line in (lines - before).elements() for each in phrases_in(line)])
        if twice := next((each for each in added if shown[each] > allowed[each]), None):
            yield Finding(f'"{twice}" showed twice {when(frame)}', frame, twice)
            return


def _comes_and_goes(
    reply: ScreenReply,
    pick: Callable[[Node], Iterable[Node]],
    happened: str,
    counts: Callable[[Frame, str], bool] = lambda _frame, _opening: True,
) -> Finding | None:
    """The first stretch that `pick` finds in one frame, not in the next, and again in a later one."""
    known: dict[int, dict[tuple[NodeKind, str], str]] = {}

    def stretches(frame: Frame) -> dict[tuple[NodeKind, str], str]:
        found: dict[tuple[NodeKind, str], str] = {}
        for top in frame.reading.nodes:
            if id(top) not in known:
                known[id(top)] = {(node.kind, letters(node.body[:200])[:_OPENING]): node.body for node in pick(top)}
            found |= known[id(top)]
        return found

    def holds(shown: Iterable[tuple[NodeKind, str]], kind: NodeKind, opening: str) -> bool:
        return any(other is kind and begins.startswith(opening) for other, begins in shown)

    gone: dict[tuple[NodeKind, str], tuple[Frame, str]] = {}
    for (_, before), (frame, now) in pairwise((frame, stretches(frame)) for frame in reply.frames):
        new = now.keys() - before.keys()
        for key, (without, text) in gone.items():
            if holds(new, *key):
                first = text.strip().partition("\n")[0][:60]
                return Finding(
                    f'"{shorten(first)}" {happened} {when(without)}, until version {frame.number}', without, first
                )
        for key in before.keys() - now.keys():
            if len(key[1]) >= _FEWEST_LETTERS and not holds(now, *key) and counts(frame, key[1]):
                gone.setdefault(key, (frame, before[key]))
    return None
