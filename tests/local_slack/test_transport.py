import asyncio
import json
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit

import psutil
import pytest
from aiohttp import ClientSession, FormData
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from slack_sdk.web.async_client import AsyncWebClient

from onlooker_drivers.slack.local.server.calls import METHODS
from onlooker_drivers.slack.local.server.encoding import MAX_REQUEST_BYTES
from onlooker_drivers.slack.local.server.local_slack import local_slack
from onlooker_drivers.slack.model.journal import RefusedCall
from support.slack_space import issue_token, refused, section

FORM = "application/x-www-form-urlencoded"
JSON = "application/json; charset=utf-8"


def send(space, method, body="", kind=JSON, *, verb="POST", bearer=True, **headers):
    headers = {"Content-Type": kind, **headers}
    if bearer:
        headers["Authorization"] = f"Bearer {space.credentials.bot_token}"
    with closing(HTTPConnection(urlsplit(space.credentials.url).netloc)) as connection:
        connection.request(verb, f"/api/{method}", body, headers)
        response = connection.getresponse()
        return response.status, json.loads(response.read())


def test_it_listens_on_loopback_alone_with_fresh_secrets(slack):
    ours = slack.credentials()
    port = urlsplit(ours.url).port
    listening = [each for each in psutil.Process().net_connections() if each.laddr.port == port]
    assert {each.laddr.ip for each in listening} == {"127.0.0.1"}
    with local_slack() as other:
        theirs = other.credentials()
    for secret in ("bot_token", "app_token", "user_token", "signing_secret"):
        assert getattr(ours, secret) != getattr(theirs, secret)
        assert getattr(ours, secret) not in repr(ours)


def test_every_encoding_writes_the_same_message(space):
    blocks = [section("é & 😀")]
    fields = {"channel": space.channel, "blocks": json.dumps(blocks)}
    send(space, "chat.postMessage", json.dumps({**fields, "blocks": blocks}))
    send(space, "chat.postMessage", json.dumps(fields))
    send(space, "chat.postMessage", urlencode({**fields, "token": space.credentials.bot_token}), FORM, bearer=False)
    send(space, f"chat.postMessage?{urlencode(fields)}", verb="GET")
    send(space, f"chat.postMessage?channel={space.channel}", urlencode({"blocks": fields["blocks"]}), FORM)

    async def as_multipart():
        form = FormData({**fields, "token": space.credentials.bot_token}, default_to_multipart=True)
        async with ClientSession() as session:
            await session.post(f"{space.credentials.api_url}chat.postMessage", data=form)

    asyncio.run(as_multipart())
    assert [version.blocks for version in space.versions()] == [tuple(blocks)] * 6


def test_the_async_client_writes_and_reads(space):
    async def converse():
        client = AsyncWebClient(space.credentials.bot_token, base_url=space.credentials.api_url)
        posted = await client.chat_postMessage(channel=space.channel, text="hi")
        return await client.conversations_replies(channel=space.channel, ts=posted["ts"], inclusive=True)

    assert asyncio.run(converse())["messages"][0]["text"] == "hi"


def test_a_read_ignores_a_json_body(space):
    assert send(space, "conversations.info", json.dumps({"channel": space.channel}))[1]["error"] == "invalid_arguments"
    assert space.entries(RefusedCall)[0].detail == "missing required field: channel"


def test_json_without_a_charset_is_warned_of(space):
    assert send(space, "auth.test", json.dumps({"a": 1}), "application/json")[1]["warning"] == "missing_charset"


def test_a_token_counts_only_where_slack_looks_for_it(space):
    token = {"token": space.credentials.bot_token}
    assert send(space, f"auth.test?{urlencode(token)}", bearer=False)[1]["error"] == "not_authed"
    assert send(space, "auth.test", json.dumps(token), bearer=False)[1]["error"] == "not_authed"


def test_wrong_tokens_are_refused_and_explain_a_bot_that_never_connects(space):
    with refused("invalid_auth"):
        space.client("xoxb-of-another-workspace").auth_test()
    assert "auth.test was refused with invalid_auth" in space.slack.connection_problem()
    with refused("not_allowed_token_type"):
        space.bot.apps_connections_open(app_token=space.credentials.bot_token)


def test_scopes_are_listed_and_enforced(space):
    limited = space.client(issue_token(space.slack, scopes=["im:history", "users:read"]))
    assert limited.auth_test().headers["x-oauth-scopes"] == "im:history,users:read"
    assert limited.conversations_history(channel=space.person.dm)["messages"] == []
    assert "email" not in limited.users_info(user=space.person.id)["user"]["profile"]
    with refused("missing_scope") as answers:
        limited.conversations_history(channel=space.channel)
    assert (answers[0]["needed"], answers[0]["provided"]) == ("channels:history", "im:history,users:read")


def test_an_unknown_method_is_refused_and_named_once(space):
    for _ in range(2):
        with refused("unknown_method"):
            space.bot.emoji_list()
    with refused("unknown_method"):
        space.bot.pins_add(channel=space.channel, timestamp="1.2")
    assert [refusal.method for refusal in space.slack.unattributed_refusals()] == ["emoji.list", "pins.add"]
    assert [refusal.method for refusal in space.entries(RefusedCall)] == ["pins.add"]


def test_half_an_emoji_is_recorded_and_read_back(space):
    ts = space.post(text="cut \ud83d")
    space.update(ts, markdown_text="\ude00 **here**")
    assert [version.text or version.blocks[0]["text"] for version in space.versions()] == [
        "cut \ud83d",
        "\ude00 **here**",
    ]
    assert space.read_back(ts)["text"] == "\ude00 *here*"


def test_a_request_that_is_too_large_is_refused_before_it_is_read(space):
    status, body = send(space, "chat.postMessage", **{"Content-Length": str(MAX_REQUEST_BYTES + 1)})
    assert (status, body["error"]) == (413, "request_too_large")


@pytest.mark.parametrize("depth", [50, 100_000])
def test_deep_nesting_is_refused(space, depth):
    nested = "[" * depth + "]" * depth
    as_form = urlencode({"channel": space.channel, "blocks": nested})
    for body, kind in ((f'{{"blocks": {nested}}}', JSON), (as_form, FORM)):
        assert send(space, "chat.postMessage", body, kind) == (400, {"ok": False, "error": "request_too_deep"})


@pytest.mark.parametrize(
    ("body", "error"), [("{", "invalid_json"), ("[]", "json_not_object"), (b"\xff", "invalid_json")]
)
def test_a_body_that_is_no_object_is_refused(space, body, error):
    assert send(space, "chat.postMessage", body)[1]["error"] == error


NAMES = """text blocks attachments markdown_text chunks metadata thread_ts status title prompts loading_messages view
files users limit cursor oldest name type elements accessory rows id tasks fields external_id types length filename"""
KINDS = "section actions markdown markdown_text task_update task_card plan table rich_text mrkdwn blocks modal layout"
FIELDS = st.sampled_from(NAMES.split())
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=5) | st.sampled_from(KINDS.split()),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.builds(
            lambda kind, rest: {**rest, "type": kind}, st.sampled_from(KINDS.split()), st.dictionaries(FIELDS, inner)
        )
    ),
    max_leaves=6,
)


def test_any_arguments_get_an_answer_in_slacks_form(space):
    space.slack.set_behaviour(rate_limits=False)
    root = space.ask()

    @settings(max_examples=30, deadline=None, derandomize=True, database=None, suppress_health_check=list(HealthCheck))
    @given(st.dictionaries(FIELDS, VALUES, max_size=4))
    def call_everything(odd):
        places = dict.fromkeys(("channel", "channel_id"), space.channel) | {"thread_ts": root}
        places |= dict.fromkeys(("user", "user_id"), space.person.id)
        posted, streaming = space.post(), space.start_stream()
        for name, method in METHODS.items():
            fields = {**places, "ts": streaming if "Stream" in name else posted, "timestamp": posted, **odd}
            body = (json.dumps(fields), JSON) if method.takes_json else (urlencode(fields), FORM)
            status, answer = send(space, name, *body)
            assert status == 200
            assert answer["ok"] or answer["error"]

    call_everything()
