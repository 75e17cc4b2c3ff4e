"""What an extension sends to its backend."""

from behave.runner import Context

from onlooker.needs import Need
from onlooker.vocabulary import Vocabulary
from onlooker.world import world
from onlooker_steps.matchers import requests
from onlooker_steps.screen.assertions import assert_absent, assert_at_rest, assert_soon, require_text

given, when, then = Vocabulary("An extension's backend", Need.EXTENSION).decorators()


@then("the extension has sent {int} request(s) to {string}")
def has_sent_requests(context: Context, count: int, address: str) -> None:
    """Once the extension is at rest, exactly so many of its requests went to that path or whole address.

    Example: Then the extension has sent 1 request to "/analyze"
    """
    extension = world(context).extension
    judge = assert_at_rest if count else assert_absent
    judge(extension.begin_check(), extension.requests, requests.number_to(count, address))
    if not count:
        extension.expect_no_request()


@then("the extension has sent no requests{for_seconds}")
def has_sent_nothing(context: Context, seconds: float) -> None:
    """Once the extension is at rest, its worker, pages and content scripts have asked nothing of any server.

    Example: Then the extension has sent no requests
    """
    extension = world(context).extension
    assert_absent(extension.begin_check(), extension.requests, requests.are_none(), seconds)
    extension.expect_no_request()


@then("the extension has sent {string}")
def has_sent(context: Context, text: str) -> None:
    """One of its requests carries that text, in its address, headers or body.

    Example: Then the extension has sent "I put my phone in a drawer"
    """
    extension = world(context).extension
    assert_soon(extension.begin_check(), extension.requests, requests.carry(require_text(text)))


@then("the extension has not sent {string}{for_seconds}")
def has_not_sent(context: Context, text: str, seconds: float) -> None:
    """Once the extension is at rest, none of its requests carries that text. It fails if there were no requests.

    Example: Then the extension has not sent "mattresses"
    """
    extension = world(context).extension
    assert_absent(extension.begin_check(), extension.requests, requests.do_not_carry(text), seconds)
