"""Matchers for a finished reply's styles, links and tables."""

import re
from collections.abc import Callable, Iterable

from onlooker_drivers.core.text import fold
from onlooker_drivers.reply.findings import Finding, excerpt, quoted, reads, when
from onlooker_drivers.reply.reading import Reading
from onlooker_drivers.reply.timeline import AnyReply
from onlooker_steps.matchers.check import Check
from onlooker_steps.matchers.reply.answer_check import answer_check

Pick = Callable[[Reading], Iterable[str]]

STYLES: dict[str, Pick] = {
    "in bold": lambda reading: (*reading.bold, *reading.headings),
    "in italics": lambda reading: reading.italic,
    "struck through": lambda reading: reading.strike,
    "as code": lambda reading: (*reading.inline_code, *(block.text for block in reading.code_blocks)),
    "in a code block": lambda reading: (block.text for block in reading.code_blocks),
    "as a quote": lambda reading: reading.quotes,
    "as a list item": lambda reading: reading.list_items,
    # mrkdwn has no headings, so a line that is all bold stands for one.
    "as a heading": lambda reading: (*reading.headings, *set(reading.bold) & set(reading.prose.splitlines())),
}
_RULE = re.compile(r"[\s|:+=─━═┼╪├┤┌┐└┘┬┴│-]*")
_BAR = re.compile(r"[|│]")
_CELL = re.compile(r"\S+(?: \S+)*")


def shows(text: str, style: str) -> Check[AnyReply]:
    def find_fault(reply: AnyReply) -> str | None:
        styled = collect(reply, STYLES[style])
        if fold(text) and any(fold(text) in fold(each) for each in styled):
            return None
        return reads(reply, f"it shows {quoted(styled) or 'nothing'} {style}")

    return answer_check(f'a reply that shows "{text}" {style}', find_fault)


def links(label: str, target: str) -> Check[AnyReply]:
    def find_fault(reply: AnyReply) -> str | None:
        found = [link for frame in reply.answers for link in frame.reading.links]
        if any(fold(link.label) == fold(label) and link.target.rstrip("/") == target.rstrip("/") for link in found):
            return None
        return reads(reply, f"its links are {quoted(f'{each.label} → {each.target}' for each in found) or 'none'}")

    return answer_check(f'a reply that links "{label}" to {target}', find_fault)


def has_aligned_table() -> Check[AnyReply]:
    def find_fault(reply: AnyReply) -> str | None:
        drawn = False
        for frame in reply.answers:
            drawn |= bool(frame.reading.tables)
            for block in frame.reading.code_blocks:
                rows = [line for line in block.text.splitlines() if not _RULE.fullmatch(line)]
                if len(rows) < 2 or not (_BAR.search(rows[0]) or len(_CELL.findall(rows[0])) > 1):
                    continue
                drawn = True
                if crooked := next((row for row in rows[1:] if not _lines_up(row, rows[0])), None):
                    both = excerpt(f"{rows[0]}\n{crooked}")
                    return Finding(f"a row is out of line with the header {when(frame)}:\n{both}", frame, crooked)
        return None if drawn else reads(reply, "it has no table, drawn or in a code block")

    return answer_check("a reply with a table whose columns line up", find_fault)


def _lines_up(row: str, header: str) -> bool:
    if _BAR.search(header):
        return {start for start, _ in _spans(row, _BAR)} >= {start for start, _ in _spans(header, _BAR)}
    columns = _spans(header, _CELL)
    return all(
        any(start == left or end == right or abs(start + end - left - right) <= 1 for left, right in columns)
        for start, end in _spans(row, _CELL)
    )


def _spans(line: str, pattern: re.Pattern[str]) -> list[tuple[int, int]]:
    """Where each match starts and ends, in the cells of a fixed-width font."""
    from wcwidth import wcswidth

    return [(wcswidth(line[: found.start()]), wcswidth(line[: found.end()])) for found in pattern.finditer(line)]


def collect(reply: AnyReply, pick: Pick) -> list[str]:
    """What `pick` takes from each message of the final answer."""
    return [each for frame in reply.answers for each in pick(frame.reading)]
