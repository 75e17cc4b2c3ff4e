import pytest

from onlooker_drivers.extension.observations import Highlights, Passage
from onlooker_drivers.screen.picture_difference import PictureDifference
from onlooker_drivers.services.sent_request import SentRequest
from onlooker_steps.extension import highlight_matchers, matchers
from onlooker_steps.matchers import requests
from onlooker_steps.screen.matchers import looks_like

PAGE = Highlights("one two three two", (Passage("two", "nonCritical", True, "one ", " three two"),))


def request(body, is_whole=True):
    return SentRequest("POST", "https://a.test/", body, is_whole, "200", 0, 1)


@pytest.mark.parametrize(
    ("check", "seen", "fault"),
    [
        (highlight_matchers.highlight("two", "critical"), PAGE, "as nonCritical"),
        (highlight_matchers.highlight("two three", None), PAGE, "it is not."),
        (highlight_matchers.highlight("four", None), PAGE, "it is not on the page"),
        (highlight_matchers.leave_plain("one tw"), PAGE, "in whole or part"),
        (highlight_matchers.leave_plain("o three"), PAGE, "in whole or part"),
        (highlight_matchers.leave_plain("four"), PAGE, "nothing was checked"),
        (highlight_matchers.are_exactly([("two", None), ("two", None)]), PAGE, "no highlight covers"),
        (requests.do_not_carry("a"), (), "nothing was checked"),
        (requests.do_not_carry("key"), (request("", is_whole=False),), "could not be read"),
        (requests.do_not_carry("é b"), (request("q=%C3%A9+b"),), "it is in"),
        (requests.do_not_carry("é b"), (request('["\\u00e9\\nb"]'),), "it is in"),
        (matchers.holds("local", "k", 1), {"local": {}, "sync": {"k": 1}}, '"k" in sync storage'),
        (looks_like("a", 0, "a.feature:2"), PictureDifference((1, 1), (1, 1)), "the masks cover all of it"),
    ],
)
def test_a_fault_is_named(check, seen, fault):
    assert fault in check.find_fault(seen)


@pytest.mark.parametrize(
    ("check", "seen"),
    [
        (highlight_matchers.highlight("two", "non-critical"), PAGE),
        (highlight_matchers.leave_plain("three two"), PAGE),
        (highlight_matchers.leave_plain("one"), PAGE),
        (matchers.holds("local", "k", {"a": 1.0, "b": 2}), {"local": {"k": {"b": 2, "a": 1}}}),
    ],
)
def test_no_false_alarm(check, seen):
    assert check.find_fault(seen) is None
