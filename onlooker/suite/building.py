"""Builds behave's model from the official Gherkin parser's syntax tree."""

from os.path import relpath
from pathlib import Path
from typing import Any

from behave.model import (
    Background,
    Examples,
    Feature,
    Rule,
    Scenario,
    ScenarioOutline,
    ScenarioOutlineBuilder,
    Step,
    Table,
    Tag,
    Text,
)
from behave.parser import BEHAVE_STRIP_STEPS_WITH_TRAILING_COLON

Node = dict[str, Any]

_STEP_TYPES = {"Context": "given", "Action": "when", "Outcome": "then"}


def build_feature(node: Node, path: Path) -> Feature:
    feature = Feature(*_heading(node, relpath(path)), _tags(node), _description(node), language=node["language"])
    _add_children(feature, node)
    return feature


def _add_children(container: Any, node: Node) -> None:
    filename = container.filename
    for child in node["children"]:
        [(kind, item)] = child.items()
        if kind == "rule":
            rule = Rule(*_heading(item, filename), _tags(item), _description(item))
            container.add_rule(rule)
            _add_children(rule, item)
            continue
        steps = _steps(item, filename, container.background)
        if kind == "background":
            container.add_background(Background(*_heading(item, filename), steps, _description(item)))
        elif examples := [_examples(each, filename) for each in item["examples"]]:
            outline = ScenarioOutline(*_heading(item, filename), _tags(item), steps, examples, _description(item))
            container.add_scenario(outline)
            _complete_rows(outline)
        else:
            container.add_scenario(Scenario(*_heading(item, filename), _tags(item), steps, _description(item)))


def _steps(node: Node, filename: str, background: Background | None) -> list[Step]:
    """And and But go on from the step before, even in the background. A star does so within its own list."""
    before = background.all_steps if background else []
    step_type = before[-1].step_type if before else "given"
    steps: list[Step] = []
    for item in node["steps"]:
        keyword, name = item["keyword"].rstrip(), item["text"]
        if keyword != "*" or not steps:
            step_type = _STEP_TYPES.get(item["keywordType"], step_type)
        text = table = None
        if doc := item.get("docString"):
            text = Text(doc["content"], doc.get("mediaType", "text/plain"), _line(doc))
        if "dataTable" in item:
            table = _table(item["dataTable"]["rows"])
        if BEHAVE_STRIP_STEPS_WITH_TRAILING_COLON and (doc or table):
            name = name.removesuffix(":")
        steps.append(Step(filename, _line(item), keyword, step_type, name, text, table))
    return steps


def _examples(node: Node, filename: str) -> Examples:
    table = _table([node["tableHeader"], *node["tableBody"]]) if "tableHeader" in node else Table([])
    examples = Examples(*_heading(node, filename), _tags(node), table)
    examples.description = _description(node)
    return examples


def _complete_rows(outline: ScenarioOutline) -> None:
    """behave drops characters such as / from the tags of a row, and does not fill in a doc string's media type."""
    builder = ScenarioOutlineBuilder
    rows = [(examples, row) for examples in outline.examples for row in examples.table]
    for scenario, (examples, row) in zip(outline.scenarios, rows, strict=True):
        plain = [tag for tag in outline.tags + examples.tags if not builder.is_parametrized_tag(tag)]
        written = {Tag.make_name(tag, unescape=True): tag for tag in plain}
        scenario.tags = [written.get(tag, tag) for tag in scenario.tags]
        for step in scenario.steps:
            if step.text is not None:
                step.text.content_type = builder.render_template(step.text.content_type, row)


def _table(rows: list[Node]) -> Table:
    headings, *body = ([cell["value"] for cell in row["cells"]] for row in rows)
    table = Table(headings, line=_line(rows[0]))
    for row, cells in zip(rows[1:], body, strict=True):
        table.add_row(cells, _line(row))
    return table


def _heading(node: Node, filename: str) -> tuple[str, int, str, str]:
    return filename, _line(node), node["keyword"], node["name"]


def _tags(node: Node) -> list[Tag]:
    return [Tag(tag["name"][1:], _line(tag)) for tag in node["tags"]]


def _description(node: Node) -> list[str]:
    return [line.strip() for line in node["description"].split("\n") if line.strip()]


def _line(node: Node) -> int:
    return int(node["location"]["line"])
