"""How the reply behaves while it arrives."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from onlooker_drivers.core.text import counted
from onlooker_drivers.reply.reading import FlawKind
from onlooker_drivers.reply.timeline import Role
from onlooker_drivers.reply.words import PHRASE, phrases, words
from onlooker_drivers.slack.model.timeline import SlackFrame, SlackReply
from onlooker_steps.matchers.check import Check
from onlooker_steps.matchers.slack.findings import Finding, answer_check, ending, first_flaw, versions, when

_CURSOR_OR_FOOTER = 5
"""So many words may come and go at the end of a message."""
_LONGER_THAN_A_NOTE = 25
_LINE_OF_A_LOG = re.compile(r"(?i)[•\s-]*(?:[\u2300-\u23ff\u2600-\u27bf\U0001f300-\U0001faff]|step\b|[a-z]{3,}ing\b)")


def keeps_fences_balanced() -> Check[SlackReply]:
    def find_fault(reply: SlackReply) -> str | None:
        if not any(frame.reading.has_code for frame in reply.frames):
            return f"none of its {versions(reply.frames, reply)} had code, so nothing was checked"
        return first_flaw(reply, lambda flaw: flaw.kind is FlawKind.OPEN_FENCE, "left one open")

    return answer_check("a reply whose code blocks are closed in every version shown", find_fault)


def starts_within(seconds: float) -> Check[SlackReply]:
    def find_fault(reply: SlackReply) -> str | None:
        first = next(frame for frame in reply.frames if frame.role is Role.ANSWER)
        if _time_watched(reply, reply.prompt.at, first.version.at) <= seconds:
            return None
        return Finding(f"they came {when(first)}", first)

    return answer_check(f"the first words of the answer within {seconds:g} s", find_fault)


def never_stalls_for(seconds: float) -> Check[SlackReply]:
    def find_fault(reply: SlackReply) -> str | None:
        grown = [frame for frame, _ in _growth(reply)]
        if len(grown) < 2:
            return "it came in one piece, so nothing was checked"
        waits = ((_time_watched(reply, one.version.at, then.version.at), one) for one, then in pairwise(grown))
        longest, frame = max(waits, key=lambda wait: wait[0])
        if longest <= seconds:
            return None
        return Finding(f"it stood still for {longest:.1f} s {when(frame)}:\n{ending(frame.reading.body)}", frame)

    return answer_check(f"a reply that never stands still for more than {seconds:g} s", find_fault)


def never_jumps_by(characters: int) -> Check[SlackReply]:
    def find_fault(reply: SlackReply) -> str | None:
        frame, largest = max(_growth(reply), key=lambda step: step[1], default=(None, 0))
        if frame is None:
            return "it has no text, so nothing was checked"
        return None if largest <= characters else Finding(f"it grew by {largest:,} {when(frame)}", frame)

    return answer_check(f"a reply that grows by at most {counted(characters, 'character')} at a time", find_fault)


def never_loses_text() -> Check[SlackReply]:
    def find_fault(reply: SlackReply) -> str | None:
        final = Counter(words(reply.text))
        own = {frame.message: Counter(words(frame.reading.text)) for frame in reply.answers}
        for before, frame in _rewrites(reply):
            kept = own.get(frame.message, Counter())
            # Words that end up in another message have moved, as a code block does when a message fills up.
            gone = Counter(words(before.reading.body)) - Counter(words(frame.reading.text))
            lost = sum(max(0, times - (final[word] - kept[word])) for word, times in gone.items())
            if _is_a_loss(lost, before):
                return _loss(before, frame, lost)
        return None

    return answer_check("a reply that never takes back what it has shown", find_fault)


def lost_in_the_end(reply: SlackReply) -> Finding | None:
    """An answer that shrank or was deleted. A note of progress that gave way to the answer is neither."""
    scripted = words(reply.intended.body) if reply.intended else []
    size = min(PHRASE, len(scripted))
    telling = set(phrases(scripted, size)) - set(phrases(words(reply.prompt.text), size)) if scripted else set()

    def shows_the_script(frame: SlackFrame) -> bool:
        return not telling.isdisjoint(phrases(words(frame.reading.body), size))

    if not (telling and any(map(shows_the_script, reversed(reply.frames)))):
        return _shrank(reply)
    wanted, final = Counter(scripted), Counter(words(reply.text))
    for before, after in _rewrites(reply) if wanted - final else ():
        lost = ((Counter(words(before.reading.body)) & wanted) - final).total()
        if _is_a_loss(lost, before) and shows_the_script(before):
            return _loss(before, after, lost)
    return None


def _shrank(reply: SlackReply) -> Finding | None:
    """With no script to go by, the answer is told from a note by its length."""
    longest: dict[int, SlackFrame] = {}
    last: dict[int, SlackFrame] = {}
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


def _rewrites(reply: SlackReply) -> Iterator[tuple[SlackFrame, SlackFrame]]:
    """Each change to a message that did more than add to it: the version before, and the one after."""
    previous: dict[int, SlackFrame] = {}
    for frame in reply.frames:
        before, previous[frame.message] = previous.get(frame.message), frame
        if before and _may_have_lost(before, frame):
            yield before, frame


def _is_a_log(frame: SlackFrame) -> bool:
    """Lines of progress, such as the tools used so far."""
    lines = [line for line in frame.reading.body.splitlines() if line.strip()]
    return len(lines) > 1 and all(map(_LINE_OF_A_LOG.match, lines[1:]))


def _may_have_lost(before: SlackFrame, after: SlackFrame) -> bool:
    appended = before.version.stream == "open" and not after.version.deleted
    return before.role is Role.ANSWER and not appended and not after.reading.body.startswith(before.reading.body)


def _is_a_loss(lost: int, before: SlackFrame) -> bool:
    return lost > _CURSOR_OR_FOOTER or (lost > 1 and 2 * lost >= len(words(before.reading.body)))


def _loss(before: SlackFrame, after: SlackFrame, lost: int) -> Finding:
    how = "was deleted" if after.version.deleted else f"lost {counted(lost, 'word')}"
    return Finding(
        f"a message {how} {when(after)}. Version {before.number} had ended:\n{ending(before.reading.body)}",
        after,
    )


def _growth(reply: SlackReply) -> Iterator[tuple[SlackFrame, int]]:
    """Each version that adds to the answer, and by how many characters."""
    lengths: Counter[int] = Counter()
    total = peak = 0
    for frame in reply.frames:
        length = len(frame.reading.body) if frame.role is Role.ANSWER else 0
        total += length - lengths[frame.message]
        lengths[frame.message] = length
        if total > peak:
            yield frame, total - peak
            peak = total


def _time_watched(reply: SlackReply, start: float, end: float) -> float:
    """What was first seen at the end of a gap in the sampling may have come at its start."""
    return next((max(start, gap.at) for gap in reply.gaps if gap.at < end <= gap.until), end) - start
