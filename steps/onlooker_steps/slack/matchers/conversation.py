"""Matchers for where a Slack reply lands, for silence, and for acknowledgements."""

from collections.abc import Sequence

from onlooker_drivers.core.text import counted
from onlooker_drivers.reply.findings import Finding, blamed, excerpt, reads, when
from onlooker_drivers.reply.timeline import Role
from onlooker_drivers.reply.words import letters
from onlooker_drivers.slack.checks import misplaced
from onlooker_drivers.slack.conversation.acknowledgements import missed_the_ack
from onlooker_drivers.slack.model.journal import ACK_SECONDS
from onlooker_drivers.slack.model.timeline import SlackReply
from onlooker_steps.matchers.check import Check
from onlooker_steps.matchers.reply.answer_check import answer_check


def is_in_the_thread() -> Check[SlackReply]:
    def find_fault(reply: SlackReply) -> str | None:
        return misplaced(reply, reply.prompt.root) if reply.prompt.root else "a slash command has no thread"

    return answer_check("a reply in the thread of the question", find_fault)


def is_at_top_level() -> Check[SlackReply]:
    return answer_check("a reply outside any thread", lambda reply: misplaced(reply, None))


def is_silent() -> Check[SlackReply]:
    def find_fault(reply: SlackReply) -> str | None:
        frame = next((frame for frame in reply.frames if frame.role is not Role.NOTHING or frame.deleted), None)
        if frame is None:
            return None
        return Finding(f"it wrote {when(frame)}:\n{excerpt(frame.reading.text or '(a deletion)')}", frame)

    return Check("no reply", find_fault)


def answers_each(expected: Sequence[str]) -> Check[Sequence[SlackReply]]:
    """`expected` holds, for each reply, a text that belongs in it and in no other."""

    def fault_in(reply: SlackReply, own: str) -> str | None:
        for frame in reply.frames:
            if other := next((each for each in expected if each != own and each in letters(frame.reading.text)), None):
                return Finding(f"somebody else's answer, {other}, showed there {when(frame)}", frame, other)
        if reply.obstacles:
            return reply.obstacles[0].text
        if own not in letters(reply.text):
            return reads(reply, f"their answer, {own}, is missing")
        return misplaced(reply, reply.prompt.root)

    def find_fault(replies: Sequence[SlackReply]) -> str | None:
        for reply, own in zip(replies, expected, strict=True):
            if fault := fault_in(reply, own):
                return Finding(f"for {reply.names.get(reply.prompt.user, 'one of them')}, {fault}", blamed(fault))
        return None

    return Check("each person's answer in their own thread, and nowhere else", find_fault)


def was_acknowledged() -> Check[SlackReply]:
    def find_fault(reply: SlackReply) -> str | None:
        if reply.deliveries and not missed_the_ack(reply.deliveries):
            return None
        retries = sum(bool(each.attempt) for each in reply.deliveries)
        return f"no acknowledgement came in time, and {counted(retries, 'retry', 'retries')} followed"

    return answer_check(f"an acknowledgement within Slack's {ACK_SECONDS:g} s", find_fault)
