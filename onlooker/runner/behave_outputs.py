"""What behave's own options ask for: --dry-run, --junit, and formatters given with --format."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory

from behave.formatter.base import Formatter, StreamOpener
from behave.formatter.rerun import RerunFormatter
from behave.model import Status

from onlooker.behave_internals import make_formatters, select_formatter_class
from onlooker.report.folder import ALLURE_RESULTS, ResultsFolder
from onlooker.report.junit import junit_xml
from onlooker.report.record import FAULTS, Report, ScenarioResult, printable
from onlooker.suite.loading import Suite
from onlooker.suite.scenarios import SelectedScenario
from onlooker_drivers.core.redacted_files import redact_file
from onlooker_drivers.core.redaction import redact, redact_address

_STATUSES = {"passed": Status.passed, "failed": Status.failed, "broken": Status.error, "skipped": Status.skipped}


def dry_run(suite: Suite) -> int:
    selected = {id(case.scenario) for case in suite.select(suite.base)}
    for feature in suite.features:
        for scenario in feature.walk_scenarios():
            if id(scenario) not in selected:
                scenario.mark_skipped()
    with ExitStack() as stack:
        # Those without a file print to the console, which is redacted as a whole.
        outputs = [
            stack.enter_context(_redacted(output, select_formatter_class(name))) if output.name else output
            for name, output in zip(suite.config.format or [], suite.config.outputs, strict=False)
        ]
        suite.formatters = make_formatters(suite.config, outputs)
        return 2 if suite.run_model() else 0


@contextmanager
def _redacted(output: StreamOpener, formatter: type[Formatter]) -> Iterator[StreamOpener]:
    """Has a formatter write its file or folder in private, and then puts a redacted copy where it was asked for."""
    target = Path(output.name)
    redacting = redact_address if issubclass(formatter, RerunFormatter) else redact
    with TemporaryDirectory() as private:
        draft = Path(private, target.name)
        opener = StreamOpener(str(draft), encoding=output.encoding)
        yield opener
        opener.close()
        # The rerun formatter leaves no file when nothing failed.
        if not draft.exists() and target.is_file():
            target.unlink()
        for file in filter(Path.is_file, Path(private).rglob("*")):
            copy = target.parent / redact_address(str(file.relative_to(private)))
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(redact_file(file.read_bytes(), redacting))


def write_behave_outputs(suite: Suite, cases: list[SelectedScenario], report: Report, folder: ResultsFolder) -> None:
    """The verdict stands without these copies, so a failure here is printed and not raised."""
    try:
        _write(suite, cases, report, folder)
    except OSError as error:
        print(printable(f"What --junit or --outfile asked for could not be written: {error}"))


def _write(suite: Suite, cases: list[SelectedScenario], report: Report, folder: ResultsFolder) -> None:
    config = suite.config
    if config.junit:
        Path(config.junit_directory).mkdir(parents=True, exist_ok=True)
        Path(config.junit_directory, "TESTS-onlooker.xml").write_bytes(junit_xml(report))
    results = list(zip(cases, report["scenarios"], strict=True))
    # Formatters that would print to the console are left out: the runner has printed its results there.
    for name, output in zip(config.format or [], config.outputs, strict=False):
        if not output.name:
            continue
        formatter = select_formatter_class(name)
        if formatter.__module__.startswith("allure_behave"):
            if Path(output.name).resolve() != folder.path / ALLURE_RESULTS:
                shutil.copytree(folder.path / ALLURE_RESULTS, output.name, dirs_exist_ok=True)
        else:
            with _redacted(output, formatter) as draft:
                _replay(formatter(draft, config), suite, results)


def _replay(formatter: Formatter, suite: Suite, results: list[tuple[SelectedScenario, ScenarioResult]]) -> None:
    for _, of_file in groupby(results, key=lambda result: result[0].path):
        ran = list(of_file)
        feature = ran[0][0].file.feature
        feature.run_items = [case.scenario for case, _ in ran]
        formatter.uri(feature.filename)
        formatter.feature(feature)
        for case, entry in ran:
            _replay_scenario(formatter, suite, case, entry)
        feature.clear_status()
        formatter.eof()
    formatter.close()


def _replay_scenario(formatter: Formatter, suite: Suite, case: SelectedScenario, entry: ScenarioResult) -> None:
    steps = list(case.scenario.all_steps)
    statuses = [step["status"] for step in entry["steps"]]
    if entry["status"] not in statuses:
        # Most readers of these formats go by the steps alone, so a fault that no step had goes on the last.
        statuses[-1] = entry["status"]
    formatter.scenario(case.scenario)
    for step in steps:
        formatter.step(step)
    for step, status, recorded in zip(steps, statuses, entry["steps"], strict=True):
        step.status, step.duration = _STATUSES[status], recorded["duration_ms"] / 1000
        step.error_message = entry["message"] if status in FAULTS else None
        formatter.match(suite.step_registry.find_match(step))
        formatter.result(step)
    case.scenario.set_status(_STATUSES[entry["status"]])
