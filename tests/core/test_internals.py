"""The private names of behave and allure-behave that Onlooker relies on."""

import re

import allure
import pytest
from behave.configuration import Configuration
from behave.contrib.scenario_autoretry import patch_scenario_with_autoretry
from behave.parser import parse_feature
from behave.runner import Context, Runner
from behave.step_registry import StepRegistry

from onlooker import behave_internals
from onlooker.runner.allure_internals import AllureScenario
from support.projects import REPO


@pytest.fixture
def runner():
    runner = Runner(Configuration([], load_config=False))
    runner.context, runner.step_registry = Context(runner), StepRegistry()
    return runner


@pytest.fixture
def scenario():
    feature = parse_feature("Feature: F\nScenario Outline: s\nThen <a>\nThen two\nExamples:\n|a|\n|one|", filename="f")
    return feature.walk_scenarios()[0]


def test_no_other_module_uses_them():
    private = re.compile(
        r"\b(context|scenario|feature|step|suite|config|behave[\w.]*)\._[a-z]|from allure_behave|allure_commons", re.M
    )
    files = [*REPO.glob("onlooker/**/*.py"), *REPO.glob("steps/**/*.py")]
    users = {file.name for file in files if private.search(file.read_text())}
    assert users == {"behave_internals.py", "allure_internals.py"}


def test_behaves_context(runner, scenario):
    context, cleaned = runner.context, []
    assert behave_internals.runner_of(context) == runner
    context.add_cleanup(cleaned.append, "done")
    for _ in range(2):
        with behave_internals.scenario_attributes(context, scenario, extra=1):
            assert (context.extra, context.active_outline["a"]) == (1, "one")
            context._push()
            context.left_behind = True
            scenario.reset()
        assert "left_behind" not in context
    behave_internals.run_remaining_cleanups(context)
    assert cleaned == ["done"]


def test_behaves_sub_steps(runner, scenario):
    runner.context.feature = scenario.feature
    with pytest.raises(AssertionError) as raised:
        runner.context.execute_steps("Then nobody defined this")
    assert behave_internals.failed_sub_step(raised.value).name == "nobody defined this"


def test_behaves_autoretry_and_formatters(runner, scenario):
    original = scenario.run
    patch_scenario_with_autoretry(scenario)
    assert scenario.run != original
    behave_internals.undo_autoretry(scenario)
    assert scenario.run == original
    runner.config.format = ["plain"]
    [formatter] = behave_internals.make_formatters(runner.config, [])
    assert type(formatter) is behave_internals.select_formatter_class("plain")


def test_allure_behaves_listener(runner, scenario):
    saved = {}
    recorded = AllureScenario(scenario, runner.config, saved.__setitem__)
    recorded.start_step(scenario.steps[0])
    recorded.attach("ours", b"1", "text/plain", "txt")
    allure.attach("2", name="theirs")
    recorded.stop_step("failed")
    recorded.add_tags(["critical", "allure.link.docs:https://example.test"])
    result = recorded.close()
    [step] = result["steps"]
    assert (step["name"], step["status"]) == ("Then one", "failed")
    assert {each["name"]: saved[each["source"]] for each in step["attachments"]} == {"ours": b"1", "theirs": "2"}
    assert {"name": "severity", "value": "critical"} in result["labels"]
    assert [link["url"] for link in result["links"]] == ["https://example.test"]
