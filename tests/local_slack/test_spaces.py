import gc
import pickle
from concurrent.futures import ThreadPoolExecutor
from urllib.request import urlopen

import pytest
from aiohttp import web

from onlooker_drivers.core.shared_resources import LateFaultSource
from onlooker_drivers.slack.local.server import entities, journal_store
from onlooker_drivers.slack.local.server.info_types import GENERAL_SPACE
from onlooker_drivers.slack.local.server.local_slack import local_slack
from onlooker_drivers.slack.model.journal import JournalOverflow, MessageVersion
from support.slack_space import TIMEOUT, SpaceUnderTest, refused, section


def test_a_read_waits_for_the_next_entry_of_its_own_space(space):
    space.post(text="old")
    since = space.slack.read(space.key).next
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(space.slack.read, space.key, since, TIMEOUT)
        SpaceUnderTest(space.slack, "other").post(text="elsewhere")
        space.post(text="new \ud83d")
    reading = pickle.loads(pickle.dumps(waiting.result()))
    assert [entry.text for entry in reading.entries] == ["new \ud83d"]
    assert space.slack.read(space.key, reading.next, 0.01).entries == ()


def test_a_late_write_succeeds_and_is_remembered(space):
    ts = space.post(text="final")
    assert [entry.text for entry in space.slack.close_space(space.key, since=0)] == ["final"]
    assert space.update(ts, text="stale")["ok"]
    space.post(text="and more")
    (late,) = space.slack.late_faults()
    assert isinstance(space.slack, LateFaultSource)
    assert late.scenario_key == space.key
    assert "chat.update" in late.message
    assert '"stale"' in late.message


def test_a_late_call_that_shows_nothing_new_is_no_fault(space):
    ts, card = space.post(text="final"), space.post(blocks=[section("a")])
    thread = {"channel_id": space.channel, "thread_ts": ts}
    space.slack.close_space(space.key)
    space.update(ts, text="final")
    space.update(card, text="hello", blocks=[section("a")])
    space.bot.reactions_add(channel=space.channel, timestamp=ts, name="tada")
    space.bot.assistant_threads_setStatus(**thread, status="")
    space.bot.assistant_threads_setTitle(**thread, title="A title")
    assert space.bot.conversations_replies(channel=space.channel, ts=ts)["messages"] == []
    assert space.slack.late_faults() == []
    space.bot.assistant_threads_setStatus(**thread, status="is thinking…")
    assert len(space.slack.late_faults()) == 1


def test_an_unwatched_space_has_no_late_faults(space):
    space.slack.close_space(space.key, report_late_writes=False)
    assert space.post()
    assert space.slack.late_faults() == []


def test_closed_spaces_leave_nothing_behind(slack):
    def alive():
        slack.read(GENERAL_SPACE)
        gc.collect()
        return sum(isinstance(thing, (MessageVersion, entities.ScenarioSpace)) for thing in gc.get_objects())

    before = alive()
    for number in range(100):
        space = SpaceUnderTest(slack, str(number))
        space.start_stream(markdown_text="never stopped")
        slack.close_space(space.key)
    assert alive() <= before


@pytest.mark.parametrize(("limit", "value", "words"), [("MAX_ENTRIES", 5, "more than 5 "), ("MAX_CONTENT", 2000, "MB")])
def test_a_bot_in_a_loop_fills_the_journal_and_is_then_refused(slack, monkeypatch, limit, value, words):
    monkeypatch.setattr(journal_store, limit, value)
    space = SpaceUnderTest(slack, "looping")
    with refused("ratelimited"):
        for _ in range(10):
            space.post(text="a" * 500)
    last = slack.read(space.key).entries[-1]
    assert isinstance(last, JournalOverflow)
    assert words in last.reason


def test_an_extension_adds_routes_and_hears_changes():
    received = []

    def extend(app, slack):
        async def hello(_):
            return web.Response(text=slack.space_info(GENERAL_SPACE).channel_name)

        app.router.add_get("/hello", hello)
        slack.subscribe(lambda key, entry: received.append((key, slack.read(key).next)))

    with local_slack(extensions=[extend]) as slack:
        SpaceUnderTest(slack, "one").post()
        with urlopen(f"{slack.credentials().url}/hello") as page:
            assert page.read() == b"general"
    assert received == [("one", 1)]
