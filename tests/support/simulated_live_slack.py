"""The local Slack with its web client, in place of live Slack. It is on loopback, with a temporary profile."""

import json
import re
from contextlib import contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from onlooker_drivers.slack.live.profile import SignInProfile
from onlooker_drivers.slack.local.client.routes import ChatClient
from onlooker_drivers.slack.local.server.info_types import GENERAL_SPACE
from onlooker_drivers.slack.local.server.local_slack import LocalSlack, local_slack
from onlooker_drivers.slack.model.journal import MessageVersion
from support.projects import REPO, Project

SAMPLE_BOT = f"command = {json.dumps(['{python}', str(REPO / 'samples/bot/app.py')])}"


@dataclass
class SimulatedLiveSlack:
    slack: LocalSlack
    client: ChatClient
    folder: Path

    def __post_init__(self):
        self.given = self.slack.credentials()
        self.place = self.slack.space_info(GENERAL_SPACE)
        self.profile = SignInProfile(self.folder / "profile")

    def new_session(self):
        """The name and value of a cookie, got from the sign-in form."""
        connection = HTTPConnection(urlsplit(self.given.url).netloc)
        headers = {"Origin": self.given.url, "Content-Type": "application/x-www-form-urlencoded"}
        connection.request("POST", "/sign-in", urlencode({"password": self.client.sign_in.password}), headers)
        cookie = connection.getresponse().headers["Set-Cookie"]
        connection.close()
        return cookie.partition(";")[0].split("=")

    def sign_in(self):
        """Leaves what `onlooker slack login` does, and returns the session's secret."""
        name, value = self.new_session()
        cookie = {"name": name, "value": value, "domain": "127.0.0.1", "path": "/", "expires": -1, "sameSite": "Lax"}
        self.profile.save({"cookies": [{**cookie, "httpOnly": True, "secure": False}], "origins": []})
        return value

    def live_section(self, **overrides):
        return {
            "channel": self.place.channel,
            "api_url": self.given.api_url,
            "client_url": self.given.url,
            "profile": str(self.profile.folder),
            "reads_per_minute": 6000,
            "sample_interval": 0.3,
            **overrides,
        }

    def project(self, slack="", name="project", **live):
        lines = [f"{key} = {json.dumps(value)}" for key, value in self.live_section(**live).items()]
        return Project(self.folder / name, "\n".join(["[slack]", slack, "[slack.live]", *lines, ""]))

    def env(self, *, user_token=False, **overrides):
        return {
            "SLACK_BOT_TOKEN": self.given.bot_token,
            "SLACK_APP_TOKEN": self.given.app_token,
            "SLACK_SIGNING_SECRET": self.given.signing_secret,
            "SLACK_USER_TOKEN": self.given.user_token if user_token else "",
            "E2E_CHANNEL": "",
            **overrides,
        }

    def versions(self):
        return [entry for entry in self.slack.read(GENERAL_SPACE).entries if isinstance(entry, MessageVersion)]


@contextmanager
def simulated_live_slack(folder):
    """Has no rate limits: all scenarios share one channel here, and so one budget of edits."""
    client = ChatClient()
    with local_slack(extensions=[client.attach]) as slack:
        slack.set_behaviour(rate_limits=False)
        yield SimulatedLiveSlack(slack, client, Path(folder))


def run_catalog_scenarios(workspace, names, style, **env):
    """Runs these scenarios of the Slack catalog live, on the sample bot."""
    bot = (
        f'{SAMPLE_BOT}\nenv = {{ STREAM_STYLE = "{style}", MODEL_TIMEOUT = "10" }}\nconversations = 10\nquiet_time = 3'
    )
    project = workspace.project(bot)
    project.add_features(REPO / "features/slack")
    chosen = [f"--name=^{re.escape(name)}$" for name in names]
    return project.run("--live", *chosen, env=workspace.env(**env))


def assert_skip_reasons(run, reasons):
    """`reasons` has a part of the message for each scenario, by name."""
    for name, reason in reasons.items():
        assert reason in run.scenario(name)["message"], name
