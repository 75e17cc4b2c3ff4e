import asyncio
import json
import queue
from urllib.parse import parse_qsl

import pytest
from aiohttp import ClientSession, WSMsgType, WSServerHandshakeError, web
from slack_sdk.signature import SignatureVerifier
from slack_sdk.socket_mode.aiohttp import SocketModeClient
from slack_sdk.web.async_client import AsyncWebClient

from onlooker_drivers.core.background_loop import BackgroundLoop
from onlooker_drivers.core.errors import ProductFault, SetupError
from onlooker_drivers.core.waiting import eventually
from onlooker_drivers.slack.local.server import event_delivery, socket_mode
from onlooker_drivers.slack.model import actions
from onlooker_drivers.slack.model.journal import Delivery, MessageVersion
from support.slack_space import TIMEOUT, SpaceUnderTest, is_event, refused

MANIFEST = """
features:
  bot_user: {display_name: Helper}
  slash_commands: [{command: /agent}]
oauth_config: {scopes: {bot: [app_mentions:read, chat:write]}}
settings: {event_subscriptions: {bot_events: [app_mention]}}
"""


def drain(space, socket_bot, count):
    payloads = [socket_bot.next().payload for _ in range(count)]
    assert eventually(lambda: not space.slack.read(space.key).deliveries_in_flight, timeout=TIMEOUT)
    return {payload["event"]["type"]: payload for payload in payloads}


def test_a_mention_fires_both_events(space, socket_bot):
    ts = space.ask(f"{space.mention} is 1 < 2? @here")
    received = drain(space, socket_bot, 2)
    message, mention = received["message"]["event"], received["app_mention"]["event"]
    assert message["ts"] == mention["ts"] == ts
    assert message["text"] == mention["text"] == f"{space.mention} is 1 &lt; 2? @here"
    assert (message["channel_type"], "channel_type" in mention, "bot_id" in message) == ("channel", False, False)
    assert received["message"]["event_id"] != received["app_mention"]["event_id"]
    assert all(each.ack_seconds is not None for each in space.entries(Delivery))


def test_a_mention_in_a_dm_fires_only_message(space, socket_bot):
    space.perform(actions.PostMessage(space.mention, kind="dm"))
    assert drain(space, socket_bot, 1)["message"]["event"]["channel_type"] == "im"


def test_an_edit_fires_the_mention_again_and_a_revision_does_not(space, socket_bot):
    ts = space.ask(f"{space.mention} one")
    drain(space, socket_bot, 2)
    space.perform(actions.EditMessage("two", mention=True, ts=ts))
    received = drain(space, socket_bot, 2)
    assert received["app_mention"]["event"]["edited"]["user"] == space.person.id
    assert received["message"]["event"]["previous_message"]["text"].endswith("one")
    space.perform(actions.AddPreview(ts=ts))
    assert space.slack.read(space.key).deliveries_in_flight == 1
    change = socket_bot.event(subtype="message_changed")
    assert change["message"] == change["previous_message"]


def test_a_bot_hears_itself_and_other_bots(space, socket_bot):
    ts = space.post(text="mine")
    assert socket_bot.event(text="mine")["bot_id"] == space.credentials.bot_id
    space.update(ts, text="edited")
    assert socket_bot.event(subtype="message_changed")["message"]["text"] == "edited"
    assert space.entries(Delivery) == []
    space.perform(actions.PostAsOtherBot("theirs"))
    assert socket_bot.event(text="theirs")["bot_id"] != space.credentials.bot_id


def test_an_event_waits_for_a_socket(space, request):
    space.ask("early")
    assert not space.slack.connected()
    assert request.getfixturevalue("socket_bot").event(type="message")["text"] == "early"


def test_an_event_is_retried_three_times_with_its_id(space, socket_bot, monkeypatch):
    monkeypatch.setattr(event_delivery, "ACK_SECONDS", 0.05)
    monkeypatch.setattr(event_delivery, "RETRY_PAUSES", (0, 0, 0))
    space.ask()
    requests = sorted((socket_bot.next(ack=False) for _ in range(4)), key=lambda request: request.retry_attempt)
    assert [(each.retry_attempt, each.retry_reason) for each in requests] == [
        (0, ""),
        *((n, "timeout") for n in (1, 2, 3)),
    ]
    assert len({each.payload["event_id"] for each in requests}) == 1
    assert [each.ack_seconds for each in space.wait_for(Delivery, count=4)] == [None] * 4


def test_retries_end_with_their_space(space, socket_bot):
    space.ask()
    socket_bot.next(ack=False)

    def deliveries():
        return [task for task in asyncio.all_tasks() if "deliver" in task.get_coro().__qualname__]

    assert space.slack._background.call(deliveries)
    space.slack.close_space(space.key)
    assert not space.slack._background.call(deliveries)


def test_the_async_socket_client_hears_events(space):
    async def listen():
        received = asyncio.Queue()
        web_client = AsyncWebClient(base_url=space.credentials.api_url)
        client = SocketModeClient(space.credentials.app_token, web_client=web_client)
        client.socket_mode_request_listeners.append(lambda _, request: received.put(request))
        await client.connect()
        space.ask("async")
        request = await asyncio.wait_for(received.get(), TIMEOUT)
        await client.close()
        return request

    assert asyncio.run(listen()).payload["event"]["text"] == "async"


def test_a_socket_says_hello_pings_and_pongs_up_to_ten_connections(space, monkeypatch):
    monkeypatch.setattr(socket_mode, "PING_SECONDS", 0.05)
    url = space.bot.apps_connections_open(app_token=space.credentials.app_token)["url"]

    async def connect():
        async with ClientSession() as session:
            with pytest.raises(WSServerHandshakeError):
                await session.ws_connect(url.replace("ticket=", "ticket=0"))
            links = [await session.ws_connect(url, autoping=False) for _ in range(11)]
            first = [await link.receive_json() for link in links]
            await links[0].ping(b"mine")
            frames = {}
            while len(frames) < 2:
                frame = await links[0].receive()
                frames[frame.type] = frame.data
            return first, frames

    first, frames = asyncio.run(connect())
    assert [each.get("num_connections") or each["reason"] for each in first] == [*range(1, 11), "too_many_websockets"]
    assert frames[WSMsgType.PONG] == b"mine"
    assert WSMsgType.PING in frames


@pytest.fixture
def webhook(slack):
    """An HTTP bot that checks signatures. It gives the statuses in `answers` in turn, and then 200."""
    received, answers = queue.Queue(), []
    verifier = SignatureVerifier(slack.credentials().signing_secret)

    async def receive(request):
        body = await request.text()
        if not verifier.is_valid_request(body, dict(request.headers)):
            return web.Response(status=401)
        payload = json.loads(body) if request.content_type == "application/json" else dict(parse_qsl(body))
        if "challenge" in payload:
            return web.Response(text=payload["challenge"])
        received.put((payload, request.headers))
        return answers.pop(0) if answers else web.Response()

    app = web.Application()
    app.router.add_post("/events", receive)
    with BackgroundLoop() as loop:
        url = f"{loop.serve(app)}/events"
        slack.configure(events_url=url)
        yield url, received, answers


def test_a_wrong_events_url_is_explained(slack, webhook):
    assert slack.connected()
    slack.configure(events_url=f"{webhook[0]}/wrong")
    assert not slack.connected()
    assert "HTTP 404" in slack.connection_problem()


def test_an_http_error_is_retried_with_slacks_headers(space, webhook):
    _, received, answers = webhook
    answers.append(web.Response(status=500))
    space.ask("é")
    (first, _), (second, headers) = received.get(timeout=TIMEOUT), received.get(timeout=TIMEOUT)
    assert first == second
    assert (headers["X-Slack-Retry-Num"], headers["X-Slack-Retry-Reason"]) == ("1", "http_error")
    assert [each.detail for each in space.wait_for(Delivery, count=2)] == ["HTTP 500", ""]


def test_a_command_comes_as_a_form_and_its_answer_is_shown(space, webhook):
    _, received, answers = webhook
    answers.append(web.Response(text="On it"))
    space.perform(actions.RunCommand("/agent", "do it"))
    payload, _ = received.get(timeout=TIMEOUT)
    assert (payload["command"], payload["text"]) == ("/agent", "do it")
    (shown,) = space.wait_for(MessageVersion)
    assert (shown.text, shown.ephemeral_to, shown.cause) == ("On it", space.person.id, "ack")


def test_a_manifest_decides_events_scopes_and_commands(space, socket_bot, tmp_path):
    slack = space.slack
    (tmp_path / "manifest.yaml").write_text(MANIFEST)
    assert slack.subscribes_to("app_mention") is None
    slack.configure(manifest=tmp_path / "manifest.yaml")
    assert (slack.subscribes_to("app_mention"), slack.subscribes_to("message.im")) == (True, False)
    assert slack.credentials().bot_name == "Helper"
    root = space.ask(space.mention)
    assert slack.read(space.key).deliveries_in_flight == 1
    socket_bot.next(is_event(type="app_mention"))
    with refused("missing_scope"):
        space.bot.conversations_replies(channel=space.channel, ts=root)
    with pytest.raises(ProductFault, match='There is: "/agent"'):
        space.perform(actions.RunCommand("/other"))
    space.start_stream(thread_ts=root)
    with pytest.raises(ProductFault, match="agent_session_stopped"):
        space.perform(actions.PressStop(thread_ts=root))


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (None, "No such file"),
        ("a: [", "expected"),
        ("[]", "mapping"),
        ("", "no scopes"),
        (MANIFEST.replace("[app_mention]", "5"), "bot_events"),
    ],
)
def test_a_bad_manifest_is_a_setup_error(slack, tmp_path, source, cause):
    path = tmp_path / "manifest.yaml"
    if source is not None:
        path.write_text(source)
    with pytest.raises(SetupError, match=cause):
        slack.configure(manifest=path)


def test_only_an_event_that_may_be_waiting_its_turn_gets_more_time(slack, space, socket_bot, monkeypatch):
    space.ask("first")
    socket_bot.event(text="first")
    space.wait_for(Delivery)
    monkeypatch.setattr(event_delivery, "ACK_SECONDS", 0.3)
    other = SpaceUnderTest(slack, "other")
    other.ask("second")
    socket_bot.next(is_event(text="second"), ack=False)
    assert not slack.read("other", slack.read("other").next, 1).entries
    other.post(text="at work, with no acknowledgement")
    assert other.wait_for(Delivery)[0].ack_seconds is None
