"""One space of a local Slack, as the official SDK sees it, and a Socket Mode client that plays the bot."""

import queue
from contextlib import contextmanager

import pytest
from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError
from slack_sdk.socket_mode import SocketModeClient
from slack_sdk.socket_mode.response import SocketModeResponse

from onlooker_drivers.core.waiting import eventually
from onlooker_drivers.slack.local.server.entities import IssuedToken
from onlooker_drivers.slack.model.actions import PostMessage
from onlooker_drivers.slack.model.journal import MessageVersion

TIMEOUT = 30


class SpaceUnderTest:
    def __init__(self, slack, key):
        self.slack = slack
        self.key = key
        self.credentials = slack.credentials()
        place = slack.open_space(key)
        self.channel, self.person = place.channel, place.person
        self.bot = self.client(self.credentials.bot_token)
        self.mention = f"<@{self.credentials.bot_user_id}>"

    def client(self, token):
        return WebClient(token, base_url=self.credentials.api_url)

    def perform(self, action):
        return self.slack.perform(self.key, action)

    def ask(self, text="hello", thread_ts=None):
        return self.perform(PostMessage(text, thread_ts=thread_ts)).ts

    def post(self, **fields):
        return self.bot.chat_postMessage(**{"channel": self.channel, "text": "hello", **fields})["ts"]

    def update(self, ts, **fields):
        return self.bot.chat_update(channel=self.channel, ts=ts, **fields)

    def start_stream(self, **fields):
        recipient = {"recipient_user_id": self.person.id, "recipient_team_id": self.credentials.team_id}
        fields = {"channel": self.channel, **recipient, **fields}
        return self.bot.chat_startStream(thread_ts=fields.pop("thread_ts", None) or self.ask(), **fields)["ts"]

    def append(self, ts, **fields):
        return self.bot.chat_appendStream(channel=self.channel, ts=ts, **fields)

    def stop(self, ts, **fields):
        return self.bot.chat_stopStream(channel=self.channel, ts=ts, **fields)

    def read_back(self, ts):
        return self.bot.conversations_replies(channel=self.channel, ts=ts)["messages"][0]

    def entries(self, kind):
        return [entry for entry in self.slack.read(self.key).entries if isinstance(entry, kind)]

    def versions(self):
        return [version for version in self.entries(MessageVersion) if version.user == self.credentials.bot_user_id]

    def wait_for(self, kind, matches=lambda _: True, count=1):
        found = eventually(
            lambda: [each for each in self.entries(kind) if matches(each)], lambda s: len(s) >= count, timeout=TIMEOUT
        )
        assert len(found) >= count, self.slack.read(self.key).entries
        return found


class SocketBot:
    """The official Socket Mode client. A test takes each envelope, and acknowledges it or not."""

    def __init__(self, slack):
        credentials = slack.credentials()
        self.client = SocketModeClient(credentials.app_token, web_client=WebClient(base_url=credentials.api_url))
        self.received = queue.Queue()
        self.client.socket_mode_request_listeners.append(lambda _, request: self.received.put(request))
        self.client.connect()
        assert eventually(slack.connected, timeout=TIMEOUT)

    def next(self, matches=lambda _: True, *, ack=True, answer=None):
        """The next envelope whose payload matches. Those before it are acknowledged and dropped."""
        while not matches((request := self.received.get(timeout=TIMEOUT)).payload):
            self.ack(request)
        if ack:
            self.ack(request, answer)
        return request

    def event(self, **fields):
        return self.next(is_event(**fields)).payload["event"]

    def interaction(self, answer=None):
        return self.next(lambda payload: "event" not in payload, answer=answer).payload

    def ack(self, request, answer=None):
        self.client.send_socket_mode_response(SocketModeResponse(request.envelope_id, answer))


def issue_token(slack, scopes, user=None):
    """A token with only those scopes: of that person, or else of the bot."""
    server = slack._server
    kind, owner = ("user", server.find_user(user)) if user else ("bot", server.bot)
    return server.issue(IssuedToken(kind, owner, tuple(scopes)))


def is_event(**fields):
    return lambda payload: all(payload.get("event", {}).get(name) == value for name, value in fields.items())


@contextmanager
def refused(error):
    """Yields a list that will hold Slack's answer."""
    answers = []
    with pytest.raises(SlackApiError) as caught:
        yield answers
    assert caught.value.response["error"] == error
    answers.append(caught.value.response)


def section(text, **fields):
    return {"type": "section", "text": {"type": "mrkdwn", "text": text}, **fields}


def plain(text):
    return {"type": "plain_text", "text": text}
