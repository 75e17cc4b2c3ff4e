"""The rules for "at rest" and "absent" that all screen targets share."""

import time
from itertools import chain, repeat

from onlooker_drivers.screen.waiter import Waiter
from support.desktop import idle_monitor


def watch(*observations, **options):
    """The last observation goes on for ever."""
    look = chain(observations, repeat(observations[-1])).__next__
    return Waiter(30, time.sleep, idle_monitor()).until_at_rest(look, lambda seen: seen == "right", **options)


def test_an_absence_has_to_hold_throughout_the_watch():
    assert watch("not yet", "right", "wrong", "right", absence=True) == "wrong"


def test_an_unreadable_moment_does_not_break_an_absence():
    assert watch("right", "", "right", absence=True, is_readable=bool) == "right"


def test_any_other_check_is_judged_at_rest():
    assert watch("right", "redrawing", "right") == "right"
    assert watch("right", "wrong") == "wrong"
