"""What a web app sends."""

from behave.runner import Context

from onlooker.needs import Need
from onlooker.vocabulary import Vocabulary
from onlooker.world import world
from onlooker_steps.matchers import requests
from onlooker_steps.screen.assertions import assert_absent, assert_at_rest, assert_soon, require_text

given, when, then = Vocabulary("A web app's backend", Need.WEB).decorators()


@then("the web app has sent {int} request(s) to {string}")
def has_sent_requests(context: Context, count: int, address: str) -> None:
    """Once the app is at rest, exactly so many of its requests went to that path or whole address.

    Example: Then the web app has sent 1 request to "/api/notes"
    """
    web = world(context).web
    judge = assert_at_rest if count else assert_absent
    judge(web.begin_check(), web.sent.everything, requests.number_to(count, address))
    if not count:
        web.expect_no_request()


@then("the web app has sent no requests{for_seconds}")
def has_sent_nothing(context: Context, seconds: float) -> None:
    """Once the app is at rest, it has asked for nothing but its own pages, scripts, styles and pictures.

    Example: Then the web app has sent no requests
    """
    web = world(context).web
    assert_absent(web.begin_check(), web.sent.to_backends, requests.are_none(), seconds)
    web.expect_no_request()


@then("the web app has sent {string}")
def has_sent(context: Context, text: str) -> None:
    """One of its requests or WebSocket messages carries that text, in its address, headers or body.

    Example: Then the web app has sent "Ring twice"
    """
    web = world(context).web
    assert_soon(web.begin_check(), web.sent.everything, requests.carry(require_text(text)))


@then("the web app has not sent {string}{for_seconds}")
def has_not_sent(context: Context, text: str, seconds: float) -> None:
    """Once the app is at rest, none of its requests or WebSocket messages carries that text.

    Example: Then the web app has not sent "hunter2"
    """
    web = world(context).web
    assert_absent(web.begin_check(), web.sent.everything, requests.do_not_carry(require_text(text)), seconds)
