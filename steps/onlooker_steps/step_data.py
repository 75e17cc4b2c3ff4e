"""Reads the doc string or table below a step."""

from behave.runner import Context

from onlooker_drivers.core.errors import SetupError


def doc_string(context: Context) -> str:
    if not context.text:
        raise SetupError('This step needs its text on the lines below it, between two lines of """.')
    return str(context.text)


def table_of_pairs(context: Context) -> dict[str, str]:
    """A table of two columns, with no header."""
    if context.table is None or len(context.table.headings) != 2:
        raise SetupError("This step needs a table below it, with a name and a value in each row.")
    return {row[0]: row[1] for row in [context.table.headings, *context.table]}
