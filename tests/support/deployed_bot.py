"""A bot that is "deployed already": it hears of prompts from the local Slack, and writes through the Web API."""

import random
import threading
import time
from contextlib import contextmanager
from dataclasses import dataclass

from slack_sdk import WebClient

from onlooker_drivers.core.waiting import eventually
from onlooker_drivers.slack.local.server.info_types import GENERAL_SPACE
from onlooker_drivers.slack.model.journal import MessageVersion
from support.simulated_live_slack import SimulatedLiveSlack

CLOSED = "Here it is:\n```\nretry(job)\n```"


@dataclass
class ReceivedPrompt:
    workspace: SimulatedLiveSlack
    prompt: MessageVersion

    def __post_init__(self):
        self.api = WebClient(self.workspace.given.bot_token, self.workspace.given.api_url)
        self.channel = self.prompt.channel
        self.root = self.prompt.thread_ts or self.prompt.ts

    def post(self, text, **more):
        return self.api.chat_postMessage(**{"channel": self.channel, "thread_ts": self.root, "text": text, **more})[
            "ts"
        ]

    def update(self, ts, text, **more):
        self.api.chat_update(channel=self.channel, ts=ts, text=text, **more)

    def start_stream(self, **more):
        recipient = {"recipient_user_id": self.prompt.user, "recipient_team_id": self.workspace.given.team_id}
        return self.api.chat_startStream(channel=self.channel, thread_ts=self.root, **recipient, **more)["ts"]

    def wait_for_a_page(self):
        """Until a tab shows the thread, so that a test does not depend on how fast this machine opens one."""

        def is_shown():
            return any((self.channel, self.root) in tab.panes.values() for tab in self.workspace.client._pages._open)

        assert eventually(lambda: self.workspace.slack._background.call(is_shown), timeout=120)


def blink_a_fence(asked):
    """Leaves a fence open for 100 ms, at a random moment of a 700 ms cycle."""
    ts = asked.post(CLOSED)
    time.sleep(random.uniform(0.1, 0.8))
    asked.update(ts, f"{CLOSED}\nAnd then:\n```\nreport(job)")
    time.sleep(0.1)
    asked.update(ts, f"{CLOSED}\nAnd then:\n```\nreport(job)\n```")


@contextmanager
def deployed_bot(workspace, *behaviours):
    """Each behaviour is a function, called with every new prompt whose last word is its name."""
    by_name = {behaviour.__name__: behaviour for behaviour in behaviours}
    heard, threads = set(), []

    def hear(key, entry):
        if key == GENERAL_SPACE and isinstance(entry, MessageVersion) and entry.user == workspace.place.person.id:
            behaviour = by_name.get(entry.text.rpartition(" ")[2])
            if behaviour and entry.ts not in heard:
                heard.add(entry.ts)
                threads.append(threading.Thread(target=behaviour, args=[ReceivedPrompt(workspace, entry)], daemon=True))
                threads[-1].start()

    workspace.slack.subscribe(hear)
    try:
        yield
    finally:
        workspace.slack._background.call(lambda: workspace.slack._server.listeners.remove(hear))
        for thread in threads:
            thread.join(30)
