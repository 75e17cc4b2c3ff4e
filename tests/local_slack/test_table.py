import re

from onlooker_drivers.slack.local.server.calls import METHODS
from support.projects import REPO
from support.slack_space import refused

PAGE = (REPO / "docs" / "local-slack.md").read_text(encoding="utf-8")
TABLE = PAGE.partition("| Method | Support | Behaviour | Basis |\n|---|---|---|---|\n")[2].partition("\n\n")[0]
ROWS = [[cell.strip() for cell in line.split("|")[1:-1]] for line in TABLE.splitlines()]


def methods(*support):
    return [name for row in ROWS if row[1] in support for name in re.findall(r"`([\w.]+)`", row[0])]


def test_the_table_lists_exactly_the_methods_that_are_served(slack):
    assert sorted(methods("full", "partial")) == sorted(METHODS)


def test_what_it_calls_absent_is_refused(space):
    assert methods("absent")
    for name in methods("absent"):
        with refused("unknown_method"):
            space.bot.api_call(name)


def test_every_behaviour_has_its_basis():
    assert {row[1] for row in ROWS} == {"full", "partial", "absent", ""}
    assert {row[3] for row in ROWS if row[1] != "absent"} == {"documented", "inferred"}
