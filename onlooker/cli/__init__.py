"""The `onlooker` command. Each subcommand imports what it needs when it runs, so that all of them start fast."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from onlooker.cli.target_commands import add_target_commands
from onlooker.report.stdout import SafeStdout, redact_standard_streams, spell_out_unwritable_characters
from onlooker.targets import TARGETS
from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.core.redaction import redact_address

_LIVE = " and ".join(target.live_service for target in TARGETS if target.live_service)

app = typer.Typer(
    help=f"End-to-end tests, in Gherkin, of what people see in a product: {', '.join(each.title for each in TARGETS)}.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
add_target_commands(app)

Paths = Annotated[
    list[str] | None, typer.Argument(metavar="[PATH[:LINE]]...", help="Features to take; all by default.")
]
Tags = Annotated[
    list[str] | None, typer.Option("--tags", "-t", help='A tag expression, such as "@smoke and not @slow".')
]
Names = Annotated[list[str] | None, typer.Option("--name", "-n", help="Only scenarios whose name matches.")]


@app.command()
def run(
    paths: Paths = None,
    tags: Tags = None,
    name: Names = None,
    jobs: Annotated[int, typer.Option("--jobs", "-j", min=0, help="Scenarios at once; 0 chooses.")] = 0,
    retries: Annotated[int, typer.Option(help="Further attempts at a scenario that does not pass.")] = 0,
    repeat: Annotated[int, typer.Option(help="Run each scenario this often, to measure flakiness.")] = 1,
    failed: Annotated[bool, typer.Option("--failed", help="Only those that did not pass last time.")] = False,
    shard: Annotated[str | None, typer.Option(metavar="I/N", help="Run one of N equal parts.")] = None,
    results: Annotated[Path | None, typer.Option(metavar="DIR", help="Instead of results/<timestamp>.")] = None,
    headed: Annotated[bool, typer.Option("--headed", help="Show the browser.")] = False,
    live: Annotated[bool, typer.Option("--live", help=f"Use {_LIVE}.")] = False,
    approve: Annotated[bool, typer.Option("--approve", help="Save what is on screen as approved pictures.")] = False,
    html: Annotated[bool, typer.Option(help="Write report.html.")] = True,
    watch: Annotated[bool, typer.Option("--watch", help="Stay, and rerun what changes.")] = False,
    define: Annotated[
        list[str] | None, typer.Option("--define", "-D", metavar="NAME=VALUE", help="As in behave.")
    ] = None,
) -> None:
    """Run the features and write the report. Exit 0: passed; 1: the product failed a check; 2: no verdict."""
    from onlooker.cli.behave_arguments import configuration, selecting

    given = {"retries": retries, "repeat": repeat, "failed": failed, "shard": shard, "results": results}
    given |= {"headed": headed, "live": live, "approve": approve, "html": html}
    defines = [f"{key}={value}" for key, value in given.items() if value is not None] + (define or [])
    options = [f"--jobs={jobs}", *(f"--define={each}" for each in defines), *selecting(tags, name)]
    if watch:
        from onlooker.cli.watch import watch_and_run

        raise typer.Exit(watch_and_run(options, paths or []))
    from onlooker.runner.session import run_features

    arguments = [*options, "--", *(paths or [])]
    raise typer.Exit(run_features(configuration(arguments), arguments))


@app.command()
def lint(paths: Paths = None, tags: Tags = None, name: Names = None) -> None:
    """Find mistakes in feature files, without starting anything."""
    from onlooker.cli.behave_arguments import configuration, selecting
    from onlooker.settings import find_settings, load_settings
    from onlooker.suite.loading import Suite, listed_mistakes
    from onlooker.suite.unserved import unserved_sentences
    from onlooker_drivers.core.text import counted

    redact_standard_streams()
    suite = Suite(configuration([*selecting(tags, name), "--", *(paths or [])]))
    suite.load_code()
    settings = load_settings(suite.base)[0] if find_settings(suite.base) else None
    cases = suite.select(suite.base, settings)
    if settings and (mistakes := set(unserved_sentences(cases, settings))):
        raise SetupError(listed_mistakes(sorted(mistakes)))
    print(f"No mistakes in {counted(len(cases), 'scenario')}.")


@app.command()
def steps(
    words: Annotated[list[str] | None, typer.Argument(metavar="[WORD]...", help="Only those that mention it.")] = None,
    markdown: Annotated[bool, typer.Option("--markdown", help="Print a reference page.")] = False,
    editor: Annotated[bool, typer.Option("--editor", help="Set up the Cucumber extension.")] = False,
) -> None:
    """List the sentences by subject, each with its meaning and an example."""
    from onlooker.cli.catalog import as_markdown, as_text, load_catalog

    redact_standard_streams()
    catalog = load_catalog(words or [])
    if editor:
        from onlooker.cli.editor import prepare_editor
        from onlooker.report.history import History

        print(prepare_editor(History(Path.cwd())))
    else:
        SafeStdout().write(redact_address(as_markdown(catalog) if markdown else as_text(catalog)) + "\n")


@app.command()
def report(
    folders: Annotated[list[Path] | None, typer.Argument(metavar="[DIR]...", help="The last run by default.")] = None,
    results: Annotated[Path | None, typer.Option(metavar="DIR", help="Where the merged results go.")] = None,
) -> None:
    """Merge runs or shards into one report. The exit code is that of the whole."""
    from onlooker.cli.reporting import make_report

    raise typer.Exit(make_report(folders or [], results))


@app.command()
def init(
    samples: Annotated[bool, typer.Option("--samples", help="Add the catalog and the samples that it tests.")] = False,
    github: Annotated[bool | None, typer.Option(help="Add a GitHub Actions workflow.", show_default=False)] = None,
) -> None:
    """Make this folder a project. Nothing is overwritten."""
    from onlooker.starter.project import start_project

    if github is None:
        github = sys.stdin.isatty() and sys.stdout.isatty() and typer.confirm("Add a GitHub Actions workflow?")
    for line in start_project(Path.cwd(), samples=samples, github=github):
        print(line)


@app.command()
def setup() -> None:
    """Install what is missing of the browser, Allure and the programs that the targets need."""
    from onlooker.machine.setup import set_up

    set_up(lambda line: print(line, flush=True))


@app.command()
def doctor(live: Annotated[bool, typer.Option("--live", help=f"Check {_LIVE} too.")] = False) -> None:
    """Check the machine and the settings, and give the fix for each problem."""
    from onlooker.machine.doctor import examine

    redact_standard_streams()
    healthy = True
    for finding in examine(live=live):
        print(finding, flush=True)
        healthy &= finding.ok
    raise typer.Exit(0 if healthy else 2)


def main() -> None:
    spell_out_unwritable_characters()
    try:
        app(prog_name="onlooker")
    except (SetupError, OSError) as error:
        from onlooker.report.record import printable
        from onlooker.runner.disk_space import explain_write_error

        print(printable((isinstance(error, OSError) and explain_write_error(error)) or str(error)), file=sys.stderr)
        sys.exit(2)
