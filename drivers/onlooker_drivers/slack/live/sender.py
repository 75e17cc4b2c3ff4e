"""Acts as the person: by their token where there is one, else in their signed-in browser."""

import re
import time
from collections.abc import Sequence
from contextlib import suppress

from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.core.scenario_context import ScenarioContext
from onlooker_drivers.slack.live.api import USER_TOKEN, ApiRefused
from onlooker_drivers.slack.live.browser import SignedInBrowser, signed_in_browser
from onlooker_drivers.slack.live.drawn_message import DrawnMessage
from onlooker_drivers.slack.live.profile import SIGN_IN_AGAIN, SignInProfile
from onlooker_drivers.slack.live.sampler import ChannelOrThread
from onlooker_drivers.slack.live.shared_state import LiveRunState
from onlooker_drivers.slack.live.tab import MENTION, SlackTab
from onlooker_drivers.slack.live_settings import LiveSettings
from onlooker_drivers.slack.markup.escaping import as_typed
from onlooker_drivers.slack.model.journal import ViewVersion

NO_WAY_TO_SEND = (
    f"There is no way to write as a person: no browser is signed in, and {USER_TOKEN} is not set. "
    f"{SIGN_IN_AGAIN} Or put a user token (xoxp-…) in the environment or in .env."
)
_MOST_DMS_TRIED = 5


class PromptSender:
    def __init__(self, settings: LiveSettings, scenario: ScenarioContext, run_state: LiveRunState) -> None:
        self._settings = settings
        self._run_state = run_state
        accounts = run_state.accounts()
        self._bot, self._user, self._channel = accounts.bot, accounts.user, accounts.channel
        self.names = {account.user: account.name for account in (self._bot, self._user) if account}
        self._browser: SignedInBrowser | None = None
        self._tabs: dict[int, ChannelOrThread] = {}
        """The open ones, oldest first, and what each shows."""
        self._unused_tab: tuple[str, int] | None = None
        scenario.cleanups.callback(self._close_tabs)
        if settings.use_browser and SignInProfile.of(settings, scenario.run).session.exists():
            self._browser = scenario.shared.once(
                signed_in_browser, settings, scenario.run, self._bot.team, self._bot.user
            )
            # It finds an expired sign-in before anything is sent.
            self._unused_tab = self._channel, self._browser.open(self._channel)
        elif not self._user:
            raise SetupError(NO_WAY_TO_SEND)

    @property
    def has_browser(self) -> bool:
        return self._browser is not None

    def browser(self, purpose: str) -> SignedInBrowser:
        if not self._browser:
            raise SetupError(f"On live Slack, {purpose} needs a signed-in browser. {SIGN_IN_AGAIN}")
        return self._browser

    def known_person(self) -> str | None:
        return self._user.user if self._user else self._run_state.cached("person")

    def person(self, message: tuple[str, str] | None = None) -> str:
        """Who is signed in: the author of a message that they sent, else the other party of the bot's DM."""
        if known := self.known_person():
            return known
        if message:
            thread = self._bot.api.call("conversations.replies", channel=message[0], ts=message[1], limit=1)
            person = str(thread["messages"][0]["user"])
        else:
            person = self._bot.api.call("conversations.info", channel=self.dm())["channel"]["user"]
        self._run_state.cache("person", person)
        return person

    def dm(self) -> str:
        """The bot can read no DM but its own, which proves that this one is not a colleague's."""
        if known := self._run_state.cached("dm"):
            return known
        self._bot.require("im:history")
        for candidate in self._dm_candidates():
            with suppress(ApiRefused):
                self._bot.api.call("conversations.history", channel=candidate, limit=1)
                self._run_state.cache("dm", candidate)
                return candidate
        raise SetupError(
            f"The direct messages with {self._bot.name} were not found. Open them once in Slack, so that the sidebar "
            "lists them, or set `dm` in [slack.live] to their id (D…), which is in the address bar."
        )

    def new_tab(self, channel: str) -> int | None:
        if not self._browser:
            return None
        if self._unused_tab and self._unused_tab[0] == channel:
            tab, self._unused_tab = self._unused_tab[1], None
        else:
            tab = self._browser.open(channel)
        self._tabs = {**self._tabs, tab: (channel, None)}
        return tab

    def tab_for(self, channel: str, root: str | None) -> int | None:
        """The tab that shows that thread, or else the latest of its conversation."""
        ours = [tab for tab, place in self._tabs.items() if place[0] == channel]
        return next((tab for tab in ours if self._tabs[tab] == (channel, root)), ours[-1] if ours else None)

    def open_thread(self, tab: int | None, channel: str, root: str | None) -> None:
        if self._browser and tab and root:
            self._browser.use(tab, SlackTab.open_thread, root)
            self._tabs = {**self._tabs, tab: (channel, root)}

    def send(self, tab: int | None, channel: str, thread: str | None, text: str, after: str = "") -> tuple[float, str]:
        """Posts a message, and returns the time of sending and its ts."""
        if self._user:
            at = time.time()
            message = {"channel": channel, "thread_ts": thread, "text": as_typed(text)}
            return at, self._user.api.call("chat.postMessage", **message)["ts"]
        assert self._browser and tab
        return self._browser.use(tab, SlackTab.send, text, self.names_in(text), thread, after, self._bot.user)

    def edit(self, channel: str, ts: str, text: str) -> None:
        if not self._user:
            raise SetupError(f"On live Slack, editing a message needs {USER_TOKEN}.")
        self._user.api.call("chat.update", channel=channel, ts=ts, text=as_typed(text))

    def names_in(self, text: str) -> dict[str, str]:
        """The name of each user id in the text, as a browser mentions people by name."""
        if re.search(r"<#[A-Z0-9]", text):
            raise SetupError(f"On live Slack, a link to a channel in a prompt needs {USER_TOKEN}.")
        for user in set(MENTION.findall(text)) - self.names.keys():
            self.names[user] = self._bot.api.call("users.info", user=user)["user"]["name"]
        return self.names

    def read_pages(self) -> tuple[list[DrawnMessage], list[ViewVersion], list[ChannelOrThread]]:
        """For the sampler's thread. All tabs of a conversation show its top level, and the latest one counts."""
        drawn, views, places = [], [], []
        tabs = self._tabs
        latest = {channel: tab for tab, (channel, _) in tabs.items()}
        for tab, (channel, root) in tabs.items():
            assert self._browser
            seen, modals = self._browser.drain(tab)
            drawn += [message for message in seen if message.thread_ts or latest[channel] == tab]
            views += modals
            places += [(channel, None), (channel, root)]
        return drawn, views, places

    def _dm_candidates(self) -> Sequence[str]:
        if self._settings.dm:
            return [self._settings.dm]
        if self._user:
            return [self._user.api.call("conversations.open", users=self._bot.user)["channel"]["id"]]
        assert self._browser
        tab = self._unused_tab[1] if self._unused_tab else next(iter(self._tabs))
        listed = self._browser.use(tab, SlackTab.direct_messages)
        return sorted(listed, key=lambda id: self._bot.name.casefold() not in listed[id].casefold())[:_MOST_DMS_TRIED]

    def _close_tabs(self) -> None:
        tabs, self._tabs = self._tabs, {}
        for tab in [*tabs, *(self._unused_tab[1:] if self._unused_tab else ())]:
            assert self._browser
            self._browser.close(tab)
