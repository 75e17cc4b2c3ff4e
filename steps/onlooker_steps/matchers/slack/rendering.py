"""How the finished reply is drawn."""

import re
from collections.abc import Callable, Iterable, Sequence

from onlooker_drivers.core.text import fold
from onlooker_drivers.reply.reading import Reading
from onlooker_drivers.slack.model.timeline import SlackReply
from onlooker_steps.matchers.check import Check
from onlooker_steps.matchers.slack.findings import Finding, answer_check, excerpt, quoted, reads, when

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


def shows(text: str, style: str) -> Check[SlackReply]:
    def find_fault(reply: SlackReply) -> str | None:
        styled = _all(reply, STYLES[style])
        if fold(text) and any(fold(text) in fold(each) for each in styled):
            return None
        return reads(reply, f"it shows {quoted(styled) or 'nothing'} {style}")

    return answer_check(f'a reply that shows "{text}" {style}', find_fault)


def links(label: str, target: str) -> Check[SlackReply]:
    def find_fault(reply: SlackReply) -> str | None:
        found = [link for frame in reply.answers for link in frame.reading.links]
        if any(fold(link.label) == fold(label) and link.target.rstrip("/") == target.rstrip("/") for link in found):
            return None
        return reads(reply, f"its links are {quoted(f'{each.label} → {each.target}' for each in found) or 'none'}")

    return answer_check(f'a reply that links "{label}" to {target}', find_fault)


def mentions_the_asker() -> Check[SlackReply]:
    def find_fault(reply: SlackReply) -> str | None:
        mentioned = _all(reply, lambda reading: (each.id for each in reading.mentions))
        return None if reply.prompt.user in mentioned else reads(reply, "it has no real mention of them")

    return answer_check("a reply that mentions the person who asked", find_fault)


def has_button(label: str) -> Check[SlackReply]:
    def find_fault(reply: SlackReply) -> str | None:
        labels = _all(reply, lambda reading: (each.label for each in reading.buttons))
        return None if fold(label) in map(fold, labels) else reads(reply, f"its buttons are {quoted(labels) or 'none'}")

    return answer_check(f'a reply with the button "{label}"', find_fault)


def has_file(name: str) -> Check[SlackReply]:
    def find_fault(reply: SlackReply) -> str | None:
        names = [file.name for frame in reply.answers for file in frame.version.files]
        return None if name in names else reads(reply, f"its files are {quoted(names) or 'none'}")

    return answer_check(f'a reply with the file "{name}"', find_fault)


def has_card(title: str) -> Check[SlackReply]:
    def find_fault(reply: SlackReply) -> str | None:
        cards = [frame for frame in reply.answers if _is_laid_out(frame.version.blocks) or frame.version.attachments]
        titles = [each for card in cards for each in (*card.reading.headings, card.reading.text.partition("\n")[0])]
        return None if fold(title) in map(fold, titles) else reads(reply, f"its cards are {quoted(titles) or 'none'}")

    return answer_check(f'a reply with a card titled "{title}"', find_fault)


def opens_form(title: str) -> Check[SlackReply]:
    def find_fault(reply: SlackReply) -> str | None:
        showing = [view.title for view in {view.id: view for view in reply.views}.values() if not view.closed]
        return None if fold(title) in map(fold, showing) else f"the open forms are {quoted(showing) or 'none'}"

    return Check(f'an open form titled "{title}"', find_fault)


def has_aligned_table() -> Check[SlackReply]:
    def find_fault(reply: SlackReply) -> str | None:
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
                    return Finding(f"a row is out of line with the header {when(frame)}:\n{both}", frame)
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


def _is_laid_out(blocks: Sequence[dict[str, object]]) -> bool:
    return any(block.get("type") not in ("markdown", "rich_text") for block in blocks)


def _all(reply: SlackReply, pick: Pick) -> list[str]:
    return [each for frame in reply.answers for each in pick(frame.reading)]
