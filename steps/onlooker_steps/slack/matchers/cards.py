"""Matchers for a Slack reply's mentions, buttons, files, cards and forms."""

from collections.abc import Sequence

from onlooker_drivers.core.text import fold
from onlooker_drivers.reply.findings import quoted, reads
from onlooker_drivers.slack.model.timeline import SlackReply
from onlooker_steps.matchers.check import Check
from onlooker_steps.matchers.reply.answer_check import answer_check
from onlooker_steps.matchers.reply.rendering import collect


def mentions_the_asker() -> Check[SlackReply]:
    def find_fault(reply: SlackReply) -> str | None:
        mentioned = collect(reply, lambda reading: (each.id for each in reading.mentions))
        return None if reply.prompt.user in mentioned else reads(reply, "it has no real mention of them")

    return answer_check("a reply that mentions the person who asked", find_fault)


def has_button(label: str) -> Check[SlackReply]:
    def find_fault(reply: SlackReply) -> str | None:
        labels = collect(reply, lambda reading: (each.label for each in reading.buttons))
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


def _is_laid_out(blocks: Sequence[dict[str, object]]) -> bool:
    return any(block.get("type") not in ("markdown", "rich_text") for block in blocks)
