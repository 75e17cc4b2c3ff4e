"""Starts the local Slack, and controls it from any thread or, through a stand-in, from any process."""

import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

from aiohttp import web

from onlooker_drivers.core.background_loop import BackgroundLoop
from onlooker_drivers.core.shared_resources import LateFault
from onlooker_drivers.slack.local.server import people
from onlooker_drivers.slack.local.server.api import drop_sockets
from onlooker_drivers.slack.local.server.control_types import STANDING, Credentials, JournalPage, Person, SpaceInfo
from onlooker_drivers.slack.local.server.entities import TEAM_ID, Channel, Message, Token, User
from onlooker_drivers.slack.local.server.interactions import Hand, Where
from onlooker_drivers.slack.local.server.manifest import read_manifest
from onlooker_drivers.slack.local.server.routes import make_app
from onlooker_drivers.slack.local.server.team import APP, Team
from onlooker_drivers.slack.model.faults import DroppedSocket, Fault
from onlooker_drivers.slack.model.journal import Activity, ActivityKind, JournalEntry, RefusedCall

P = ParamSpec("P")
T = TypeVar("T")
ExtraRoutes = Callable[[web.Application, "LocalSlack"], None]


@contextmanager
def local_slack(*, port: int = 0, extensions: Sequence[ExtraRoutes] = ()) -> Iterator["LocalSlack"]:
    """Serves one workspace with one app. Each extension may add routes before the server starts.

    Taken already: /api/, /link, /upload/ and /respond/.
    """
    team = Team()
    with BackgroundLoop() as background:
        slack = LocalSlack(team, background)
        app = make_app(team)
        for extend in extensions:
            extend(app, slack)
        team.url = background.serve(app, port)
        yield slack


def _on_the_loop(
    act: Callable[Concatenate["LocalSlack", P], T],
) -> Callable[Concatenate["LocalSlack", P], T]:
    @wraps(act)
    def from_anywhere(slack: "LocalSlack", /, *args: P.args, **kwargs: P.kwargs) -> T:
        if threading.current_thread() is slack._thread:
            return act(slack, *args, **kwargs)
        return slack._background.call(lambda: act(slack, *args, **kwargs))

    return from_anywhere


class LocalSlack:
    """Every method may be called from any thread. An extension's handler may call those that do not wait.

    `key` names a space. A person's action returns at once; what the bot makes of it shows in the journal.
    An action that Slack's client would not offer, such as a click on a button that is not there, raises ProductFault.
    """

    def __init__(self, team: Team, background: BackgroundLoop) -> None:
        self._team = team
        self._background = background
        self._thread = background.call(threading.current_thread)
        (owner,) = team.open_space(STANDING).users.values()
        tokens = Token("bot", team.bot), Token("app", team.bot, ("connections:write",)), Token("user", owner)
        self._tokens = team.issue(tokens[0]), team.issue(tokens[1]), team.issue(tokens[2])

    @_on_the_loop
    def credentials(self) -> Credentials:
        """Fresh and random for each server."""
        team = self._team
        return Credentials(
            team.url,
            f"{team.url}/api/",
            TEAM_ID,
            APP.id,
            APP.bot_id,
            team.bot.id,
            team.bot.name,
            *self._tokens,
            team.delivery.webhook.signing_secret,
        )

    @_on_the_loop
    def configure(self, *, events_url: str | None = None, manifest: Path | None = None) -> None:
        """With `events_url`, events, commands and clicks go there, signed. A bad manifest raises SetupError."""
        team = self._team
        team.manifest = read_manifest(manifest) if manifest else None
        team.bot.name = (team.manifest and team.manifest.bot_name) or APP.name
        team.delivery.webhook.url = events_url

    def connected(self) -> bool:
        """Whether a socket is open or, with `events_url`, the bot answers a url_verification sent now.

        For an HTTP bot it blocks for up to 3 s, so a handler must not call it.
        """
        delivery = self._team.delivery
        return self._background.run(delivery.verify_url()) if delivery.webhook.url else bool(delivery.sockets.open)

    @_on_the_loop
    def has_lost_the_bot(self) -> bool:
        """No socket is open or, with `events_url`, the latest request found nothing listening there."""
        delivery = self._team.delivery
        return delivery.webhook.found_nobody if delivery.webhook.url else not delivery.sockets.open

    @_on_the_loop
    def connection_problem(self) -> str:
        """What is known of why the bot is not connected (a wrong token, an HTTP status), or nothing."""
        return self._team.delivery.problem

    @_on_the_loop
    def subscribes_to(self, event: str) -> bool | None:
        """Whether the manifest lists an event, such as "message.channels". None without a manifest."""
        return self._team.subscribes_to(event) if self._team.manifest else None

    @_on_the_loop
    def issue_token(self, *, user: str | None = None, scopes: Sequence[str] | None = None) -> str:
        """A token of that person, or else of the bot. With `scopes` it has only those."""
        granted = None if scopes is None else tuple(scopes)
        token = Token("user", self._user(user), granted) if user else Token("bot", self._team.bot, granted)
        return self._team.issue(token)

    @_on_the_loop
    def set_behaviour(self, *, rate_limits: bool | None = None, streams_readable: bool | None = None) -> None:
        """Both start as True. Without `streams_readable`, reads show an open stream as it was when it started."""
        if rate_limits is not None:
            self._team.rate_limits = rate_limits
        if streams_readable is not None:
            self._team.streams_readable = streams_readable

    @_on_the_loop
    def open_space(self, key: str) -> SpaceInfo:
        """A channel, people, rate-limit budget, faults and journal for one scenario. `key` is its `Rig.key`."""
        self._team.open_space(key)
        return self.place(key)

    @_on_the_loop
    def place(self, key: str) -> SpaceInfo:
        """An open space, such as `STANDING`."""
        space = self._team.space(key)
        return SpaceInfo(key, space.channel.id, space.channel.name, _person(next(iter(space.users.values()))))

    @_on_the_loop
    def person(self, key: str, name: str) -> Person:
        """The person of that name in the space, who joins it if new."""
        return _person(self._team.person(self._team.space(key), name))

    @_on_the_loop
    def names(self, key: str) -> dict[str, str]:
        """The name for each id of a user, bot or channel that the space has."""
        space = self._team.space(key)
        users = self._team.bots | space.users
        channels = {channel.id: (channel.dm_of or channel).name for channel in space.channels.values()}
        return {user.id: user.name for user in users.values()} | channels

    @_on_the_loop
    def close_space(self, key: str, *, watch: bool = True, since: int | None = None) -> tuple[JournalEntry, ...]:
        """Frees the space and cancels its retries. Later calls there succeed, to no effect.

        With `watch`, a later message, edit, file, view or new status becomes one of the `late_faults`.
        Returns the journal from index `since`, so that no write falls between the last read and the watch.
        """
        unread = () if since is None else self._read(key, since).entries
        self._team.close_space(key, watch)
        return unread

    def read(self, key: str, since: int = 0, wait: float = 0) -> JournalPage:
        """The journal from index `since`. Waits up to `wait` seconds for there to be an entry."""
        if wait > 0:
            self._team.space(key).journal.wait(since, wait)
        return self._read(key, since)

    @_on_the_loop
    def subscribe(self, listener: Callable[[str, JournalEntry], None]) -> Callable[[], None]:
        """In this process only: calls `listener(key, entry)` on the server's loop. Returns the way to stop."""
        self._team.listeners.append(listener)
        return lambda: self._unsubscribe(listener)

    @_on_the_loop
    def note(self, key: str, text: str, kind: ActivityKind = "note") -> None:
        """Records something that happened outside Slack, such as a restart of the bot."""
        self._team.space(key).journal.add(Activity(time.time(), kind, text))

    @_on_the_loop
    def post(self, user: str, channel: str, text: str, thread_ts: str | None = None) -> str:
        """Posts as a real client does, and returns the ts. `<@U…>` and `<#C…>` stay live; other `& < >` are escaped."""
        return people.post(self._team, self._user(user), self._channel(channel), text, thread_ts)

    @_on_the_loop
    def post_as_other_bot(self, channel: str, text: str, thread_ts: str | None = None) -> str:
        return people.post(self._team, self._team.other_bot, self._channel(channel), text, thread_ts)

    @_on_the_loop
    def edit(self, channel: str, ts: str, text: str) -> None:
        """The author edits their message. As on Slack, a mention in it fires `app_mention` again, with `edited`."""
        people.edit(self._team, self._message(channel, ts), text)

    @_on_the_loop
    def revise(self, channel: str, ts: str) -> None:
        """Sends a `message_changed` that changes no text, as Slack does for an unfurl or a thread's parent."""
        people.revise(self._team, self._message(channel, ts))

    @_on_the_loop
    def open_assistant_thread(self, user: str) -> str:
        """Opens a new assistant thread in the person's DM, and returns its thread_ts, to `post` in."""
        return people.open_assistant_thread(self._team, *self._at_home(user))

    @_on_the_loop
    def open_home(self, user: str, tab: str = "home") -> None:
        """Sends `app_home_opened`. The other tab is "messages"."""
        people.open_home(self._team, *self._at_home(user), tab)

    @_on_the_loop
    def slash_command(self, user: str, channel: str, command: str, text: str = "") -> None:
        """`command` has its slash. With a manifest, it must be listed there."""
        self._hand(user).command(self._channel(channel), command, text)

    @_on_the_loop
    def click(
        self,
        user: str,
        label: str,
        *,
        channel: str | None = None,
        ts: str | None = None,
        block_id: str = "",
        action_id: str = "",
    ) -> None:
        """Clicks the button with that label, and accepts its confirmation dialog if it has one.

        It is looked for in that message; or else in the person's top modal, then in the messages of the space that
        they can see, newest first, then in their Home tab. The ids, where given, tell like-named buttons apart.
        """
        self._hand(user).click(label, self._where(channel, ts, block_id, action_id))

    @_on_the_loop
    def choose(
        self,
        user: str,
        option: str,
        *,
        menu: str | None = None,
        channel: str | None = None,
        ts: str | None = None,
        block_id: str = "",
        action_id: str = "",
    ) -> None:
        """Chooses the option with that label, found as in `click`. `menu` is a placeholder, label or action id."""
        self._hand(user).choose(option, menu, self._where(channel, ts, block_id, action_id))

    @_on_the_loop
    def submit_modal(self, user: str, values: Mapping[str, str] | None = None) -> None:
        """Fills the top modal's inputs, by their labels, and submits it. For a select, give the option's label."""
        self._hand(user).submit(values or {})

    @_on_the_loop
    def close_modal(self, user: str) -> None:
        """Closes the top modal, as its close button does."""
        self._hand(user).close()

    @_on_the_loop
    def press_stop(self, user: str, channel: str, thread_ts: str) -> None:
        """Ends the thread's open streams and sends `agent_session_stopped`.

        There is a stop button only while a stream is open or a session is `processing`, if any manifest allows.
        """
        people.press_stop(self._team, self._user(user), self._channel(channel), thread_ts)

    @_on_the_loop
    def inject(self, key: str, fault: Fault) -> None:
        """Switches a fault on, for that space alone. The journal gets `fault_on`, and `fault_fired` at each strike."""
        space = self._team.space(key)
        armed = space.faults.arm(fault)
        if isinstance(fault, DroppedSocket) and not fault.methods:
            drop_sockets(self._team, space, armed)

    @_on_the_loop
    def unfired(self, key: str) -> list[Fault]:
        """The space's faults that have not struck yet. A scenario that has one has proved nothing about it."""
        return [armed.fault for armed in self._team.space(key).faults.armed if not armed.strikes]

    @_on_the_loop
    def stray_refusals(self) -> list[RefusedCall]:
        """The first refusal of each method and error that belongs to no space, and of each unknown method."""
        return list(self._team.strays.values())

    @_on_the_loop
    def late_faults(self) -> Sequence[LateFault]:
        """One for each watched space that the bot wrote to after it closed."""
        return list(self._team.late.values())

    @_on_the_loop
    def _read(self, key: str, since: int) -> JournalPage:
        space = self._team.space(key)
        entries = space.journal.entries
        return JournalPage(tuple(entries[since:]), len(entries), space.calls_in_flight, space.deliveries_in_flight)

    @_on_the_loop
    def _unsubscribe(self, listener: Callable[[str, JournalEntry], None]) -> None:
        self._team.listeners.remove(listener)

    def _user(self, user: str) -> User:
        return _found(self._team.find_user(user), f"user {user}")

    def _channel(self, channel: str) -> Channel:
        return _found(self._team.find_channel(channel), f"channel {channel}")

    def _message(self, channel: str, ts: str) -> Message:
        return _found(self._channel(channel).messages.get(ts), f"message {ts} in {channel}")

    def _where(self, channel: str | None, ts: str | None, block_id: str, action_id: str) -> Where:
        return Where(self._message(channel, ts) if channel and ts else None, block_id, action_id)

    def _at_home(self, user: str) -> tuple[User, Channel]:
        person = self._user(user)
        return person, self._channel(person.dm)

    def _hand(self, user: str) -> Hand:
        return Hand(self._team, *self._at_home(user))


def _found(thing: T | None, name: str) -> T:
    if thing is None:
        raise LookupError(f"The local Slack has no {name}.")
    return thing


def _person(user: User) -> Person:
    return Person(user.id, user.name, user.dm)
