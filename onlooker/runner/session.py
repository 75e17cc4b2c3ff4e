"""One run, from the command line to the exit code."""

import gc
import platform
import secrets
import signal
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path

from behave.configuration import Configuration

from onlooker.needs import Need, combined, skip_reason
from onlooker.report.console import ConsoleReporter
from onlooker.report.folder import new_results_path, open_results
from onlooker.report.history import History
from onlooker.report.html import HtmlReport
from onlooker.report.merging import find_runs
from onlooker.report.record import FAULTS, FORMAT_VERSION, Report, Shard, exit_code, printable
from onlooker.report.stdout import redact_standard_streams
from onlooker.report.unfinished import UNFINISHED
from onlooker.report.writing import write_report
from onlooker.runner.behave_outputs import dry_run, write_behave_outputs
from onlooker.runner.children import STOP_SIGNALS
from onlooker.runner.disk_space import explain_write_error, lack_of_room
from onlooker.runner.options import Options
from onlooker.runner.plan import RunPlan
from onlooker.runner.pool import Pool
from onlooker.runner.resource_hosts import ResourceHosts
from onlooker.runner.results import RunResults
from onlooker.runner.run_context import open_run
from onlooker.runner.schedule import Limits, Schedule, usable_cores
from onlooker.runner.verdict import Verdict
from onlooker.settings import find_settings, load_settings
from onlooker.suite.loading import Suite
from onlooker.suite.model_use import scheduling_needs, scripted_targets
from onlooker.suite.scenarios import SelectedScenario
from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.core.text import counted

_LONGEST_LOG = 20_000_000


class _NothingToRerun(SetupError):
    """`--failed` found no failure."""


def run_features(config: Configuration, arguments: list[str]) -> int:
    started = time.time()
    redact_standard_streams()
    try:
        with ExitStack() as stack:
            options = Options.parse(config.userdata)
            if (settings_file := find_settings(Path.cwd())) and not config.dry_run:
                _remember_a_killed_run(History(settings_file.parent))
            # Early, so that the report of an earlier run never outlives a run that could not start.
            # A dry run leaves the results alone, and so does `--failed` until it has found something to do.
            folder = None
            if options.results and not config.dry_run:
                folder = stack.enter_context(open_results(options.results, clear=not options.failed))
            try:
                suite = Suite(config)
                suite.load_code()
                if config.dry_run:
                    return dry_run(suite)
                settings, root = load_settings(suite.base)
                cases, shard = _apply_options(suite.select(root, settings), options, History(root))
                flags = {"live": options.live, "headed": options.headed, "approve": options.approve}
                run = stack.enter_context(open_run(settings, root, **flags))
                run = replace(run, scripted_targets=scripted_targets(settings, suite, cases))
                if no_room := lack_of_room(run.scratch):
                    raise SetupError(no_room)
            except _NothingToRerun:
                raise
            except SetupError as error:
                if folder:
                    folder.clear()
                    write_report(folder, _empty_report(started) | {"errors": [printable(str(error))]})
                raise
            if folder and options.failed:
                folder.clear()
            folder = folder or stack.enter_context(open_results(new_results_path(root)))
            interrupted = stack.enter_context(_catching_stop_signals())
            plan = RunPlan(arguments, options, settings, run, folder, secrets.token_bytes(32))
            return _run(
                plan, suite, cases, _empty_report(started) | {"shard": shard, "rerun": options.failed}, interrupted
            )
    except SetupError as error:
        print(printable(str(error)))
    except OSError as error:
        # Not left to Python, whose exit code of 1 would blame the product.
        print(printable(explain_write_error(error) or traceback.format_exc()))
    except KeyboardInterrupt:
        print("The run was interrupted before it began.")
    return 2


def _remember_a_killed_run(history: History) -> None:
    """Adds the last run to the history if it died, so that `--failed` takes up what it left."""
    with suppress(SetupError, OSError):
        if (last := history.last_results()) and (last / UNFINISHED).exists():
            with open_results(last, clear=False):
                history.remember(find_runs([last])[0].report, last)


def _apply_options(
    cases: list[SelectedScenario], options: Options, history: History
) -> tuple[list[SelectedScenario], Shard | None]:
    shard = None
    if options.shard:
        index, total = options.shard
        ids = sorted(case.id for case in cases)
        if total > len(ids):
            raise SetupError(f"{counted(len(ids), 'scenario')} cannot fill {total} shards. Use fewer shards.")
        ours = set(ids[index - 1 :: total])
        cases = [case for case in cases if case.id in ours]
        shard = Shard(index=index, total=total, selection=sha256("\n".join(ids).encode()).hexdigest()[:12])
    if options.failed:
        bad = {name for name, last in history.scenarios().items() if last["status"] in FAULTS}
        cases = [case for case in cases if case.id in bad]
        if not cases:
            raise _NothingToRerun(
                "There is nothing to rerun: none of these failed the last time that it ran. The last results are kept."
            )
    if options.repeat > 1:
        cases = [replace(case, repetition=number + 1) for case in cases for number in range(options.repeat)]
    return cases, shard


def _run(
    plan: RunPlan, suite: Suite, cases: list[SelectedScenario], report: Report, interrupted: Callable[[], bool]
) -> int:
    history = History(plan.run.root)
    flags = [f"--{name}" for name in ("live", "headed") if getattr(plan.options, name)]
    with ConsoleReporter(plan.run.root, flags) as console, ExitStack() as stack:
        html = stack.enter_context(HtmlReport(plan.run.scratch, console.say)) if plan.options.html else None
        results = RunResults(plan, suite, cases, console, report)
        history.remember_start(plan.folder.path)
        _execute(plan, suite, cases, results, console, interrupted)
        report["scenarios"], report["errors"] = results.entries(), results.errors
        report["environment"] |= results.notes
        report["duration_ms"] = round(time.time() * 1000) - report["started_ms"]
        _copy_logs(plan)
        write_report(plan.folder, report, results.samples_of)
        results.unfinished.remove()
        write_behave_outputs(suite, cases, report, plan.folder)
        history.remember(report, plan.folder.path)
        console.summary(report)
        page = None
        try:
            page = html.write(plan.folder, report, history) if html else None
        except (SetupError, OSError) as error:
            console.say(f"There is no report.html; `onlooker report` can make it later. {error}")
        console.say(f"Report: {page}" if page else f"Results: {plan.folder.path}")
    return exit_code(report)


def _execute(
    plan: RunPlan,
    suite: Suite,
    cases: list[SelectedScenario],
    results: RunResults,
    console: ConsoleReporter,
    interrupted: Callable[[], bool],
) -> None:
    runnable = []
    for index, case in enumerate(cases):
        if reason := skip_reason(case.needs, plan.settings, plan.run):
            results.record_without_running(index, Verdict("skipped", reason))
        else:
            runnable.append(index)
    # One that has never run may be the longest of all.
    durations = {name: last["duration_ms"] for name, last in History(plan.run.root).scenarios().items()}
    runnable.sort(key=lambda index: -durations.get(cases[index].id, float("inf")))
    waiting = {t.name: limit for t, section in plan.settings.configured() if (limit := t.concurrency(section))}
    if plan.options.start_method == "fork":
        _import_drivers(combined(cases[index].needs for index in runnable))
    else:
        waiting = {name: min(limit, 4 * usable_cores()) for name, limit in waiting.items()}
    limits = Limits.for_run(suite.config.jobs, waiting)
    needs = [scheduling_needs(case.needs, plan.settings) for case in cases]
    hosts = ResourceHosts(plan.options.start_method, plan.run.scratch, plan.key)
    pool = Pool(plan, suite, cases, limits, results, hosts, console)
    try:
        while runnable:
            pool.run(Schedule(limits, needs, runnable), interrupted)
            runnable = []
            results.watch.wait(interrupted, console.say)
            if not interrupted():
                faults, errors = hosts.late_faults()
                results.errors += [error for error in map(printable, errors) if error not in results.errors]
                runnable = results.add_late_faults(faults)
        if interrupted():
            results.errors.append("The run was interrupted.")
        pool.shut_down(interrupted)
    finally:
        pool.kill_workers()
        hosts.stop(at_once=interrupted())


def _import_drivers(needs: Need) -> None:
    """Imports the drivers before forking, so that workers start at once and share their memory."""
    for target in needs.targets:
        target.driver_type()
    gc.freeze()


def _empty_report(started: float) -> Report:
    versions = {name: version(name) for name in ("onlooker", "behave", "playwright")}
    return Report(
        version=FORMAT_VERSION,
        started_ms=round(started * 1000),
        duration_ms=0,
        shard=None,
        rerun=False,
        environment={**versions, "Python": platform.python_version(), "System": platform.system()},
        errors=[],
        scenarios=[],
    )


def _copy_logs(plan: RunPlan) -> None:
    from onlooker_drivers.core.processes import read_tail

    for log in sorted(plan.run.log("any").parent.glob("*.log")):
        plan.folder.write(f"logs/{log.name}", read_tail(log, _LONGEST_LOG))


@contextmanager
def _catching_stop_signals() -> Iterator[Callable[[], bool]]:
    """Gives a function that says whether a stop signal has arrived."""
    received: list[int] = []
    before = {number: signal.signal(number, lambda number, _: received.append(number)) for number in STOP_SIGNALS}
    try:
        yield lambda: bool(received)
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
