"""Finds where a product spoilt the model's answer in passing it on. Markup, wrapping and additions do not count."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise

from onlooker_drivers.core.text import counted
from onlooker_drivers.reply.alignment import Letters, Run, common_runs
from onlooker_drivers.reply.document import Node, NodeKind
from onlooker_drivers.reply.findings import excerpt
from onlooker_drivers.reply.reading import Reading
from onlooker_drivers.reply.words import UNSPACED, WORD, words

# Marks within the compared texts.
_NEW_BLOCK = "\u2029"
_ANYTHING = "\x00"
"""Stands for what a product may draw in any way, or leave out."""
_STYLE_EDGE = "\x01"
_NEW_MESSAGE = "\x1e"
_UNMARKED = str.maketrans({_NEW_BLOCK: "\n", _ANYTHING: " ", _STYLE_EDGE: "", _NEW_MESSAGE: "\n[next message]\n"})

_NOT_FOR_READING = re.compile(
    r"<(think|thinking|thought|reasoning|scratchpad)>(?:(?!<\1>).)*?</\1>|</?[A-Za-z!@#][^<>]{0,200}>"
    r"|\$\$[^$]{1,2000}\$\$|\$[^$\s][^$\n\u2029]{0,200}(?<! )\$|\\[A-Za-z]+|\[(?:[xX]|\^\w{1,20}|\w{0,6} ?\d{1,3})\]"
    r"|【[^【】]{0,80}†[^【】]{0,80}】|https?://[^\s\x01]+|:[a-z][\w+-]{1,40}:",
    re.DOTALL,
)
_ITEM_NUMBER = re.compile(r"(?:^|(?<=[\n\u2029\x1e]))[ \t]*\d{1,3}[.)](?!\d)")
_SPACE = re.compile(r"\s")
_CLOSING_PUNCTUATION = re.compile(r"[.,;:!?\"”)*_`]*")
_WITHIN_A_WORD = ("", "'", "’")
_KATAKANA = re.compile(r"[\u30a1-\u30fa\u30fc]{2}")
_LONGEST_WORD = 60
_MOVED_LETTERS = 30
_MOST_SEARCHES = 20
_FEWEST_STRAY_SPACES = 4


def garbled(said: Reading, messages: Sequence[Reading], *, whole: bool) -> str | None:
    """The first way in which the messages spoil what the model `said`. With `whole`, all of it has to show."""
    wanted = _compared("".join(map(_marked, said.nodes)))
    shown = _compared(_NEW_MESSAGE.join(each.body for each in messages))
    runs = list(common_runs(wanted.letters, shown.letters))
    fault = _wrong_break(wanted, shown, runs) or _stutter(wanted, shown, runs) or _swapped(wanted, shown, runs)
    if not fault and whole:
        all_words = Counter(word for each in messages for word in words(each.text))
        fault = _dropped(wanted, all_words, runs) or _moved(wanted, shown, runs)
    return fault


def _compared(text: str) -> Letters:
    return Letters(_ITEM_NUMBER.sub("", _NOT_FOR_READING.sub(_ANYTHING, text)))


def _marked(node: Node) -> str:
    inner = [_marked(child) for child in node.children]
    match node.kind:
        case NodeKind.TABLE:
            return _ANYTHING + _SPACE.sub(_ANYTHING, node.shown) + _ANYTHING
        case NodeKind.IMAGE | NodeKind.USER | NodeKind.CHANNEL | NodeKind.GROUP | NodeKind.BROADCAST | NodeKind.EMOJI:
            return _ANYTHING
        case NodeKind.BOLD | NodeKind.ITALIC | NodeKind.STRIKE | NodeKind.CODE | NodeKind.LINK:
            return _STYLE_EDGE + node.text + "".join(inner) + _STYLE_EDGE
        case NodeKind.CODE_BLOCK:
            return node.text.replace("\n", _NEW_BLOCK) + _NEW_BLOCK
        case NodeKind.LINE:
            return "".join(inner) + _NEW_BLOCK
        case NodeKind.PARAGRAPH:
            # The lines of a paragraph may be reflowed.
            return "\n".join(line.removesuffix(_NEW_BLOCK) for line in inner) + _NEW_BLOCK
        case NodeKind.HEADING:
            # A heading may lead into its paragraph.
            return "".join(inner).removesuffix(_NEW_BLOCK) + "\n"
        case NodeKind.ITEM:
            return "".join(inner)
    return node.text + "".join(inner)


def _neighbours(wanted: Letters, shown: Letters, runs: Sequence[Run]) -> Iterator[tuple[int, int, int]]:
    """For each letter that surely shows after the one before it: its index, and where the two show."""
    for run, following in zip(runs, [*runs[1:], None], strict=False):
        end, sure = run.wanted + run.length, run.length
        if following and following.wanted == end:
            # Added text may begin as the answer goes on. The last letters of this run could then be either's.
            later = following.shown - run.length
            while sure and wanted.letters[run.wanted + sure - 1] == shown.letters[later + sure - 1]:
                sure -= 1
        for step in range(1, sure):
            yield run.wanted + step, run.shown + step - 1, run.shown + step
        if following and following.wanted == end and sure == run.length:
            yield end, run.shown + sure - 1, following.shown


def _wrong_break(wanted: Letters, shown: Letters, runs: Sequence[Run]) -> str | None:
    """A space or line end that is gone, or one inside a word."""
    stray_spaces = []
    for at, before, after in _neighbours(wanted, shown, runs):
        was, now = wanted.between(at - 1, at), shown.between(before, after)
        if was == now or _ANYTHING in was + now:
            continue
        pair = wanted.letters[at - 1 : at + 1]
        fault = None
        if _NEW_BLOCK in was:
            fault = None if "\n" in now or _NEW_MESSAGE in now else "two paragraphs or lines are fused"
        elif _SPACE.search(was):
            fault = "words run together" if _CLOSING_PUNCTUATION.fullmatch(now) and not UNSPACED.search(pair) else None
        elif was in _WITHIN_A_WORD and _NEW_MESSAGE in now:
            fault = "a word is torn across two messages" if _is_one_word(wanted, at) else None
        elif not was and now.isspace():
            if UNSPACED.search(pair):
                stray_spaces += [after] if now == " " else []
            elif _is_one_word(wanted, at):
                fault = "a word is broken in two"
        if fault:
            return _quote(fault, shown, after)
    # A few spaces do no harm to a script without them, and set Latin words apart.
    if len(stray_spaces) >= max(_FEWEST_STRAY_SPACES, len(wanted.letters) / 4):
        return _quote("spaces are strewn through the text", shown, stray_spaces[0])
    return None


def _is_one_word(wanted: Letters, at: int) -> bool:
    """Whether this letter and the one before it are surely in one word, and not in a string too long to keep whole."""
    pair = wanted.letters[at - 1 : at + 1]
    if UNSPACED.search(pair):
        return bool(_KATAKANA.fullmatch(pair))
    return max(map(len, wanted.around(at, 2 * _LONGEST_WORD).replace(_ANYTHING, " ").split())) < 2 * _LONGEST_WORD


def _stutter(wanted: Letters, shown: Letters, runs: Sequence[Run]) -> str | None:
    """Letters that show twice in a row, as when a delta is added twice."""
    for run, following in pairwise(runs):
        end = run.shown + run.length
        added = following.shown - end
        if following.wanted == run.wanted + run.length and 1 < added <= end:
            is_plain = shown.between(end - added, following.shown - 1).replace(" ", "").isalnum()
            in_a_table = _ANYTHING in wanted.around(following.wanted)
            if is_plain and not in_a_table and shown.letters[end - added : end] == shown.letters[end : end + added]:
                return _quote("a piece shows twice", shown, end)
    return None


def _swapped(wanted: Letters, shown: Letters, runs: Sequence[Run]) -> str | None:
    """Two neighbouring pieces that have changed places, as when deltas overtake each other."""
    for run, following in pairwise(runs):
        start, end = run.wanted + run.length, following.wanted
        said, showed = wanted.letters[start:end], shown.letters[run.shown + run.length : following.shown]
        is_rotated = 1 < len(said) == len(showed) < _MOVED_LETTERS and said != showed and showed in said * 2
        if is_rotated and _ANYTHING not in wanted.between(start - 1, end):
            return _quote("a part is out of order", shown, following.shown)
    return None


def _gaps(wanted: Letters, runs: Sequence[Run]) -> Iterator[range]:
    """The stretches of the answer's letters that do not show in their turn."""
    ends = [0, *(run.wanted + run.length for run in runs)]
    return filter(None, map(range, ends, [*(run.wanted for run in runs), len(wanted.letters)]))


def _dropped(wanted: Letters, shown_words: Counter[str], runs: Sequence[Run]) -> str | None:
    unmatched = {wanted.places[at] for gap in _gaps(wanted, runs) for at in gap}
    if not unmatched:
        return None
    # A word that shows somewhere else has only moved, as the cells of a table may.
    lacking = Counter(words(wanted.text)) - shown_words
    lost = []
    for word in WORD.finditer(wanted.text):
        if lacking[word[0].casefold()] > 0 and not unmatched.isdisjoint(range(*word.span())):
            lacking[word[0].casefold()] -= 1
            lost.append(word)
    if not lost:
        return None
    context = wanted.text[max(0, lost[0].start() - 30) : lost[0].end() + 30].translate(_UNMARKED)
    return f'it lacks {counted(len(lost), "word")} of the answer, first "{lost[0][0]}" in:\n{excerpt(context.strip())}'


def _moved(wanted: Letters, shown: Letters, runs: Sequence[Run]) -> str | None:
    for gap in islice((gap for gap in _gaps(wanted, runs) if len(gap) >= _MOVED_LETTERS), _MOST_SEARCHES):
        place = shown.letters.find(wanted.letters[gap.start : gap.stop])
        if place >= 0 and _ANYTHING not in wanted.between(gap[0], gap[-1]):
            return _quote("a part is out of order", shown, place)
    return None


def _quote(fault: str, shown: Letters, letter: int) -> str:
    return f"{fault}:\n{excerpt(shown.around(letter).translate(_UNMARKED).strip())}"
