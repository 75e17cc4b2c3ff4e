"""Where a reply lands, and how it stands to other replies and to what people do."""

import re
from collections.abc import Sequence

from onlooker_drivers.core.text import counted, fold, shorten
from onlooker_drivers.reply.timeline import Role
from onlooker_drivers.reply.words import letters, phrases, words
from onlooker_drivers.scripted_model.script import Hold, Script
from onlooker_drivers.slack.model.timeline import SlackFrame, SlackReply
from onlooker_steps.matchers.check import Check
from onlooker_steps.matchers.slack.findings import Finding, answer_check, blamed, excerpt, reads, when

_OWNS_UP = re.compile(
    r"interrupt|stopp|cancel|abort|supersed|sorry|apolog|error|wrong|fail|restart|incomplete|unavailable|unable"
    r"|could ?n.t|timed out|try again|cut (?:short|off)|⚠|🛑|⏹|❌"
)
_ACK_SECONDS = 3


def is_in_the_thread() -> Check[SlackReply]:
    def find_fault(reply: SlackReply) -> str | None:
        return _misplaced(reply, reply.prompt.root) if reply.prompt.root else "a slash command has no thread"

    return answer_check("a reply in the thread of the question", find_fault)


def is_at_the_top() -> Check[SlackReply]:
    return answer_check("a reply outside any thread", lambda reply: _misplaced(reply, None))


def in_the_wrong_thread(reply: SlackReply) -> Finding | None:
    """A question at the top level may be answered there or in its thread, but not in both."""
    prompt = reply.prompt
    # A bot may also tell me something in private.
    posted = [frame for frame in _posted(reply) if frame.version.channel == prompt.channel] or _posted(reply)
    if not posted or prompt.kind in ("command", "control"):
        return None
    flat = prompt.thread_ts is None and posted[0].version.thread_ts is None
    return _misplaced(reply, None if flat else prompt.root, posted)


def _posted(reply: SlackReply) -> list[SlackFrame]:
    return [frame for frame in reply.answers if not frame.version.ephemeral_to] or list(reply.answers)


def _misplaced(reply: SlackReply, thread_ts: str | None, among: Sequence[SlackFrame] = ()) -> Finding | None:
    for frame in among or _posted(reply):
        version = frame.version
        if version.channel != reply.prompt.channel:
            place = "another conversation"
        elif version.thread_ts != thread_ts:
            place = "the channel" if version.thread_ts is None else "another thread" if thread_ts else "a thread"
        else:
            continue
        return Finding(f"a message landed in {place} {when(frame)}:\n{excerpt(frame.reading.text, 120)}", frame)
    return None


def is_silent() -> Check[SlackReply]:
    def find_fault(reply: SlackReply) -> str | None:
        frame = next((frame for frame in reply.frames if frame.role is not Role.NOTHING or frame.version.deleted), None)
        if frame is None:
            return None
        return Finding(f"it wrote {when(frame)}:\n{excerpt(frame.reading.text or '(a deletion)')}", frame)

    return Check("no reply", find_fault)


def answers_each(expected: Sequence[str]) -> Check[Sequence[SlackReply]]:
    """`expected` holds, for each reply, a text that belongs in it and in no other."""

    def fault_in(reply: SlackReply, own: str) -> str | None:
        for frame in reply.frames:
            if stray := next((each for each in expected if each != own and each in letters(frame.reading.text)), None):
                return Finding(f"somebody else's answer, {stray}, showed there {when(frame)}", frame)
        if reply.obstacles:
            return reply.obstacles[0].text
        if own not in letters(reply.text):
            return reads(reply, f"their answer, {own}, is missing")
        return _misplaced(reply, reply.prompt.root)

    def find_fault(replies: Sequence[SlackReply]) -> str | None:
        for reply, own in zip(replies, expected, strict=True):
            if fault := fault_in(reply, own):
                return Finding(f"for {reply.names.get(reply.prompt.user, 'one of them')}, {fault}", blamed(fault))
        return None

    return Check("each person's answer in their own thread, and nowhere else", find_fault)


def was_told(text: str) -> Check[SlackReply]:
    def find_fault(reply: SlackReply) -> str | None:
        if not reply.model.calls:
            return "the model was never asked"
        if fold(text) and fold(text) in fold(reply.model.told):
            return None
        turns = (f"{each.role}: {shorten(fold(each.text), 100)}" for each in reply.model.calls[-1].messages)
        return "it was told only:\n" + excerpt("\n".join(turns), 800)

    return answer_check(f'a model that was told "{text}"', find_fault)


def owns_up() -> Check[SlackReply]:
    def find_fault(reply: SlackReply) -> str | None:
        scripted = reply.intended.text.casefold() if reply.intended else ""
        shown = "\n".join(frame.reading.text for frame in reply.messages).casefold()
        if len(_OWNS_UP.findall(shown)) > len(_OWNS_UP.findall(scripted[: len(shown)])):
            return None
        return reads(reply, "it ends with no word of that")

    return answer_check("a reply that says that it was cut short", find_fault)


def goes_no_further() -> Check[SlackReply]:
    def find_fault(reply: SlackReply) -> str | None:
        parts = reply.script.parts if reply.script else ()
        if not reply.cut_short or Hold() not in parts:
            return "it was never stopped, so nothing was checked"
        hold = parts.index(Hold())
        said, held_back = (set(phrases(words(Script(half).text))) for half in (parts[:hold], parts[hold:]))
        rest = held_back - said
        for frame in reply.frames:
            if went_on := next((phrase for phrase in phrases(words(frame.reading.text)) if phrase in rest), None):
                return Finding(f'it went on to "{went_on}" {when(frame)}', frame)
        return None if reply.model.hung_up else "the bot let the model write on to the end"

    return answer_check("a reply that stops where it was, along with the model", find_fault)


def is_unchanged() -> Check[SlackReply]:
    return answer_check("an earlier reply that stays as it was", overwritten)


def overwritten(reply: SlackReply) -> Finding | None:
    """Buttons may go and notes may be added, but the words of a finished answer stay."""
    settled = len(reply.frames) if reply.settled_frames is None else reply.settled_frames
    finished = {frame.message: frame for frame in reply.frames[:settled]}
    for frame in reply.frames[settled:]:
        before = finished.get(frame.message)
        if before and before.role is Role.ANSWER and letters(before.reading.body) not in letters(frame.reading.text):
            how = "deleted" if frame.version.deleted else "overwritten"
            return Finding(f"a finished answer was {how} {when(frame)}:\n{excerpt(frame.reading.text, 120)}", frame)
    return None


def was_acknowledged() -> Check[SlackReply]:
    def find_fault(reply: SlackReply) -> str | None:
        first_tries = [each for each in reply.deliveries if not each.attempt and not each.injected]
        mentions = [each for each in first_tries if each.kind == "app_mention"]
        if any(each.ack_seconds is not None for each in mentions or first_tries):
            return None
        retries = sum(bool(each.attempt) for each in reply.deliveries)
        return f"no acknowledgement came in time, and {counted(retries, 'retry', 'retries')} followed"

    return answer_check(f"an acknowledgement within Slack's {_ACK_SECONDS} s", find_fault)
