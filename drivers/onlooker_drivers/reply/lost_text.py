"""Finds words that a reply showed and then took back."""

import re
from collections import Counter
from collections.abc import Iterator

from onlooker_drivers.core.text import counted
from onlooker_drivers.reply.findings import Finding, ending, excerpt, when
from onlooker_drivers.reply.timeline import AnyReply, Frame, Role
from onlooker_drivers.reply.words import PHRASE, first_missing, letters, phrases, words

_CURSOR_OR_FOOTER = 5
"""So many words may come and go at the end of a message."""
_LONGER_THAN_A_NOTE = 25
_LOST_WORDS_MARKED = 12
_LINE_OF_A_LOG = re.compile(r"(?i)[•\s-]*(?:[\u2300-\u23ff\u2600-\u27bf\U0001f300-\U0001faff]|step\b|[a-z]{3,}ing\b)")


def lost_at_any_moment(reply: AnyReply) -> Finding | None:
    """Words that an update took back, even if a later one restored them."""
    final = Counter(words(reply.text))
    # Where the answer is known, a note that shares its message may come and go.
    scripted = Counter(words(reply.intended.body)) if reply.intended and reply.relayed else None
    own = {frame.message: Counter(words(frame.reading.text)) for frame in reply.answers}
    for before, frame in _rewrites(reply):
        kept = own.get(frame.message, Counter())
        # Words that end up in another message have moved, as a code block does when a message fills up.
        had = Counter(words(before.reading.body))
        gone = (had & scripted if scripted else had) - Counter(words(frame.reading.text))
        lost = sum(max(0, times - (final[word] - kept[word])) for word, times in gone.items())
        if _is_a_loss(lost, before):
            return _loss(before, frame, lost)
    return None


def overwritten(reply: AnyReply) -> Finding | None:
    """A finished answer whose words later went. Removing its buttons or adding a note does not count."""
    settled = len(reply.frames) if reply.settled_frames is None else reply.settled_frames
    finished = {frame.message: frame for frame in reply.frames[:settled]}
    for frame in reply.frames[settled:]:
        before = finished.get(frame.message)
        if before and before.role is Role.ANSWER and letters(before.reading.body) not in letters(frame.reading.text):
            how = "deleted" if frame.deleted else "overwritten"
            fault = f"a finished answer was {how} {when(frame)}:\n{excerpt(frame.reading.text, 120)}"
            return Finding(fault, frame, _first_lost(before, frame))
    return None


def lost_in_the_end(reply: AnyReply) -> Finding | None:
    """An answer that shrank or was deleted. A note of progress that gave way to the answer is neither."""
    scripted = words(reply.intended.body) if reply.intended else []
    size = min(PHRASE, len(scripted))
    telling = set(phrases(scripted, size)) - set(phrases(words(reply.question), size)) if scripted else set()

    def shows_the_script(frame: Frame) -> bool:
        return not telling.isdisjoint(phrases(words(frame.reading.body), size))

    if not (telling and any(map(shows_the_script, reversed(reply.frames)))):
        return _shrank(reply)
    wanted, final = Counter(scripted), Counter(words(reply.text))
    for before, after in _rewrites(reply) if wanted - final else ():
        lost = ((Counter(words(before.reading.body)) & wanted) - final).total()
        if _is_a_loss(lost, before) and shows_the_script(before):
            return _loss(before, after, lost)
    return None


def _shrank(reply: AnyReply) -> Finding | None:
    """`lost_in_the_end` when there is no script, so that an answer is told from a note by its length."""
    longest: dict[int, Frame] = {}
    last: dict[int, Frame] = {}
    for frame in reply.frames:
        last[frame.message] = frame
        if frame.role is Role.ANSWER and len(frame.reading.body) >= len(longest.get(frame.message, frame).reading.body):
            longest[frame.message] = frame
    final = Counter(words(reply.text))
    newest = max((frame.number for frame in reply.answers), default=0)
    for message, fullest in longest.items():
        end = last[message]
        if len(end.reading.body) >= len(fullest.reading.body) or not _may_have_lost(fullest, end):
            continue
        had = Counter(words(fullest.reading.body))
        lost = sum(max(0, times - final[word]) for word, times in had.items())
        if end.role is Role.NOTHING:
            replaced = newest > fullest.number and (2 * final.total() >= had.total() or _is_a_log(fullest))
            gave_way = replaced or had.total() < _LONGER_THAN_A_NOTE
        else:
            is_a_note = had.total() < _LONGER_THAN_A_NOTE or (_is_a_log(fullest) and end.role is Role.ANSWER)
            gave_way = is_a_note and not set(words(end.reading.body)) <= had.keys()
        if _is_a_loss(lost, fullest) and not gave_way:
            return _loss(fullest, end, lost)
    return None


def _rewrites(reply: AnyReply) -> Iterator[tuple[Frame, Frame]]:
    """Each change to a message that did more than add to it: the version before, and the one after."""
    previous: dict[int, Frame] = {}
    for frame in reply.frames:
        before, previous[frame.message] = previous.get(frame.message), frame
        if before and _may_have_lost(before, frame):
            yield before, frame


def _is_a_log(frame: Frame) -> bool:
    """Whether it is a list of progress lines, such as the tools used so far."""
    lines = [line for line in frame.reading.body.splitlines() if line.strip()]
    return len(lines) > 1 and all(map(_LINE_OF_A_LOG.match, lines[1:]))


def _may_have_lost(before: Frame, after: Frame) -> bool:
    appended = before.append_only and not after.deleted
    return before.role is Role.ANSWER and not appended and not after.reading.body.startswith(before.reading.body)


def _is_a_loss(lost: int, before: Frame) -> bool:
    return lost > _CURSOR_OR_FOOTER or (lost > 1 and 2 * lost >= len(words(before.reading.body)))


def _loss(before: Frame, after: Frame, lost: int) -> Finding:
    how = "was deleted" if after.deleted else f"lost {counted(lost, 'word')}"
    return Finding(
        f"a message {how} {when(after)}. Version {before.number} had ended:\n{ending(before.reading.body)}",
        after,
        _first_lost(before, after),
    )


def _first_lost(before: Frame, after: Frame) -> str:
    had = words(before.reading.body)
    start = first_missing(had, words(after.reading.text))
    return "" if start is None else " ".join(had[start : start + _LOST_WORDS_MARKED])
