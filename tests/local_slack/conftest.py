import threading

import pytest

from onlooker_drivers.slack.local.server import event_delivery, interactions
from onlooker_drivers.slack.local.server.local_slack import local_slack
from support.slack_space import SocketBot, SpaceUnderTest


@pytest.fixture
def slack(monkeypatch):
    # The SDK's advice against calls that these tests make on purpose.
    monkeypatch.setenv("SKIP_SLACK_SDK_WARNING", "1")
    monkeypatch.setenv("SLACKCLIENT_SKIP_DEPRECATION", "1")
    # Slack's 3 s would make a busy machine look like a slow bot. The tests of these limits set their own.
    monkeypatch.setattr(event_delivery, "ACK_SECONDS", 60)
    monkeypatch.setattr(interactions, "TRIGGER_SECONDS", 60)
    with local_slack() as running:
        yield running


@pytest.fixture
def space(slack):
    return SpaceUnderTest(slack, "one")


@pytest.fixture
def socket_bot(slack):
    listening = SocketBot(slack)
    yield listening
    listening.client.auto_reconnect_enabled = False
    # The SDK takes seconds to join its threads.
    threading.Thread(target=listening.client.close).start()
