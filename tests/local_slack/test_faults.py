import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from slack_sdk.http_retry.builtin_handlers import RateLimitErrorRetryHandler

from onlooker_drivers.slack.local.server import api, rate_limits
from onlooker_drivers.slack.model.faults import (
    EDITS,
    READS,
    DroppedSocket,
    ExpiredStream,
    FailedCall,
    RateLimit,
    Redelivery,
    SlowCall,
)
from onlooker_drivers.slack.model.journal import Activity, Delivery, RefusedCall
from support.slack_space import SpaceUnderTest, is_event, refused


@pytest.fixture
def clock(monkeypatch):
    """The rate limiter's own, which moves only when it is told to."""
    now = SimpleNamespace(seconds=0.0)
    monkeypatch.setattr(rate_limits, "time", SimpleNamespace(monotonic=lambda: now.seconds))
    return now


def test_an_ordinary_bot_is_never_limited(space, clock):
    ts = space.post()
    for number in range(80):
        clock.seconds += 0.5
        space.update(ts, text=str(number))
    assert space.entries(RefusedCall) == []


def test_a_bot_that_hammers_is_limited_in_its_own_space_until_retry_after(space, clock):
    ts = space.post()
    for number in range(50):
        space.update(ts, text=str(number))
    with refused("ratelimited") as answers:
        space.update(ts, text="too fast")
    assert (answers[0].status_code, answers[0].headers["Retry-After"]) == (429, "2")
    other = SpaceUnderTest(space.slack, "other")
    other.update(other.post(), text="unaffected")
    clock.seconds += 2
    space.update(ts, text="in time")
    space.slack.set_behaviour(rate_limits=False)
    space.update(ts, text="at will")
    assert [(each.retry_after, each.injected) for each in space.entries(RefusedCall)] == [(2, False)]


def test_what_scenarios_share_is_never_limited(space, clock):
    for _ in range(40):
        assert space.bot.users_list()["ok"]
        assert space.post(channel="#general")


def test_an_injected_rate_limit_holds_for_that_method_and_space(space):
    fault = RateLimit(methods=EDITS, after=1, retry_after=600)
    space.slack.inject(space.key, fault)
    ts = space.post()
    space.update(ts, text="let through")
    assert space.slack.unfired_faults(space.key) == [fault]
    for _ in range(2):
        with refused("ratelimited"):
            space.update(ts, text="struck")
    assert space.slack.unfired_faults(space.key) == []
    assert [each.injected for each in space.entries(RefusedCall)] == [True, True]
    assert [each.kind for each in space.entries(Activity)] == ["fault_on", "fault_fired"]
    space.post()
    other = SpaceUnderTest(space.slack, "other")
    other.update(other.post(), text="unaffected")


def test_a_client_that_honours_retry_after_gets_through(space):
    space.slack.inject(space.key, RateLimit(methods=READS))
    space.bot.retry_handlers = [RateLimitErrorRetryHandler()]
    assert space.bot.conversations_history(channel=space.channel)["ok"]
    assert len(space.entries(RefusedCall)) == 1


def test_a_failed_call_has_no_effect(space):
    space.slack.inject(space.key, FailedCall(http_status=503, error="service_unavailable"))
    with refused("service_unavailable") as answers:
        space.post(text="lost")
    space.post(text="kept")
    assert answers[0].status_code == 503
    assert [each.text for each in space.versions()] == ["kept"]


def test_a_slow_call_is_in_flight_and_is_overtaken(space, monkeypatch):
    overtaken = threading.Event()
    monkeypatch.setattr(api, "asyncio", SimpleNamespace(sleep=lambda most: asyncio.to_thread(overtaken.wait, most)))
    ts = space.post()
    space.slack.inject(space.key, SlowCall(methods=EDITS, seconds=60))
    with ThreadPoolExecutor() as pool:
        pool.submit(space.update, ts, text="stale")
        space.wait_for(Activity, lambda action: action.kind == "fault_fired")
        assert space.slack.read(space.key).calls_in_flight == 1
        space.update(ts, text="final")
        overtaken.set()
    assert [each.text for each in space.versions()[1:]] == ["final", "stale"]
    assert space.slack.read(space.key).calls_in_flight == 0


def test_an_expired_stream_keeps_what_it_had(space):
    space.slack.inject(space.key, ExpiredStream(after=1))
    ts = space.start_stream(markdown_text="a")
    space.append(ts, markdown_text="b")
    with refused("message_not_in_streaming_state"):
        space.append(ts, markdown_text="c")
    last, (refusal,) = space.versions()[-1], space.entries(RefusedCall)
    assert (last.stream, last.blocks[0]["text"]) == ("expired", "ab")
    assert (refusal.injected, refusal.blocks[0]["text"]) == (True, "c")


def test_a_redelivery_repeats_one_acknowledged_event(space, socket_bot):
    space.slack.inject(space.key, Redelivery(seconds=0))
    space.ask("twice")
    first, second = socket_bot.next(), socket_bot.next()
    assert (second.payload, second.retry_attempt) == (first.payload, 1)
    space.ask("once")
    socket_bot.next(is_event(text="once"))
    assert [each.injected for each in space.wait_for(Delivery, count=3)] == [False, True, False]
    assert space.slack.read(space.key).deliveries_in_flight == 0


@pytest.mark.parametrize("warned", [True, False])
def test_the_official_client_comes_back_after_a_dropped_socket(space, socket_bot, warned):
    before = socket_bot.client.session_id()
    space.slack.inject(space.key, DroppedSocket(methods=(), warned=warned))
    space.ask("meanwhile")
    assert socket_bot.event(type="message")["text"] == "meanwhile"
    assert socket_bot.client.session_id() != before
    assert space.slack.unfired_faults(space.key) == []


def test_a_fault_with_nothing_to_strike_stays_unfired(space):
    faults = [DroppedSocket(), ExpiredStream(), Redelivery()]
    for fault in faults:
        space.slack.inject(space.key, fault)
    space.update(space.post(), text="no socket, no stream, no event")
    assert space.slack.unfired_faults(space.key) == faults
