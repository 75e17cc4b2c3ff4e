"""Reads a feature file as people save and paste it."""

import re
from dataclasses import dataclass
from pathlib import Path

from behave import i18n
from behave.model import Feature, Step
from behave.parser import Parser, ParserError, State

from onlooker.vocabulary import QUOTED
from onlooker_drivers.core.text import did_you_mean

MAX_BYTES = 5_000_000
STEP_KINDS = ("given", "when", "then", "and", "but")
HEADING_KINDS = ("feature", "rule", "background", "scenario", "scenario_outline", "examples")

_INVISIBLE = {0xA0: " ", 0x2007: " ", 0x202F: " ", 0x200B: None, 0xFEFF: None}
_CURLY_DOC_STRING = re.compile(r'^([ \t]*)["“”„]{3}[ \t]*$', re.MULTILINE)
_SPACE_OUTSIDE_QUOTES = re.compile(rf"((?<!\w){QUOTED})|\s+")
_ODD_SPACE = re.compile(r"\t|  ")


@dataclass(frozen=True, order=True)
class Mistake(Exception):
    """An error at one line of a feature file."""

    path: Path
    line: int
    message: str


@dataclass(frozen=True)
class FeatureFile:
    path: Path
    lines: list[str]
    feature: Feature


class _Parser(Parser):  # type: ignore[misc]
    def parse_step(self, line: str) -> Step | None:
        if _ODD_SPACE.search(line):
            line = _SPACE_OUTSIDE_QUOTES.sub(lambda found: found[1] or " ", line)
        return super().parse_step(line)

    def action_steps(self, line: str) -> bool:
        # Gherkin allows backticks around a doc string; behave does not know them.
        if not line.lstrip().startswith("```"):
            return bool(super().action_steps(line))
        super().action_steps(line.replace("```", '"""', 1))
        self.multiline_terminator = "```"
        return True


def read_feature(path: Path, language: str | None = None) -> FeatureFile | None:
    """None for a file with nothing but comments. Raises Mistake."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise Mistake(path, 1, f"The file is over the limit of {MAX_BYTES // 1_000_000} MB. Split it.")
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise Mistake(path, 1, f"The file cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise Mistake(path, line, "The file is not UTF-8. Save it as UTF-8.") from None
    text = _CURLY_DOC_STRING.sub(r'\1"""', text.translate(_INVISIBLE))
    lines = text.splitlines()
    parser = _Parser(language)
    try:
        feature = parser.parse(text, str(path))
    except ParserError as error:
        raise Mistake(path, parser.line, _explain(error, lines[parser.line - 1].strip(), parser)) from None
    except KeyError:
        hint = did_you_mean(parser.language, list(i18n.languages))
        raise Mistake(path, parser.line, f'"{parser.language}" is not a Gherkin language.{hint}') from None
    if parser.state is State.MULTILINE_TEXT:
        raise Mistake(path, parser.multiline_start, "This doc string is never closed, so it swallows the rest.")
    return FeatureFile(path, lines, feature) if feature else None


def keywords(parser: Parser, kinds: tuple[str, ...]) -> list[str]:
    return [word.strip() for kind in kinds for word in parser.keywords[kind] if word.strip() != "*"]


def keyword_hint(line: str, parser: Parser) -> str:
    """A "did you mean" for the keyword that a line was meant to start with."""
    headings = [f"{word}:" for word in keywords(parser, HEADING_KINDS)]
    first_word = line.split()[0].capitalize()
    heading = line.partition(":")[0].strip().title() + ":"
    return did_you_mean(heading, headings, 0.75) or did_you_mean(first_word, keywords(parser, STEP_KINDS) + headings)


def _explain(error: ParserError, line: str, parser: Parser) -> str:
    reason = str(error.args[0]).strip()
    if not reason.startswith("Parser failure"):
        return reason.splitlines()[0]
    hint = keyword_hint(line, parser)
    diagnosis = parser.ask_parse_failure_oracle(line)
    if diagnosis and (parser.feature or not hint):
        return str(diagnosis)
    return f'"{line}" does not start with a keyword.{hint}'
