"""Spreads an answer over messages, so that text once shown never has to move."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from drafts import Section
from wcwidth import iter_graphemes

_SHORT_INTRODUCTION = 600
_SHORT_CODE = 1500
_USUAL_LINE = 600
_UNBREAKABLE = re.compile(r"(`+|\*+|(?<!\w)_+|~+)\S.{0,1000}?\1|<[^<>]{1,1000}>|\[.{1,500}?\]\(\S+\)|&\w+;")


@dataclass
class Page:
    text: str = ""
    opener: str = ""
    closer: str = ""
    """The two fences of a code block that is still growing. `text` lacks the closer."""

    def after(self, earlier: "Page") -> str:
        """What this page adds to an earlier state of itself, as a whole message."""
        rest = self.text.removeprefix(earlier.text) + self.closer
        if earlier.closer and not rest.startswith(earlier.closer):
            return earlier.opener + rest
        return rest.removeprefix(earlier.closer).strip()


def size(text: str) -> int:
    """Slack counts bytes."""
    return len(text.encode())


def paginate(sections: Iterable[Section], limit: int) -> list[Page]:
    pages = [Page()]
    for section in sections:
        if not section.text.strip():
            continue
        if not section.fence:
            _add_prose(pages, section.text.strip("\n").rstrip(), limit)
            continue
        used, length = size(pages[-1].text), size(section.text)
        # Code that may not fit after what the page holds waits until it is known to be short, or gets a new page.
        if used > _SHORT_INTRODUCTION:
            if length > min(_SHORT_CODE, limit - used - size(section.fence * 2 + section.language) - 4):
                pages.append(Page())
            elif section.growing:
                break
        _add_code(pages, section, limit)
    return [page for page in pages if page.text]


def _add_prose(pages: list[Page], text: str, limit: int) -> None:
    gap = "\n\n"
    for line in text.split("\n"):
        if not line.strip():
            gap = "\n\n"
            continue
        if size(pages[-1].text) > limit - _USUAL_LINE:
            pages.append(Page())
        while True:
            pages[-1].text += gap if pages[-1].text else ""
            end = _break_in(line, limit - size(pages[-1].text))
            pages[-1].text += line[:end].rstrip()
            if not (line := line[end:].lstrip()):
                break
            pages.append(Page())
        gap = "\n"


def _add_code(pages: list[Page], code: Section, limit: int) -> None:
    opener, closer = code.fence + code.language, "\n" + code.fence
    pages[-1].text += ("\n\n" if pages[-1].text else "") + opener
    for line in code.text.split("\n"):
        while size(line) > (room := limit - size(pages[-1].text + closer) - 1):
            if pages[-1].text.endswith(opener):
                end = _break_in(line, room)
                pages[-1].text += "\n" + line[:end]
                line = line[end:]
            pages[-1].text += closer
            pages.append(Page(opener))
        pages[-1].text += "\n" + line
    if code.growing:
        pages[-1].opener, pages[-1].closer = opener, closer
    else:
        pages[-1].text += closer


def _break_in(line: str, room: int) -> int:
    """How much of the line to take: up to a nearby space, outside markup, and never part of a character."""
    fitting = line.encode()[: max(room, 4)].decode(errors="ignore")
    if fitting == line:
        return len(line)
    end = len(fitting)
    if (space := line.rfind(" ", max(1, end - 30), end + 1)) > 0:
        end = space
    else:
        end = end + 1 - len(list(iter_graphemes(line[: end + 1]))[-1]) or end
    spans = _UNBREAKABLE.finditer(line[: end + 1500])
    return next((span.start() for span in spans if 0 < span.start() < end < span.end()), end)
