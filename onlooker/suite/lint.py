"""Finds what would let a scenario pass without checking what its author meant."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Any

from behave.configuration import Configuration
from behave.model import Scenario, ScenarioOutline, Step, Table

from onlooker.suite.definitions import all_definitions, definitions_of, is_check, is_defined
from onlooker.suite.parsing import FeatureFile, Mistake
from onlooker.suite.tokens import STEP_KINDS, keyword_hint, keywords
from onlooker.vocabulary import QUOTED, Sentence
from onlooker_drivers.core.text import did_you_mean


def mistakes_in(file: FeatureFile, selected: list[Scenario], config: Configuration) -> Iterator[Mistake]:
    """One mistake for each typo: what only follows from another mistake is left out."""
    containers = [file.feature, *file.feature.rules]
    found = [mistake for container in containers for mistake in _misspelt_scenario_keyword(file, container)]
    if not found and not any(container.scenarios for container in containers):
        found += nothing_to_run(file.path, file.feature.line, file.feature.tags, config)
    misread: set[int] = set()
    for container in containers:
        for item in [container.background, *container.scenarios]:
            typos = [] if item is None else list(_misspelt_step_keywords(file, item))
            if isinstance(item, ScenarioOutline):
                typos += _outline_mistakes(file, item, config)
            if typos:
                misread |= {item.line, *(step.line for step in item.steps if _follows_from_a_typo(step, item))}
            found += typos
    # The rows of an outline share their steps' lines.
    by_line = {mistake.line: mistake for scenario in selected[::-1] for mistake in _scenario_mistakes(file, scenario)}
    yield from found
    yield from (by_line[line] for line in by_line.keys() - misread - {mistake.line for mistake in found})


def _follows_from_a_typo(step: Step, item: Any) -> bool:
    """An And takes its kind from the step above it, and a name that is no column is never filled in."""
    columns = {name for examples in getattr(item, "examples", []) for name in examples.table.headings}
    return is_defined(step.name) or bool(set(re.findall(r"<([^<>]+)>", step.name)) - columns)


def nothing_to_run(path: Path, line: int, tags: list[str], config: Configuration) -> Iterator[Mistake]:
    """The mistake of a file with no scenario, unless the run's tags or names leave the file out anyway."""
    if config.tag_expression.check(tags) and not config.name:
        yield Mistake(path, line, "This file has no scenario, so it checks nothing. Add one, or remove the file.")


def _description_lines(file: FeatureFile, item: Any) -> Iterator[tuple[int, str]]:
    """The lines that the parser took for an item's free text, with their numbers."""
    number = item.line
    for text in item.description:
        number = next(index for index in range(number, len(file.lines)) if file.lines[index].strip() == text) + 1
        yield number, text


def _misspelt_scenario_keyword(file: FeatureFile, container: Any) -> Iterator[Mistake]:
    """After a misspelt "Scenario:", the steps are read as the free text of the feature or rule."""
    words = keywords(file.feature.language, STEP_KINDS)
    heading: tuple[int, str] | None = None
    for number, text in _description_lines(file, container):
        if any(text.lower().startswith(f"{word.lower()} ") and is_defined(text[len(word) :].strip()) for word in words):
            if heading and (hint := keyword_hint(heading[1], file.feature.language)):
                yield Mistake(
                    file.path, heading[0], f'"{heading[1]}" starts no scenario, so its steps never run.{hint}'
                )
            else:
                yield Mistake(file.path, number, "This step is outside any scenario, so it never runs.")
            return
        heading = number, text


def _misspelt_step_keywords(file: FeatureFile, item: Any) -> Iterator[Mistake]:
    """A first step with a misspelt keyword is read as the free text of its scenario."""
    words = keywords(file.feature.language, STEP_KINDS)
    for number, text in _description_lines(file, item):
        first, _, rest = " ".join(text.split()).partition(" ")
        first = first.capitalize()
        scrambled = any(sorted(first.lower()) == sorted(word.lower()) for word in words)
        near = get_close_matches(first, words, cutoff=0.7) and _nearest_sentence(rest, cutoff=0.8)
        if first in words and not is_defined(text):
            if near or is_defined(rest) or _stands_as_a_step(file, item, number, words):
                reason = "it is under Examples." if is_defined(rest) else _unknown(rest)
                yield Mistake(file.path, number, f'"{text}" never runs: {reason}')
        elif is_defined(text):
            yield Mistake(file.path, number, f'"{text}" never runs, as it has no keyword. Put Given before it.')
        elif scrambled or near or is_defined(rest):
            hint = did_you_mean(first, words, 0.4)
            yield Mistake(file.path, number, f'"{first}" is not a keyword, so this step never runs.{hint}')


def _stands_as_a_step(file: FeatureFile, item: Any, number: int, words: list[str]) -> bool:
    """Whether a line with a keyword in lower case goes on from no prose, and leads to the steps without any."""
    above = file.lines[number - 2].strip()
    if number - 1 != item.line and above and not above.startswith("#"):
        return False
    later = [text for line, text in _description_lines(file, item) if line > number]
    return all(text.split()[0].capitalize() in words for text in later) and not file.lines[number - 1].endswith(".")


def _outline_mistakes(file: FeatureFile, outline: ScenarioOutline, config: Configuration) -> Iterator[Mistake]:
    reported: set[str] = set()
    for examples in outline.examples:
        if not config.tag_expression.check({*outline.effective_tags, *examples.tags}):
            continue
        yield from _misspelt_step_keywords(file, examples)
        if unclosed := list(_unclosed_rows(file, examples.table)):
            yield from unclosed
            continue
        if not examples.table.rows:
            yield Mistake(file.path, examples.line, "These Examples have no rows under a heading row, so nothing runs.")
            continue
        columns = [f"<{heading}>" for heading in examples.table.headings]
        written = {step.line: f"{step.name} {step.text or ''}" for step in outline.steps}
        cells = [cell for step in outline.steps for row in step.table or [] for cell in [*row.headings, *row]]
        unused = [column for column in columns if column not in " ".join([outline.name, *written.values(), *cells])]
        for line, text in written.items():
            # Other text in angle brackets, such as <b>, may be meant as it stands, unless it is all that is quoted.
            for name in set(re.findall(r"<[^<>]+>", text)) - set(columns) - reported:
                cutoff = 0 if re.search(f"[\"“'‘]{re.escape(name)}[\"”'’]", text) else 0.7
                if hint := did_you_mean(name.lower(), unused, cutoff) or did_you_mean(name.lower(), columns, 0.85):
                    reported.add(name)
                    yield Mistake(file.path, line, f"{name} is not a column of the Examples.{hint}")


def _unclosed_rows(file: FeatureFile, table: Table | None) -> Iterator[Mistake]:
    """Gherkin drops whatever follows the last | of a row."""
    for row in [table, *table.rows] if table and table.line else []:
        rest = re.sub(r"\\.", "..", file.lines[row.line - 1]).rpartition("|")[2].strip()
        if rest and not rest.startswith("#"):
            yield Mistake(file.path, row.line, "This row does not end with a |, so its last cell would be ignored.")


def _scenario_mistakes(file: FeatureFile, scenario: Scenario) -> Iterator[Mistake]:
    line = scenario.parent.line if isinstance(scenario.parent, ScenarioOutline) else scenario.line
    is_plain = scenario.keyword in keywords(file.feature.language, ("scenario",))
    if not is_plain and not isinstance(scenario.parent, ScenarioOutline):
        yield Mistake(file.path, line, "This outline has no Examples. Add them, or make it a plain scenario.")
        return
    if not scenario.steps:
        yield Mistake(file.path, line, "This scenario has no steps.")
        return
    unclear = [step for step in scenario.all_steps if len(definitions_of(step)) != 1]
    for step in unclear:
        yield Mistake(file.path, step.line, _ambiguous(step) if definitions_of(step) else _undefined(step))
    for step in scenario.all_steps:
        yield from _unclosed_rows(file, step.table)
        if len(definitions_of(step)) == 1 and (extra := _ignored_extra(step)):
            yield Mistake(
                file.path, step.line, f'"{step.name}" takes no {extra}, so the one below it would be ignored.'
            )
    if not unclear and not any(map(is_check, scenario.steps)):
        yield Mistake(file.path, line, "This scenario has no Then that checks anything.")


def _ignored_extra(step: Step) -> str | None:
    """Gives "table" or "doc string" if the step has one that its definition would not read."""
    [definition] = definitions_of(step)
    is_ours = str(definition.func.__module__).startswith("onlooker_steps.")
    if not (is_ours and definition.kind == "then" and re.search("{string}|{element}", definition.pattern)):
        return None
    return "table" if step.table is not None else "doc string" if step.text is not None else None


def _ambiguous(step: Step) -> str:
    rivals = "".join(f"\n  {each.location}: {each.pattern}" for each in definitions_of(step))
    return f'"{step.name}" is ambiguous. It matches:{rivals}'


def _undefined(step: Step) -> str:
    if is_defined(step.name):
        return f'"{step.name}" is defined, but not as a {step.step_type.title()} step.'
    return _unknown(step.name)


def _unknown(text: str) -> str:
    nearest = _nearest_sentence(text, cutoff=0.55)
    hint = f"Did you mean: {nearest}" if nearest else "`onlooker steps` lists the sentences."
    return f'"{text}" is not a known sentence. {hint}'


def _nearest_sentence(text: str, cutoff: float) -> str | None:
    return _nearest_to_shape(_shape(text), cutoff)


@cache
def _nearest_to_shape(shape: str, cutoff: float) -> str | None:
    shown = {}
    for definition in all_definitions():
        sentence = definition.pattern
        if isinstance(definition, Sentence) and "Example:" in (definition.func.__doc__ or ""):
            sentence = definition.example.splitlines()[0].partition(" ")[2]
        shown[_shape(definition.pattern)] = shown[_shape(sentence)] = sentence
    nearest = get_close_matches(shape, shown, n=1, cutoff=cutoff)
    return shown[nearest[0]] if nearest else None


def _shape(text: str) -> str:
    """The text in lower case with its quotes emptied, for comparing a step with the sentences."""
    return re.sub(rf"(?<!\w){QUOTED}|{{string}}|{{element}}", '""', text).lower()
