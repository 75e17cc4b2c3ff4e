"""Matchers for what the finished reply says, and what the model was told."""

import re

from onlooker_drivers.core.text import counted, fold, shorten
from onlooker_drivers.reply.findings import Finding, excerpt, reads, when
from onlooker_drivers.reply.repeats import repeated_part
from onlooker_drivers.reply.timeline import AnyReply
from onlooker_drivers.reply.words import first_missing, words
from onlooker_steps.matchers.check import Check
from onlooker_steps.matchers.reply.answer_check import answer_check

_CONTEXT = 6


def contains(text: str) -> Check[AnyReply]:
    def find_fault(reply: AnyReply) -> str | None:
        if not fold(text):
            return "the expected text is empty, so nothing was checked"
        return None if fold(text) in fold(reply.text) else reads(reply)

    return answer_check(f'a reply that contains "{text}"', find_fault)


def lacks(text: str) -> Check[AnyReply]:
    def find_fault(reply: AnyReply) -> str | None:
        for frame in reply.frames:
            if fold(text) in (shown := fold(frame.reading.text)):
                around = shown[max(0, shown.index(fold(text)) - 80) :][: len(text) + 160]
                return Finding(f"it showed that {when(frame)}:\n{excerpt(around)}", frame, text)
        return reads(reply) if fold(text) in fold(reply.text) else None

    return answer_check(f'a reply that never shows "{text}"', find_fault)


def is_exactly(text: str) -> Check[AnyReply]:
    return answer_check(f'the reply "{text}"', lambda reply: None if fold(reply.body) == fold(text) else reads(reply))


def matches(pattern: re.Pattern[str]) -> Check[AnyReply]:
    expected = f'a reply that matches "{pattern.pattern}"'
    return answer_check(expected, lambda reply: None if pattern.search(reply.text) else reads(reply))


def has_length_of_at_least(characters: int) -> Check[AnyReply]:
    def find_fault(reply: AnyReply) -> str | None:
        return None if len(reply.body) >= characters else reads(reply, f"it has {len(reply.body):,}")

    return answer_check(f"a reply of at least {counted(characters, 'character')}", find_fault)


def has_messages(count: int, *, or_more: bool = False) -> Check[AnyReply]:
    def find_fault(reply: AnyReply) -> str | None:
        found = len(reply.answers_without_notes)
        return None if found == count or (or_more and found > count) else reads(reply, f"it has {found:,}")

    return answer_check(f"a reply of {'at least ' if or_more else ''}{counted(count, 'message')}", find_fault)


def holds_the_whole_answer_once() -> Check[AnyReply]:
    def find_fault(reply: AnyReply) -> str | None:
        wanted = words(reply.intended.text) if reply.intended else []
        if not wanted:
            return "the scenario gave the model no words to say, so nothing was checked"
        if (missing := first_missing(wanted, words(reply.text))) is not None:
            lost = " ".join(wanted[missing : missing + _CONTEXT])
            return reads(reply, f'it lacks the answer from word {missing + 1:,} of {len(wanted):,}, "{lost}"')
        return repeated_part(reply)

    return answer_check("a reply that holds all of the model's answer, once", find_fault)


def keeps_code_intact(*, in_one_message: bool) -> Check[AnyReply]:
    def find_fault(reply: AnyReply) -> str | None:
        wanted = [_lines(block.text) for block in reply.intended.code_blocks] if reply.intended else []
        if not wanted:
            return "the model's answer has no code block, so nothing was checked"
        shown = [(frame, _lines(block.text)) for frame in reply.answers for block in frame.reading.code_blocks]
        if in_one_message:
            whole = (any("\n".join(block) in "\n".join(lines) for _, lines in shown) for block in wanted)
            if cut := [block for block, is_whole in zip(wanted, whole, strict=True) if not is_whole]:
                places = counted(len({frame.message for frame, _ in shown}), "message")
                return reads(reply, f'the block that starts "{shorten(cut[0][0])}" is not whole; code is in {places}')
            return None
        in_order = iter(line for _, lines in shown for line in lines)
        for block in wanted:
            for number, line in enumerate(block, 1):
                if line not in in_order:
                    return reads(reply, f'line {number} of a block, "{shorten(line)}", does not show as that code')
        return None

    where = "each block in one message" if in_one_message else "indentation included"
    return answer_check(f"a reply that shows the model's code unchanged, {where}", find_fault)


def _lines(code: str) -> list[str]:
    return [line.rstrip() for line in code.splitlines() if line.strip()] or [""]
