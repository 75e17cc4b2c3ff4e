"""What an extension marks on the page under test."""

from behave.runner import Context
from hamcrest import assert_that

from onlooker.needs import Need
from onlooker.vocabulary import QUOTED, Vocabulary, parameter_type, unquote
from onlooker.world import world
from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.extension.observations import Highlights
from onlooker_steps.extension import highlight_matchers as matchers
from onlooker_steps.matchers.check import Check
from onlooker_steps.screen.assertions import assert_soon, require_text

given, when, then = Vocabulary("Highlights", Need.EXTENSION).decorators()


def _assert_at_rest(context: Context, check: Check[Highlights]) -> None:
    extension = world(context).extension
    waiter = extension.begin_check()
    assert_that(waiter.until_at_rest(extension.highlights, check.matches, is_readable=lambda it: it.page_text), check)
    waiter.expected.append(("highlight", ""))


def _assert_absent(context: Context, check: Check[Highlights], seconds: float = 0) -> None:
    assert_that(world(context).extension.watch_highlights_absence(str(check), check.find_fault, seconds), check)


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
    extension = world(context).extension
    assert_soon(extension.begin_check(), extension.highlights, matchers.highlight(require_text(text), kind))
    extension.waiter.expected.append(("highlight", text))


@then("{string} is not highlighted{for_seconds}")
def is_not_highlighted(context: Context, text: str, seconds: float) -> None:
    """That text is on the page, and no part of it is highlighted between the last action and the next.

    Example: Then "The plan would add forty trees" is not highlighted
    """
    _assert_absent(context, matchers.leave_plain(require_text(text)), seconds)


@then("nothing is highlighted{as_kind}{for_seconds}")
def nothing_is_highlighted(context: Context, kind: str | None, seconds: float) -> None:
    """No highlight, or none of that kind, shows between the last action and the next. It fails on a blank page.

    Example: Then nothing is highlighted
    """
    _assert_absent(context, matchers.number(0, kind), seconds)


@then("{int} passage(s) is/are highlighted{as_kind}")
def passages_are_highlighted(context: Context, count: int, kind: str | None) -> None:
    """Once the extension is at rest, the page shows exactly so many highlights, or so many of that kind.

    Example: Then 3 passages are highlighted
    """
    (_assert_at_rest if count else _assert_absent)(context, matchers.number(count, kind))


@then("exactly these passages are highlighted")
def exactly_these(context: Context) -> None:
    """Once the extension is at rest, each row's text is one whole highlight, and there are no others.

    The table has the column `text`, and may have `as`.
    """
    table = context.table
    if not (table and table.rows and "text" in table.headings and set(table.headings) <= {"text", "as"}):
        raise SetupError("This step needs a table with the heading `text`, optionally `as`, and a row a passage.")
    rows = [(row["text"], row.get("as") or None) for row in table]
    _assert_at_rest(context, matchers.are_exactly(rows))


@then("the page is otherwise unchanged")
def otherwise_unchanged(context: Context) -> None:
    """But for highlights, its text, links, pictures, fonts and colours are as in a browser without the extension."""
    assert_that(world(context).extension.outlines(), matchers.are_alike())
