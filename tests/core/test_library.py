"""Rules that hold for every sentence in the library."""

import json
import re
import subprocess
import sys

import pytest

import onlooker_steps  # noqa: F401
from onlooker.suite.definitions import all_definitions, definitions_of, matching
from onlooker.suite.parsing import read_feature
from onlooker_drivers.core.node import NODE
from support.npm import npm_packages
from support.projects import REPO

SENTENCES = [each for each in all_definitions() if each.func.__module__.startswith("onlooker_steps")]


def scenarios(*patterns):
    files = [read_feature(path) for pattern in patterns for path in REPO.glob(pattern)]
    return [scenario for file in files for scenario in file.feature.walk_scenarios()]


def example_step(sentence):
    return sentence.example.splitlines()[0].partition(" ")[2]


def test_every_then_has_a_scenario_that_turns_it_red():
    red = {
        each.pattern for scenario in scenarios("tests/**/red/*.feature") for each in definitions_of(scenario.steps[-1])
    }
    assert [each.pattern for each in SENTENCES if each.kind == "then" and each.pattern not in red] == []


def test_every_sentence_has_a_meaning_and_an_example_that_matches_it_alone():
    assert len(SENTENCES) > 100
    assert [each.pattern for each in SENTENCES if not each.meaning] == []
    assert [each.pattern for each in SENTENCES if matching("step", example_step(each)) != (each,)] == []


def test_every_example_is_run():
    passing = scenarios("features/**/*.feature", "tests/**/green/*.feature")
    run = {step.name.rstrip(":") for scenario in passing for step in scenario.all_steps}
    assert [step for each in SENTENCES if (step := example_step(each).rstrip(":")) not in run] == []


def test_the_step_reference_is_current(project):
    written = project.onlooker("steps", "--markdown").output
    assert (REPO / "docs/steps.md").read_text() == written, "Run: onlooker steps --markdown > docs/steps.md"


@pytest.mark.parametrize("page", [REPO / "README.md", *REPO.glob("docs/*.md")], ids=lambda page: page.name)
def test_the_manual_uses_only_sentences_and_links_that_exist(page):
    text = page.read_text()
    gherkin = "\n".join(found[1] for found in re.findall(r"^(```+)gherkin\n(.*?)^\1$", text, re.S | re.M))
    steps = re.findall(r"^\s*(?:Given|When|Then|And|But) (.*)$", re.sub(r'""".*?"""', "", gherkin, flags=re.S), re.M)
    assert [step for step in steps if "<" not in step and not matching("step", step)] == []
    prose = re.sub(r"`+[^`]*`+", "", text)
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_loading_the_sentences_imports_nothing_heavy():
    heavy = ["playwright", "aiohttp", "slack_sdk", "pydantic", "PIL", "markdown_it", "psutil", "rich"]
    probe = f"import sys, onlooker_steps, onlooker.cli, onlooker.suite.loading; print(set({heavy}) & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", probe], text=True) == "set()\n"


EDITOR = """
const { ExpressionBuilder } = require("@cucumber/language-service");
const { WasmParserAdapter } = require("@cucumber/language-service/wasm");
const { content, types, steps } = JSON.parse(require("fs").readFileSync(0, "utf8"));
const parser = new WasmParserAdapter("node_modules/@cucumber/language-service/dist");
parser.init().then(() => {
  const built = new ExpressionBuilder(parser).build([{ languageName: "python", uri: "file:///s.py", content }], types);
  const unknown = steps.filter((step) => !built.expressionLinks.some((link) => link.expression.match(step)));
  console.log(JSON.stringify([...built.errors.map(String), ...unknown]));
});
"""


def test_the_cucumber_extensions_engine_knows_every_example(project):
    settings = json.loads(project.onlooker("steps", "--editor").output)
    job = {
        "content": (project.root / settings["cucumber.glue"][0]).read_text(),
        "types": settings["cucumber.parameterTypes"],
        "steps": [example_step(each).rstrip(":") for each in SENTENCES],
    }
    folder = npm_packages("@cucumber/language-service@1.7.0")
    assert subprocess.check_output([NODE, "-e", EDITOR], cwd=folder, input=json.dumps(job), text=True) == "[]\n"
