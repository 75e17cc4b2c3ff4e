"""Gherkin is read as Cucumber reads it, and what behave adds to it still works."""

import textwrap

import pytest

from onlooker.suite.parsing import Mistake, read_feature
from onlooker_drivers.core.errors import SetupError
from support.plain import assert_one_truth


@pytest.fixture
def read(tmp_path):
    def read(text, language=None):
        path = tmp_path / "a.feature"
        path.write_text(textwrap.dedent(text), encoding="utf-8")
        return read_feature(path, language).feature

    return read


def test_tables_and_doc_strings(read):
    [scenario] = read(r"""
        Feature: F
          Scenario: s
            Given both
              | a\nb | c\|d | e\\ | \x |
              ```<kind>
              \`\`\` <kind>
              ```
            And single quotes
              '''
              # kept
              '''
            Examples:
              | kind |
              | json |
        """).walk_scenarios()
    both, quoted = scenario.steps
    assert both.table.headings == ["a\nb", "c|d", "e\\", r"\x"]
    assert (both.text, both.text.content_type, quoted.text) == ("``` json", "json", "# kept")


def test_a_doc_string_keeps_markdowns_hard_line_break(read):
    assert read("Feature: F\nScenario: s\nGiven a\n```\none  \ntwo\n```").scenarios[0].steps[0].text == "one  \ntwo"


def test_rows_keep_behaves_names_lines_and_tags(read):
    [scenario] = read("""\
        Feature: F
          @a@b @owner:ana@example.com @link:https://example.com/x @in.<city>
          Scenario Outline: to <city>
            Then it passes
            Examples: near <city>
              Some words.
              | city |
              # a comment
              | Oslo |
        """).walk_scenarios()
    assert (scenario.name, scenario.line) == ("to Oslo -- @1.1 near Oslo", 9)
    assert scenario.tags == ["a", "b", "owner:ana@example.com", "link:https://example.com/x", "in.Oslo"]


def test_step_types_go_on_from_backgrounds(read):
    feature = read("Feature: F\nBackground:\nAnd a\nWhen b\nRule: R\nBackground:\nBut c\nExample:\nAnd d\nthen e\n* f")
    types = [step.step_type for step in feature.walk_scenarios()[0].all_steps]
    assert types == ["given", "when", "when", "when", "then", "then"]


@pytest.mark.parametrize(("header", "language"), [("", "de"), ("#  Language : de\n", "fr")])
def test_the_language_of_a_file_and_of_its_sub_steps(read, header, language):
    feature = read(f"{header}Funktionalität: F\nSzenario: s\nDann a", language)
    [step] = feature.parser.parse_steps("dann b\n| x\\ny |")
    assert (step.step_type, step.name, step.table.headings) == ("then", "b", ["x\ny"])


@pytest.mark.parametrize("text", ["Gvien a\nThen b", "Then a\nScenario: s\nThen b", "| a |"])
def test_no_line_of_sub_steps_is_dropped(read, text):
    with pytest.raises(SetupError, match="execute_steps"):
        read("Feature: F").parser.parse_steps(text)


@pytest.mark.parametrize(
    ("text", "line", "said"),
    [
        ("Scenario: s", 1, "needs a Feature line"),
        ("Feature: F\n@a b\nScenario: s", 2, "cannot hold a space"),
        ("Feature: F\nScenario: s\nThen a\n@a\n\n", 4, "The file ends here"),
        ("Feature: F\nScenario: s\nThen a\nBackground:", 4, "A Background comes once"),
        ("Feature: F\nScenario: s\nThen a\n```\n```\n```\n```", 6, "at most one of each"),
        ("Feature: F\nScenario: s\nThen a\nExamples:\n|a|\nThen b", 6, "A step cannot stand here"),
    ],
)
def test_bad_gherkin_is_explained(read, text, line, said):
    with pytest.raises(Mistake) as raised:
        read(text)
    assert raised.value.line == line
    assert said in raised.value.message


@pytest.mark.parametrize("runner", [[], ["--runner", "behave.runner:Runner"]], ids=["configured", "handed over"])
def test_bare_behave_runs_what_its_own_parser_refuses(plain, runner):
    plain.feature(r"""
        Feature: F
          Scenario: s
            People come back in the morning
            and again after lunch, mostly
            when the build is red

            then the text is "<words>"
            Examples:
              | words |
              | a\nb  |
        """)
    assert_one_truth(plain.behave(*runner), "passed")
    assert plain.lines("texts") == [repr(("a\nb", None))]
