"""Matchers for how a reply behaves while it arrives."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from operator import itemgetter

from onlooker_drivers.core.text import counted
from onlooker_drivers.reply.findings import Finding, ending, first_flaw, versions, when
from onlooker_drivers.reply.lost_text import lost_at_any_moment
from onlooker_drivers.reply.reading import FlawKind
from onlooker_drivers.reply.timeline import AnyReply, Frame, Role
from onlooker_steps.matchers.check import Check
from onlooker_steps.matchers.reply.answer_check import answer_check

_MARGIN = 200
"""Characters by which the place of some words in the model's text may be misjudged."""


def keeps_fences_balanced() -> Check[AnyReply]:
    def find_fault(reply: AnyReply) -> str | None:
        if not any(frame.reading.has_code for frame in reply.frames):
            return f"none of its {versions(reply.frames, reply)} had code, so nothing was checked"
        spills = (first_flaw(reply, kind) for kind in (FlawKind.SPILLED_CODE, FlawKind.SPILLED_PROSE))
        return first_flaw(reply, FlawKind.OPEN_FENCE, "left one open") or next(filter(None, spills), None)

    return answer_check("a reply whose code blocks are closed in every version shown", find_fault)


def starts_within(seconds: float) -> Check[AnyReply]:
    def find_fault(reply: AnyReply) -> str | None:
        first = next(frame for frame in reply.frames if frame.role is Role.ANSWER)
        if _time_watched(reply, 0, first.seconds) <= seconds:
            return None
        return Finding(f"they came {when(first)}", first)

    return answer_check(f"the first words of the answer within {seconds:g} s", find_fault)


def never_stalls_for(seconds: float) -> Check[AnyReply]:
    def find_fault(reply: AnyReply) -> str | None:
        grown = [frame for frame, _ in _growth(reply)]
        if len(grown) < 2:
            return "it came in one piece, so nothing was checked"
        waits = ((_time_watched(reply, one.seconds, then.seconds), one) for one, then in pairwise(grown))
        longest, frame = max(waits, key=lambda wait: wait[0])
        if longest <= seconds:
            return None
        return Finding(f"it stood still for {longest:.1f} s {when(frame)}:\n{ending(frame.reading.body)}", frame)

    return answer_check(f"a reply that never stands still for more than {seconds:g} s", find_fault)


def lags_at_most(seconds: float) -> Check[AnyReply]:
    def find_fault(reply: AnyReply) -> str | None:
        call = max(reply.model.calls, key=lambda call: len(call.sent), default=None)
        grown = list(_growth(reply))
        if not (call and call.progress and grown):
            return "the model sent nothing, so nothing was checked"
        # Markup takes up characters that do not show, so the two are compared as shares of the whole.
        scale, shown = len(call.sent) / sum(added for _, added in grown), 0
        for frame, added in grown:
            due = bisect_right(call.progress, (shown + min(added, _MARGIN)) * scale, key=itemgetter(1))
            lag = _time_watched(reply, reply.elapsed(call.progress[min(due, len(call.progress) - 1)][0]), frame.seconds)
            if lag > seconds:
                return Finding(f"it was {lag:.1f} s behind {when(frame)}:\n{ending(frame.reading.body)}", frame)
            shown += added
        return None

    return answer_check(f"a reply that is never more than {seconds:g} s behind the model", find_fault)


def never_jumps_by(characters: int) -> Check[AnyReply]:
    def find_fault(reply: AnyReply) -> str | None:
        frame, largest = max(_growth(reply), key=lambda step: step[1], default=(None, 0))
        if frame is None:
            return "it has no text, so nothing was checked"
        return None if largest <= characters else Finding(f"it grew by {largest:,} {when(frame)}", frame)

    return answer_check(f"a reply that grows by at most {counted(characters, 'character')} at a time", find_fault)


def never_loses_text() -> Check[AnyReply]:
    return answer_check("a reply that never takes back what it has shown", lost_at_any_moment)


def _growth(reply: AnyReply) -> Iterator[tuple[Frame, int]]:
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


def _time_watched(reply: AnyReply, start: float, end: float) -> float:
    """The seconds between two moments of the reply. What was first seen after a gap may have come at its start."""
    gaps = ((reply.elapsed(gap.at), reply.elapsed(gap.until)) for gap in reply.gaps)
    return next((max(start, at) for at, until in gaps if at < end <= until), end) - start
