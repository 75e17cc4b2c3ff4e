"""Feature files as people write them: mistakes stop the run, and harmless differences change nothing."""

import pytest

from onlooker import then
from support.plain import PlainProject, assert_one_truth

MISTAKES = {
    "first-keyword": ("Scenario: s\nGvien all is ready\nThen it passes", 3, "Did you mean: Given"),
    "keyword-and-sentence": ("Scenario: s\nGvien all is redy\nThen it passes", 3, "Did you mean: Given"),
    "later-keyword": ("Scenario: s\nGiven all is ready\nThne it passes", 4, "Did you mean: Then"),
    "background-keyword": ("Background:\nGivn all is ready\nScenario: s\nThen it passes", 3, "Did you mean: Given"),
    "no-keyword": ("Scenario: s\nit fails\nThen it passes", 3, "has no keyword"),
    "heading": ("Senario: s\nThen it fails\nScenario: t\nThen it passes", 2, "Did you mean: Scenario:"),
    "heading-colon": ("Scenario s\nThen it fails\nScenario: t\nThen it passes", 2, "Did you mean: Scenario:"),
    "later-heading": ("Scenario: s\nThen it passes\nscenario: t\nThen it passes", 4, "Did you mean: Scenario:"),
    "no-heading": ("Then it fails\nScenario: t\nThen it passes", 2, "outside any scenario"),
    "undefined": ("Scenario: s\nThen it pases", 3, "Did you mean: it passes"),
    "wrong-keyword": ('Scenario: s\nThen I do "this"', 3, "not as a Then step"),
    "ambiguous": ("Scenario: s\nThen it is twofold", 3, "steps/twice.py:4: it is {word}fold"),
    "no-steps": ("Scenario: s", 2, "has no steps"),
    "no-then": ("Scenario: s\nGiven all is ready", 2, "has no Then"),
    "then-that-only-acts": ("Scenario: s\nThen all is ready", 2, "has no Then"),
    "no-rows": ("Scenario Outline: s\nThen it <x>\nExamples:\n| x |", 4, "no rows"),
    "no-examples": ("Scenario Outline: s\nThen it passes", 2, "no Examples"),
    "column": (
        'Scenario Outline: s\nThen the text is "<secrte>"\nExamples:\n|secret|\n|a|',
        3,
        "Did you mean: <secret>",
    ),
    "renamed-column": (
        'Scenario Outline: s\nThen the text is "<old>"\nExamples:\n|new|\n|a|',
        3,
        "Did you mean: <new>",
    ),
    "ignored-table": ('Scenario: s\nThen I see "Results":\n| Ada |', 3, "takes no table"),
    "ignored-doc-string": ('Scenario: s\nThen I see "Results":\n"""\nAda\n"""', 3, "takes no doc string"),
    "doc-string": ('Scenario: s\nThen it passes\n"""\nScenario: t\nThen it fails', 4, "never closed"),
    "unclosed-row": ("Scenario: s\nThen it passes\n| a | b\n| 1 | 2", 4, "does not end with a |"),
    "no-scenario": ("Rule: later", 1, "has no scenario"),
    "small-keyword": ("Scenario: s\ngiven some unheard-of thing\nThen it passes", 3, "not a known sentence"),
    "small-keyword-in-prose": ("Scenario: s\nWords.\ngiven all is redy\nThen it passes", 4, "mean: all is ready"),
    "step-under-examples": ("Scenario: s\nThen it passes\nExamples:\nThen it fails\n|a|\n|1|", 5, "under Examples"),
    "only-heading": ("Senario: s\nThen it passes", 2, "Did you mean: Scenario:"),
    "only-step": ("Scenario: s\nThne it passes", 3, "Did you mean: Then"),
    "keyword-before-and": ('Scenario: s\nWehn I do "this"\nAnd I do "that"\nThen it passes', 3, "Did you mean: When"),
    "sentence-of-rows": ('Scenario Outline: s\nThen the txet is "<a>"\nExamples:\n|a|\n|1|\n|2|', 3, "the text is"),
    "heading-of-steps": (
        "Scenario Outline: s\nThen it fails <count> times\nAnd it attaches <count> bytes\nExamples:\n|cuont|\n|1|\n|2|",
        3,
        "is not a column",
    ),
    "table": ("Scenario: s\nThen it passes\n| a | b |\n| 1 |", 5, "Malformed table"),
}
TWICE = (
    "from onlooker import then\n@then('it is twofold')\ndef a(c): pass\n@then('it is {word}fold')\ndef b(c, _): pass"
)


@pytest.fixture(scope="module", params=["onlooker run", "onlooker lint", "behave"])
def refused(request, tmp_path_factory):
    project = PlainProject(tmp_path_factory.mktemp("mistakes"))
    project.write("steps/twice.py", TWICE + "\nimport onlooker_steps")
    project.scenarios("Then it passes")
    for name, (body, _, _) in MISTAKES.items():
        project.feature(f"Feature: F\n{body}\n", name)
    project.feature("# Feature: F", "comments")
    project.feature("# language: klingon\nFeature: F", "language")
    project.feature("Feature: Café".encode("utf-16"), "encoding")
    (project.root / "features/moved.feature").symlink_to("nowhere")
    run = project.behave() if request.param == "behave" else project.onlooker(request.param.split()[1])
    run.assert_refused("language.feature:1", "not a Gherkin language", "encoding.feature:1: The file is not UTF-8")
    assert "comments.feature:1: This file has no scenario" in run.output
    assert "moved.feature:1: The file cannot be read" in run.output
    assert not project.lines("ran")
    return run.output


@pytest.mark.parametrize("name", MISTAKES)
def test_a_mistake_stops_the_run_with_file_line_and_hint(refused, name):
    _, line, hint = MISTAKES[name]
    assert hint in refused.partition(f"features/{name}.feature:{line}: ")[2].partition("\nfeatures/")[0], refused
    assert refused.count(f"features/{name}.feature:") == (2 if name == "unclosed-row" else 1), refused


def test_a_misnamed_feature_runs_or_is_refused(plain):
    text = "# Note\n@tag\nFeature: F\nScenario: s\nThen it passes"
    for name in ("More.FEATURE", "old.feature.bak", "old.feature~", "off.feature.disabled", "README.md"):
        plain.write(f"features/{name}", text)
    plain.write("features/notes.txt", "A Feature: is a file.")
    assert_one_truth(plain.behave(), "passed")
    misnamed = ["more.feature.txt", "a.Feature.rtf", "b.features", "c.feture", "d.feature ", "e.txt", "f"]
    for name in misnamed:
        plain.write(f"features/{name}", text)
    plain.run().assert_refused(*(f"features/{name}:1: This file would not run" for name in misnamed), "7 mistakes")


def test_prose_that_resembles_steps_is_no_mistake(plain):
    plain.feature("""
        Feature: F
          When a person asks, they want an answer.
          Rules: be brief.
          Scenario Outline: s
            The bot is new. Thin replies are fine.
            An answer matters.
            Then the text is "<b><text></b>"
            Examples:
              | text |
              | a    |
        """)
    assert plain.onlooker("lint").output == "No mistakes in 1 scenario.\n"


CLEAN = 'Feature: F\n  Scenario: s\n    Then the text is "a b"\n      """\n      one\n        two\n      """\n'
SAVED = {
    "bom": "\ufeff" + CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "padded lines": CLEAN.replace("\n", "  \n"),
    "small keyword": CLEAN.replace("Then", "then"),
    "tabs": CLEAN.replace("      ", "\t\t").replace("Then the ", "Then\tthe  "),
    "curly": CLEAN.replace('"""', "“””").replace('"a b"', "“a b”"),
    "single quotes": CLEAN.replace('"a b"', "‘a b’"),
    "no-break spaces": CLEAN.replace(" ", "\u00a0"),
    "case": CLEAN.replace("Then the text", "THEN The Text"),
    "colon": CLEAN.replace('b"', 'b":'),
    "backticks": CLEAN.replace('"""', "```"),
    "german": "\ufeff# language: de\n"
    + CLEAN.replace("Feature", "Funktionalität").replace("Scenario", "Szenario").replace("Then", "Dann"),
}


def test_a_file_as_people_save_it_reads_like_a_clean_one(plain):
    for name, text in SAVED.items():
        plain.feature(text.encode(), name)
    assert_one_truth(plain.behave(), *["passed"] * len(SAVED))
    assert plain.lines("texts") == [repr(("a b", "one\n  two"))] * len(SAVED)


def test_a_linked_folder_is_read_once_and_an_editors_lock_is_not(plain):
    plain.scenarios("Then it passes")
    plain.write("shared/more.feature", "Feature: F\nScenario: s\nThen it fails")
    for name, target in {"shared": "../shared", "loop": ".", ".#check.feature": "nowhere"}.items():
        (plain.root / "features" / name).symlink_to(target)
    assert "Rerun: onlooker run features/shared/more.feature:2" in plain.run().output


def test_quotes_inside_quoted_text(plain):
    written = {
        r'"say \"hi\""': 'say "hi"',
        '"She said "yes" twice"': 'She said "yes" twice',
        "'a \"b\"'": 'a "b"',
        '"it\'s  “so”"': "it's  “so”",
        r'"C:\new"': r"C:\new",
    }
    plain.scenarios("; ".join(f"Then the text is {quoted}" for quoted in written))
    plain.run().assert_passed()
    assert plain.lines("texts") == [repr((text, None)) for text in written.values()]


SELECTABLE = """Feature: F
  @smoke
  Scenario: first
    Then it passes
  Rule: R
    Scenario: second
      Then it passes
    Scenario Outline: third
      Then it <x>
      Examples:
        | x      |
        | passes |
        | passes |
"""


@pytest.mark.parametrize(("line", "count"), [(1, 4), (2, 1), (4, 1), (5, 3), (6, 1), (8, 2), (13, 1)])
def test_a_line_selects_what_it_belongs_to(plain, line, count):
    plain.feature(SELECTABLE)
    assert f"No mistakes in {count} scenario" in plain.onlooker("lint", f"features/check.feature:{line}").output


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["--tags", "@smok"], "Did you mean: @smoke"),
        (["--name", "secnod"], "Did you mean: second"),
        (["--name", "("], "regular expression"),
        (["--tags", "@a and"], "not a tag expression"),
        (["features/check.feature:999"], "no such line"),
        (["features/chek.feature"], "Did you mean: features/check.feature"),
        (["--shard", "3/2"], "must be I/N"),
        (["--shard", "1/9"], "cannot fill 9 shards"),
        (["--failed"], "none of these failed"),
        (["-D", "live=maybe"], "must be true or false"),
    ],
)
def test_a_selection_that_matches_nothing_is_refused(plain, arguments, said):
    plain.feature(SELECTABLE)
    plain.run(*arguments).assert_refused(said)
    assert not plain.lines("ran")


def test_behave_refuses_a_tag_that_matches_nothing(plain):
    plain.feature(SELECTABLE)
    plain.behave("--tags", "@none").assert_refused("none has the tag @none")


def test_a_step_file_that_cannot_be_loaded_is_named(plain):
    plain.scenarios("Then it passes")
    plain.write("steps/bad.py", "\ufeff\nimport nowhere")
    plain.run().assert_refused("steps/bad.py:2: ModuleNotFoundError")


def test_a_step_that_would_pass_without_running_is_refused():
    def checks(context):
        yield

    with pytest.raises(TypeError, match="has a yield"):
        then("it yields")(checks)


def test_steps_lists_a_teams_own_sentences_with_the_library(plain):
    plain.write(
        "steps/own.py",
        """
        from onlooker import then
        @then("the {word} glows")
        def glows(context, thing):
            '''It shines.

            Example: Then the moon glows
            '''
        """,
    )
    listed = plain.onlooker("steps", "SHINES").output
    assert (
        "This project\n============\nThen the {word} glows\n    It shines.\n    Example: Then the moon glows" in listed
    )
    assert "code fences" not in listed
    plain.onlooker("steps", "glwos").assert_refused("Did you mean: glows")
