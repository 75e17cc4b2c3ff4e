"""What an extension marks on the page under test."""

from behave.runner import Context
from hamcrest import assert_that

from onlooker.needs import Need
from onlooker.vocabulary import QUOTED, Vocabulary, parameter_type, unquote
from onlooker_drivers.core.errors import SetupError
from onlooker_steps.extension import highlight_matchers as matchers
from onlooker_steps.extension.checking import at_rest, extension, soon
from onlooker_steps.screen.checks import require_text

given, when, then = Vocabulary("Highlights", Need.EXTENSION).decorators()


def _kind(ending: str) -> str | None:
    name = ending[len(" as ") :]
    return (name if name[0].isalnum() else unquote(name)) if name else None


parameter_type(
    "as_kind",
    rf"(?: as (?:{QUOTED}|\w[\w-]*))?",
    _kind,
    "optional: as critical, or any other word in the highlight's name or in its mark's classes",
)


@then("{string} is highlighted{as_kind}")
def is_highlighted(context: Context, text: str, kind: str | None) -> None:
    """That text lies within one highlight that a person can see.

    Example: Then "Only a fool would want to wait any longer." is highlighted as critical
    """
    soon(context, extension(context).highlights, matchers.highlight(require_text(text), kind))


@then("{string} is not highlighted")
def is_not_highlighted(context: Context, text: str) -> None:
    """Once the extension is at rest, that text is on the page and no part of it is highlighted.

    Example: Then "The plan would add forty trees" is not highlighted
    """
    at_rest(context, extension(context).highlights, matchers.leave_plain(require_text(text)))


@then("nothing is highlighted{as_kind}")
def nothing_is_highlighted(context: Context, kind: str | None) -> None:
    """Once the extension is at rest, the page shows no highlight, or none of that kind. It fails on a blank page.

    Example: Then nothing is highlighted
    """
    at_rest(context, extension(context).highlights, matchers.number(0, kind))


@then("{int} passage(s) is/are highlighted{as_kind}")
def passages_are_highlighted(context: Context, count: int, kind: str | None) -> None:
    """Once the extension is at rest, the page shows exactly so many highlights, or so many of that kind.

    Example: Then 3 passages are highlighted
    """
    at_rest(context, extension(context).highlights, matchers.number(count, kind))


@then("exactly these passages are highlighted")
def exactly_these(context: Context) -> None:
    """Once the extension is at rest, each row's text is one whole highlight, and there are no others.

    The table has the column `text`, and may have `as`.
    """
    table = context.table
    if not (table and table.rows and "text" in table.headings and set(table.headings) <= {"text", "as"}):
        raise SetupError("This step needs a table with the heading `text`, optionally `as`, and a row a passage.")
    rows = [(row["text"], row.get("as") or None) for row in table]
    at_rest(context, extension(context).highlights, matchers.are_exactly(rows))


@then("the page is otherwise unchanged")
def otherwise_unchanged(context: Context) -> None:
    """But for highlights, its text, links, pictures, fonts and colours are as in a browser without the extension."""
    assert_that(extension(context).outlines(), matchers.are_alike())
