"""Tells the official Gherkin parser what each line is, allowing for how people type and paste."""

import re

from gherkin.dialect import DIALECTS
from gherkin.token import Token
from gherkin.token_matcher import MatchedItems, TokenMatcher

from onlooker.suite.definitions import is_defined
from onlooker.vocabulary import QUOTED
from onlooker_drivers.core.text import did_you_mean

STEP_KINDS = ("given", "when", "then", "and", "but")
HEADING_KINDS = ("feature", "rule", "background", "scenario", "scenarioOutline", "examples")

_SPACE_OUTSIDE_QUOTES = re.compile(rf"((?<!\w){QUOTED})|\s+")
_ODD_SPACE = re.compile(r"\t|  ")
_PLACEHOLDER = re.compile(r"<[^<>]+>")


class TolerantMatcher(TokenMatcher):
    """Also takes step keywords in any case, stray spaces, ''' around a doc string and an address in a tag."""

    LANGUAGE_RE = re.compile(r"^\s*#\s*language\s*:\s*([\w-]+)\s*$", re.IGNORECASE)

    last_step_line = 0
    last_heading_line = 0
    open_doc_string_line: int | None = None
    _is_padded = False

    def match_StepLine(self, token: Token) -> bool:
        line = token.line.get_line_text()
        if _ODD_SPACE.search(line):
            line = _SPACE_OUTSIDE_QUOTES.sub(lambda found: found[1] or " ", line)
        words = self._sorted_step_keywords
        keyword = next(filter(line.startswith, words), None) or next(
            (word for word in words if line[: len(word)].lower() == word.lower()), None
        )
        if keyword is None:
            return False
        text = line[len(keyword) :].strip()
        # Above the first step, a description may wrap onto a line that starts with "and" or "when".
        may_be_prose = self.last_step_line <= self.last_heading_line and line[0].islower() and line[0] != keyword[0]
        if may_be_prose and not (is_defined(text) or _PLACEHOLDER.search(text)):
            return False
        self.last_step_line = token.location["line"]
        self._set_token_matched(token, "StepLine", text, keyword, keyword_type=self.keyword_types[keyword][0])
        return True

    def match_ScenarioLine(self, token: Token) -> bool:
        return self._note_heading(token, super().match_ScenarioLine(token))

    def match_BackgroundLine(self, token: Token) -> bool:
        return self._note_heading(token, super().match_BackgroundLine(token))

    def _note_heading(self, token: Token, matched: bool) -> bool:
        if matched:
            self.last_heading_line = token.location["line"]
        return matched

    def match_DocStringSeparator(self, token: Token) -> bool:
        opens = self.open_doc_string_line is None
        if super().match_DocStringSeparator(token) or (opens and self._match_DocStringSeparator(token, "'''", True)):
            self.open_doc_string_line = token.location["line"] if opens else None
            self._is_padded = opens and token.line.get_line_text().endswith((" \n", "\t\n"))
            return True
        return False

    def match_Other(self, token: Token) -> bool:
        super().match_Other(token)
        # Spaces after the opening quotes show that the lines were padded, as text copied from a terminal is.
        if self._is_padded:
            token.matched_text = token.matched_text.rstrip()  # type: ignore[attr-defined]
        return True

    def match_TagLine(self, token: Token) -> bool:
        if not super().match_TagLine(token):
            return False
        # Gherkin starts a tag at every @, which would tear @allure.label.owner:ana@example.com in two.
        tags: list[MatchedItems] = []
        for tag in token.matched_items:  # type: ignore[attr-defined]
            if tags and re.search("[:=]", last := tags[-1]["text"]) and tags[-1]["column"] + len(last) == tag["column"]:
                tags[-1]["text"] += tag["text"]
            else:
                tags.append(tag)
        self._set_token_matched(token, "TagLine", items=tags)
        return True


def keywords(language: str, kinds: tuple[str, ...]) -> list[str]:
    dialect = DIALECTS[language]
    return [word.strip() for kind in kinds for word in dialect[kind] if word.strip() != "*"]  # type: ignore[literal-required]


def keyword_hint(line: str, language: str) -> str:
    """A "did you mean" for the keyword that a line was meant to start with."""
    headings = [f"{word}:" for word in keywords(language, HEADING_KINDS)]
    first_word = line.split()[0].capitalize()
    heading = line.partition(":")[0].strip().title() + ":"
    return did_you_mean(heading, headings, 0.75) or did_you_mean(first_word, keywords(language, STEP_KINDS) + headings)
