"""`onlooker report`."""

from pathlib import Path

from onlooker.report.console import ConsoleReporter
from onlooker.report.folder import new_results_path, open_results
from onlooker.report.history import History
from onlooker.report.html import HtmlReport
from onlooker.report.merging import find_runs, merge, missing_shards
from onlooker.report.record import exit_code
from onlooker.report.writing import write_report
from onlooker.runner.scratch_folder import scratch_folder
from onlooker.settings import find_settings
from onlooker_drivers.core.errors import SetupError


def make_report(folders: list[Path], results: Path | None) -> int:
    settings = find_settings(Path.cwd())
    root = settings.parent if settings else Path.cwd()
    history = History(root)
    folders = folders or list(filter(None, [history.last_results()]))
    if not folders:
        raise SetupError("Nothing has run here yet. Name the results folder of a run.")
    runs = find_runs(folders)
    if results and results.resolve() in [run.path for run in runs]:
        raise SetupError(f"{results} is one of the runs to merge. Choose another folder for the results.")
    in_place = len(runs) == 1 and not results and runs[0].is_finished and not missing_shards(runs)
    with (
        ConsoleReporter(root) as console,
        scratch_folder() as scratch,
        HtmlReport(scratch, console.say) as html,
        open_results(runs[0].path if in_place else results or new_results_path(root), clear=not in_place) as folder,
    ):
        report = runs[0].report if in_place else merge(runs, folder)
        if not in_place:
            write_report(folder, report)
        history.add_run(report)
        console.summary(report)
        page = html.write(folder, report, history)
        if page:
            console.say(f"Report: {page}")
    return exit_code(report) or (0 if page else 2)
