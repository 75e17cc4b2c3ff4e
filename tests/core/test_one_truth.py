"""Situations in which stock behave and allure-behave lose a result or show a false green."""

import json

import pytest

from support.plain import allure_results, assert_one_truth

BOTH = pytest.mark.parametrize("command", ["run", "behave"])


@BOTH
def test_scenarios_under_a_rule_have_results_with_tables_doc_strings_and_the_rules_tags(plain, command):
    plain.feature('''
        Feature: Rules
          Background:
            Given all is ready
          Scenario: outside
            Then it passes
          @critical @ruled
          Rule: The rule
            Scenario: failing
              Then it fails
            Scenario: with a doc string
              Then it passes
                """
                text
                """
            Scenario Outline: with a table
              Then it <ends>
                | a |
                | 1 |
              Examples:
                | ends   |
                | passes |
                | errs   |
        ''')
    run = getattr(plain, command)()
    assert_one_truth(run, "passed", "failed", "passed", "passed", "broken")
    [failing] = [result for result in allure_results(run) if result["name"] == "failing"]
    labels = {(label["name"], label["value"]) for label in failing["labels"]}
    assert {("tag", "ruled"), ("severity", "critical"), ("suite", "Rules"), ("subSuite", "The rule")} <= labels
    assert [step["name"] for step in failing["steps"]] == ["Given all is ready", "Then it fails"]


@pytest.mark.parametrize(
    "hook",
    ["before_all", "before_feature", "before_scenario", "before_step", "after_step", "after_scenario", "after_feature"],
)
def test_an_error_in_a_hook_breaks_the_scenario(plain, hook):
    plain.hooks(f"def {hook}(context, *_): assert False, 'no database'")
    plain.scenarios("Then it passes", "Then it passes")
    run = plain.run()
    assert_one_truth(run, "broken", "broken")
    assert run.scenario("s1")["message"] == f"The {hook} hook raised AssertionError: no database"
    assert run.output.count("no database") == 1


def test_an_error_in_after_all_leaves_no_output_green(plain):
    plain.hooks("import allure\ndef after_all(context): allure.attach('x'); raise OSError('disk full')")
    plain.scenarios("Then it passes")
    run = plain.behave()
    assert_one_truth(run, "passed", run_error=True)
    assert "The after_all hook raised OSError: disk full" in run.output


def test_each_way_for_a_step_to_end(plain):
    plain.scenarios(
        "When a cleanup will raise; Then it passes",
        "When a cleanup will raise; Then it fails",
        "Then it errs; And it passes",
        "Then it is unavailable; And it fails",
        "Then it exits",
        "Then it passes",
    )
    run = plain.run("--jobs", "1")
    assert_one_truth(run, "broken", "failed", "broken", "skipped", "broken", "passed")
    assert "A cleanup raised ZeroDivisionError" in run.scenario("s2")["message"]
    assert [step["status"] for step in run.scenario("s3")["steps"]] == ["broken", "skipped"]
    assert "1 skipped: there is no moon" in run.output


def test_async_and_unfinished_steps_of_behaves_own_kind(plain):
    plain.write(
        "steps/more.py",
        """
        from behave import then
        from behave.exception import StepNotImplementedError
        @then("it fails later")
        async def later(context): assert False, "late"
        @then("it is to be written")
        def pending(context): raise StepNotImplementedError()
        """,
    )
    plain.feature("Feature: F\nScenario: a\nThen it fails later\n@wip\nScenario: b\nThen it is to be written")
    assert_one_truth(plain.run(), "failed", "broken")


def test_the_habits_of_a_behave_project_keep_their_meaning(plain):
    plain.hooks("""
        from behave.contrib.scenario_autoretry import patch_scenario_with_autoretry
        def before_feature(context, feature):
            patch_scenario_with_autoretry(feature.scenarios[0])
        def after_scenario(context, scenario):
            if scenario.name == "s2":
                scenario.set_status("failed")
        """)
    plain.write("steps/more.py", "@then('in turn {step}')\ndef _(context, step): context.execute_steps(f'Then {step}')")
    inner = ["in turn it fails", "it errs", "it is unavailable", "it is unheard of"]
    plain.scenarios("Then it fails 1 time", "Then it passes", *(f"Then in turn {step}" for step in inner))
    run = plain.behave("-D", "retries=1", "--jobs", "1", "--junit", "--junit-directory", "behave.ini/junit")
    assert "could not be written" in run.output
    assert_one_truth(run, "passed", "failed", "failed", "broken", "skipped", "broken")
    assert run.scenario("s1")["flaky"]
    assert run.scenario("s3")["message"] == "the product is wrong"


def test_equal_names_are_separate_results(plain):
    plain.feature("Feature: F\nScenario: same\nThen it fails\nScenario: same\nThen it passes")
    assert_one_truth(plain.run(), "failed", "passed")


@BOTH
def test_unselected_scenarios_do_not_appear_nor_leak_their_steps(plain, command):
    plain.feature("Feature: F\n@slow\nScenario: a\nThen it fails\nAnd nobody wrote this\nScenario: b\nThen it passes")
    run = getattr(plain, command)("--tags", "not @slow", "-D", "AllureFormatter.hide_excluded=true")
    assert_one_truth(run, "passed")
    assert [step["name"] for step in allure_results(run)[0]["steps"]] == ["Then it passes"]


def test_a_run_in_which_all_was_skipped_has_no_verdict(plain):
    plain.hooks("def before_scenario(context, scenario): scenario.skip('not today')")
    plain.scenarios("Then it fails")
    run = plain.run()
    assert_one_truth(run, "skipped", run_error=True)
    run.assert_refused("No scenario ran", "not today")


def test_a_target_with_no_settings_is_skipped_with_the_reason(plain):
    plain.write(
        "steps/more.py", "from onlooker import *\n@then('it needs an app', Need.DESKTOP)\ndef _(c): assert False"
    )
    plain.scenarios("Then it needs an app", "Then it passes")
    run = plain.run()
    assert_one_truth(run, "skipped", "passed")
    assert "1 skipped: the settings have no [desktop] section" in run.output


@BOTH
def test_a_pass_on_retry_is_flaky_and_keeps_every_attempt(plain, command):
    plain.scenarios("Then it fails 2 times; And it passes", "Then it fails")
    run = getattr(plain, command)("-D", "retries=2")
    assert_one_truth(run, "passed", "failed")
    flaky = run.scenario("s1")
    assert flaky["flaky"] and not run.scenario("s2")["flaky"]
    steps = [[step["status"] for step in attempt["steps"]] for attempt in flaky["attempts"]]
    assert steps == [["failed", "skipped"], ["failed", "skipped"], ["passed", "passed"]]
    assert "passed on attempt 3" in run.output
    assert (run.results / "junit.xml").read_text().count("<flakyFailure") == 2
    assert [r["status"] for r in allure_results(run) if r["statusDetails"]["flaky"]] == ["passed"]


def test_a_hook_that_recovers_on_retry_gives_exit_0(plain):
    plain.hooks("""
        from pathlib import Path
        def before_scenario(context, scenario):
            if not Path("once").exists():
                Path("once").touch()
                raise OSError("not up yet")
        """)
    plain.feature("Feature: F\nScenario Outline: o\nThen it <x>\nExamples:\n|x|\n|passes|")
    run = plain.run("--retries", "1", "--jobs", "1")
    assert_one_truth(run, "passed")
    assert [result["parameters"] for result in allure_results(run)] == [[{"name": "x", "value": "passes"}]] * 2


def test_repeating_measures_flakiness_and_hides_no_failure(plain):
    plain.scenarios("Then it fails 1 time")
    run = plain.run("--repeat", "4", "--jobs", "1")
    assert_one_truth(run, "failed", "passed", "passed", "passed")
    assert "passed 3 of 4 times: s1" in run.output


def test_a_fault_seen_after_the_judgement_turns_that_scenario_red(plain):
    plain.scenarios("When the shared thing will accuse it; Then it passes", "Then it uses the shared thing")
    run = plain.run()
    assert_one_truth(run, "failed", "passed")
    assert run.scenario("s1")["message"] == "it wrote after the end"


def test_attachments_exist_and_belong_to_their_step(plain):
    plain.scenarios("Then it attaches through Allure; And it fails")
    run = plain.run()
    [result] = allure_results(run)
    assert result["steps"][0]["steps"][0]["attachments"][0]["name"] == "Note"
    assert result["steps"][1]["attachments"][0]["name"] == "The broken thing"
    assert run.attachments("s1")["Note"].read_text() == "inside"
    [screenshot] = (run.results / "screenshots").rglob("*.png")
    assert screenshot.read_bytes() == run.attachments("s1")["The broken thing"].read_bytes()


def test_the_summary_gives_the_line_the_reason_and_a_command_that_reruns_it(plain):
    plain.scenarios("Then it passes", "Given all is ready; Then it fails", name="my check")
    run = plain.run()
    assert "features/my check.feature:6: Then it fails\n  the product is wrong" in run.output
    assert "Rerun: onlooker run 'features/my check.feature:4'" in run.output
    assert_one_truth(plain.run("features/my check.feature:4"), "failed")
    plain.write(".env", "DB_PASSWORD=features")
    plain.run()
    assert plain.run("--failed").statuses == {"s2": "failed"}


def test_behaves_own_outputs_agree(plain):
    plain.scenarios("Then it passes", "When a cleanup will raise; Then it passes", "Then it fails")
    formats = ["-f", "json", "-o", "out.json", "-f", "rerun", "-o", "rerun.txt"]
    run = plain.behave("--junit", *formats, "-f", "allure_behave.formatter:AllureFormatter", "-o", "for-allure")
    [feature] = json.loads((plain.root / "out.json").read_text())
    assert [element["status"] for element in feature["elements"]] == ["passed", "error", "failed"]
    assert (plain.root / "reports/TESTS-onlooker.xml").read_text() == (run.results / "junit.xml").read_text()
    assert len(list((plain.root / "for-allure").glob("*-result.json"))) == 3
    assert plain.behave("@rerun.txt").statuses == {"s2": "broken", "s3": "failed"}


def test_behave_from_another_folder_is_still_judged_by_our_runner(plain, tmp_path):
    feature = plain.scenarios("Gvien all is ready; Then it passes")
    plain.root = tmp_path
    plain.behave(feature).assert_refused("Did you mean: Given")


def test_a_dry_run_starts_nothing(plain):
    plain.scenarios("Then it passes")
    assert plain.behave("--dry-run").exit_code == 0
    assert not plain.lines("ran")


def test_assert_passed_refuses_a_run_that_proved_less_than_expected(plain):
    plain.scenarios("Then it passes", "Then it needs an app")
    plain.write("steps/app.py", "from onlooker import *\n@then('it needs an app', Need.DESKTOP)\ndef _(c): pass")
    run = plain.run()
    run.assert_passed(skipped=["s2"])
    for finished in (run, plain.behave("--dry-run"), plain.onlooker("lint", "features/check.feature:2")):
        finished.assert_succeeded()
        with pytest.raises(AssertionError):
            finished.assert_passed()
