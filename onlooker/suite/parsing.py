"""Reads a feature file as people save and paste it."""

import re
from dataclasses import dataclass
from pathlib import Path

from behave.model import Feature, Step
from gherkin import Parser
from gherkin.dialect import DIALECTS
from gherkin.errors import AstBuilderException, NoSuchLanguageException, ParserException, UnexpectedEOFException

from onlooker.suite.building import build_feature
from onlooker.suite.tokens import HEADING_KINDS, STEP_KINDS, TolerantMatcher, keyword_hint, keywords
from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.core.text import did_you_mean

MAX_BYTES = 5_000_000

_INVISIBLE = {0xA0: " ", 0x2007: " ", 0x202F: " ", 0x200B: None, 0xFEFF: None}
_CURLY_DOC_STRING = re.compile(r'^([ \t]*)["“”„]{3}(?=[ \t]*$)', re.MULTILINE)
_MISPLACED = {
    "feature": "A file holds one Feature, at its top.",
    "background": "A Background comes once, before the scenarios of its feature or rule, and takes no tags.",
    "examples": "Examples belong under the steps of a scenario.",
}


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


@dataclass
class _SubStepParser:
    """What `context.execute_steps` finds as `feature.parser`."""

    path: Path
    language: str

    def parse_steps(self, text: str) -> list[Step]:
        # The star step is there so that no line of the text can be taken for a description.
        feature, scenario = (keywords(self.language, (kind,))[0] for kind in ("feature", "scenario"))
        lines = [f"{feature}:", f"{scenario}:", "* start", *_clean_lines(text)]
        try:
            parsed = _parse(lines, self.path, self.language)
        except Mistake as mistake:
            raise SetupError(f"Line {mistake.line - 3} of the text for execute_steps: {mistake.message}") from None
        assert parsed
        start, *steps = parsed.run_items[0].steps
        if len(parsed.run_items) > 1 or hasattr(parsed.run_items[0], "examples") or start.table or start.text:
            raise SetupError("The text for execute_steps may hold only steps.")
        return list(steps)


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
    lines = _clean_lines(text)
    feature = _parse(lines, path, language or "en")
    return FeatureFile(path, lines, feature) if feature else None


def _clean_lines(text: str) -> list[str]:
    return _CURLY_DOC_STRING.sub(r'\1"""', text.translate(_INVISIBLE)).splitlines()


def _parse(lines: list[str], path: Path, language: str) -> Feature | None:
    if language not in DIALECTS:
        raise Mistake(path, 1, _unknown_language(language))
    parser, matcher = Parser(), TolerantMatcher(language)
    parser.stop_at_first_error = True
    try:
        document = parser.parse("\n".join(lines), matcher)
    except UnexpectedEOFException:
        if opened := matcher.open_doc_string_line:
            raise Mistake(path, opened, "This doc string is never closed, so it swallows the rest.") from None
        last = max(number for number, line in enumerate(lines, 1) if line.lstrip().startswith(("@", "#")))
        raise Mistake(path, last, "The file ends here, where a feature or a scenario should follow.") from None
    except ParserException as error:
        number = error.location["line"]
        raise Mistake(path, number, _explain(error, lines[number - 1].strip(), matcher.dialect_name)) from None
    if "feature" not in document:
        return None
    feature = build_feature(dict(document["feature"]), path)
    feature.parser = _SubStepParser(path, feature.language)
    return feature


def _unknown_language(name: str) -> str:
    return f'"{name}" is not a Gherkin language.{did_you_mean(name, list(DIALECTS))}'


def _explain(error: ParserException, line: str, language: str) -> str:
    if isinstance(error, NoSuchLanguageException):
        return _unknown_language(line.partition(":")[2].strip())
    if isinstance(error, AstBuilderException):
        return "Malformed table: this row has more or fewer cells than the first. Each cell ends with a |."
    if line.startswith("@"):
        return "A tag cannot hold a space. Start each tag with @."
    if line.startswith(("|", '"""', "```", "'''")):
        return "A table or doc string belongs right under a step, and a step takes at most one of each."
    for kind in HEADING_KINDS:
        if line.startswith(tuple(f"{word}:" for word in keywords(language, (kind,)))):
            return _MISPLACED.get(kind, f'"{line}" needs a Feature line above it.')
    if line.split()[0] in ["*", *keywords(language, STEP_KINDS)] and " " in line:
        return "A step cannot stand here. Steps go under a Scenario or Background line, above any tags or Examples."
    return f'"{line}" does not start with a keyword.{keyword_hint(line, language)}'
