"""Cuts a model's unfinished Markdown back to what can be shown, and separates code from prose."""

import re
from dataclasses import dataclass
from textwrap import dedent

from markdown_it import MarkdownIt
from wcwidth import iter_graphemes

SILENCE = "NO_REPLY"
MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])

_REASONING = re.compile(r"\A\s*<think>.*?(</think>|\Z)", re.DOTALL)
_FENCE = re.compile(r"( *)(`{3,}(?=[^`]*$)|~{3,})(.*)")
_INLINE_START = re.compile(r"\n\s*\n|\n(?= *(?:[-*+]|\d+[.)]|#+) )")
_MARKER = re.compile(r"\*+|_+|~+|`+|!?\[")
_LOOSE_MARKER = re.compile(r"(\*|~~|(?<!\w)_+)([^\s*_]|$)|`|\[[^\]]*$|\]\([^)]*$")
_TABLE_SO_FAR = re.compile(r"^([^|\n]*\|.*(\n|\Z))+\Z", re.MULTILINE)
_BARE_LINE_START = re.compile(r"(\A|\n)[\s#>*+=_-]*(\d+[.)])?\s*\Z")
_LONGEST_WORD = 30


@dataclass(frozen=True)
class Section:
    text: str
    fence: str = ""
    """Empty for prose."""
    language: str = ""
    growing: bool = False


def finished(answer: str) -> list[Section]:
    answer = _REASONING.sub("", answer)
    return [] if answer.strip() == SILENCE else _sections(answer, growing=False)


def cut_short(answer: str) -> list[Section]:
    """All of an answer that will not go on, but for markup that it left half written."""
    sections = [] if SILENCE.startswith(answer.strip()) else finished(answer)
    if sections and not sections[-1].fence:
        sections[-1] = Section(_without_loose_markup(sections[-1].text))
    return sections


def so_far(answer: str) -> list[Section]:
    """The part that will look the same whatever comes next."""
    answer = _REASONING.sub("", answer)
    if SILENCE.startswith(answer.strip()):
        return []
    lines, newline, last_line = answer.rpartition("\n")
    sections = _sections(lines + newline, growing=True)
    if sections[-1].fence:
        return sections
    prose = sections[-1].text + ("" if _FENCE.match(last_line) else last_line)
    prose = _without_loose_markup(_without_last_word(_TABLE_SO_FAR.sub("", prose)))
    return [*sections[:-1], Section(prose)]


def _sections(text: str, *, growing: bool) -> list[Section]:
    sections: list[Section] = []
    lines: list[str] = []
    indent = fence = language = ""
    for line in text.replace("\r\n", "\n").split("\n"):
        found = _FENCE.match(line)
        if found and not fence:
            sections.append(Section(dedent("\n".join(lines))))
            lines, (indent, fence, language) = [], found.groups()
        elif found and found[2].startswith(fence) and not found[3].strip():
            sections.append(Section("\n".join(lines).rstrip("\n"), fence, language))
            lines, fence = [], ""
        else:
            lines.append(line.removeprefix(indent) if fence else line)
    rest = "\n".join(lines)
    return [*sections, Section(rest.rstrip("\n"), fence, language, growing) if fence else Section(dedent(rest))]


def _without_last_word(prose: str) -> str:
    word = re.split(r"\s", prose[-1000:])[-1]
    if len(word) > _LONGEST_WORD and not word[-_LONGEST_WORD:].isascii():
        # Chinese and Japanese have no spaces. Only the last character may yet change, as when an emoji gains a tone.
        word = list(iter_graphemes(word))[-1]
    return prose.removesuffix(word)


def _without_loose_markup(prose: str) -> str:
    start = max((found.end() for found in _INLINE_START.finditer(prose)), default=0)
    paragraph = prose[start:]
    markers = [found.start() for found in _MARKER.finditer(paragraph)]
    while markers and _has_loose_marker(paragraph):
        paragraph = paragraph[: markers.pop()]
    return _BARE_LINE_START.sub("", prose[:start] + paragraph)


def _has_loose_marker(paragraph: str) -> bool:
    [inline] = MARKDOWN.parseInline(paragraph)
    return any(token.type == "text" and _LOOSE_MARKER.search(token.content) for token in inline.children or ())
