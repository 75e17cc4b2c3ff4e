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
from onlooker_drivers.slack.local.server import person_actions
from onlooker_drivers.slack.local.server.api import drop_sockets
from onlooker_drivers.slack.local.server.entities import TEAM_ID, IssuedToken, SlackChannel, SlackUser, StoredMessage
from onlooker_drivers.slack.local.server.info_types import (
    GENERAL_SPACE,
    AppCredentials,
    JournalPage,
    PersonInfo,
    SpaceInfo,
)
from onlooker_drivers.slack.local.server.interactions import Hand, Where
from onlooker_drivers.slack.local.server.manifest import read_manifest
from onlooker_drivers.slack.local.server.routes import make_app
from onlooker_drivers.slack.local.server.state import APP, ServerState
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
    server = ServerState()
    with BackgroundLoop() as background:
        slack = LocalSlack(server, background)
        app = make_app(server)
        for extend in extensions:
            extend(app, slack)
        server.url = background.serve(app, port)
        yield slack


def _on_server_loop(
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

    def __init__(self, server: ServerState, background: BackgroundLoop) -> None:
        self._server = server
        self._background = background
        self._thread = background.call(threading.current_thread)
        (owner,) = server.open_space(GENERAL_SPACE).users.values()
        tokens = (
            IssuedToken("bot", server.bot),
            IssuedToken("app", server.bot, ("connections:write",)),
            IssuedToken("user", owner),
        )
        self._tokens = server.issue(tokens[0]), server.issue(tokens[1]), server.issue(tokens[2])

    @_on_server_loop
    def credentials(self) -> AppCredentials:
        """Fresh and random for each server."""
        server = self._server
        return AppCredentials(
            server.url,
            f"{server.url}/api/",
            TEAM_ID,
            APP.id,
            APP.bot_id,
            server.bot.id,
            server.bot.name,
            *self._tokens,
            server.delivery.webhook.signing_secret,
        )

    @_on_server_loop
    def configure(self, *, events_url: str | None = None, manifest: Path | None = None) -> None:
        """With `events_url`, events, commands and clicks go there, signed. A bad manifest raises SetupError."""
        server = self._server
        server.manifest = read_manifest(manifest) if manifest else None
        server.bot.name = (server.manifest and server.manifest.bot_name) or APP.name
        server.delivery.webhook.url = events_url

    def connected(self) -> bool:
        """Whether a socket is open or, with `events_url`, the bot answers a url_verification sent now.

        For an HTTP bot it blocks for up to 3 s, so a handler must not call it.
        """
        delivery = self._server.delivery
        return self._background.run(delivery.verify_url()) if delivery.webhook.url else bool(delivery.sockets.open)

    @_on_server_loop
    def is_bot_unreachable(self) -> bool:
        """No socket is open or, with `events_url`, the latest request found nothing listening there."""
        delivery = self._server.delivery
        return delivery.webhook.connection_refused if delivery.webhook.url else not delivery.sockets.open

    @_on_server_loop
    def connection_problem(self) -> str:
        """What is known of why the bot is not connected (a wrong token, an HTTP status), or nothing."""
        return self._server.delivery.problem

    @_on_server_loop
    def subscribes_to(self, event: str) -> bool | None:
        """Whether the manifest lists an event, such as "message.channels". None without a manifest."""
        return self._server.subscribes_to(event) if self._server.manifest else None

    @_on_server_loop
    def issue_token(self, *, user: str | None = None, scopes: Sequence[str] | None = None) -> str:
        """A token of that person, or else of the bot. With `scopes` it has only those."""
        granted = None if scopes is None else tuple(scopes)
        token = (
            IssuedToken("user", self._user(user), granted) if user else IssuedToken("bot", self._server.bot, granted)
        )
        return self._server.issue(token)

    @_on_server_loop
    def set_behaviour(self, *, rate_limits: bool | None = None, streams_readable: bool | None = None) -> None:
        """Both start as True. Without `streams_readable`, reads show an open stream as it was when it started."""
        if rate_limits is not None:
            self._server.rate_limits = rate_limits
        if streams_readable is not None:
            self._server.streams_readable = streams_readable

    @_on_server_loop
    def open_space(self, key: str) -> SpaceInfo:
        """A channel, people, rate-limit budget, faults and journal for one scenario. `key` is its `Rig.key`."""
        self._server.open_space(key)
        return self.space_info(key)

    @_on_server_loop
    def space_info(self, key: str) -> SpaceInfo:
        """An open space, such as `GENERAL_SPACE`."""
        space = self._server.space(key)
        return SpaceInfo(key, space.channel.id, space.channel.name, _person(next(iter(space.users.values()))))

    @_on_server_loop
    def person(self, key: str, name: str) -> PersonInfo:
        """The person of that name in the space, who joins it if new."""
        return _person(self._server.person(self._server.space(key), name))

    @_on_server_loop
    def names(self, key: str) -> dict[str, str]:
        """The name for each id of a user, bot or channel that the space has."""
        space = self._server.space(key)
        users = self._server.bots | space.users
        channels = {channel.id: (channel.dm_of or channel).name for channel in space.channels.values()}
        return {user.id: user.name for user in users.values()} | channels

    @_on_server_loop
    def close_space(self, key: str, *, watch: bool = True, since: int | None = None) -> tuple[JournalEntry, ...]:
        """Frees the space and cancels its retries. Later calls there succeed, to no effect.

        With `watch`, a later message, edit, file, view or new status becomes one of the `late_faults`.
        Returns the journal from index `since`, so that no write falls between the last read and the watch.
        """
        unread = () if since is None else self._read(key, since).entries
        self._server.close_space(key, watch)
        return unread

    def read(self, key: str, since: int = 0, wait: float = 0) -> JournalPage:
        """The journal from index `since`. Waits up to `wait` seconds for there to be an entry."""
        if wait > 0:
            self._server.space(key).journal.wait(since, wait)
        return self._read(key, since)

    @_on_server_loop
    def subscribe(self, listener: Callable[[str, JournalEntry], None]) -> Callable[[], None]:
        """In this process only: calls `listener(key, entry)` on the server's loop. Returns the way to stop."""
        self._server.listeners.append(listener)
        return lambda: self._unsubscribe(listener)

    @_on_server_loop
    def note(self, key: str, text: str, kind: ActivityKind = "note") -> None:
        """Records something that happened outside Slack, such as a restart of the bot."""
        self._server.space(key).journal.add(Activity(time.time(), kind, text))

    @_on_server_loop
    def post(self, user: str, channel: str, text: str, thread_ts: str | None = None) -> str:
        """Posts as a real client does, and returns the ts. `<@U…>` and `<#C…>` stay live; other `& < >` are escaped."""
        return person_actions.post(self._server, self._user(user), self._channel(channel), text, thread_ts)

    @_on_server_loop
    def post_as_other_bot(self, channel: str, text: str, thread_ts: str | None = None) -> str:
        return person_actions.post(self._server, self._server.other_bot, self._channel(channel), text, thread_ts)

    @_on_server_loop
    def edit(self, channel: str, ts: str, text: str) -> None:
        """The author edits their message. As on Slack, a mention in it fires `app_mention` again, with `edited`."""
        person_actions.edit(self._server, self._message(channel, ts), text)

    @_on_server_loop
    def revise(self, channel: str, ts: str) -> None:
        """Sends a `message_changed` that changes no text, as Slack does for an unfurl or a thread's parent."""
        person_actions.revise(self._server, self._message(channel, ts))

    @_on_server_loop
    def open_assistant_thread(self, user: str) -> str:
        """Opens a new assistant thread in the person's DM, and returns its thread_ts, to `post` in."""
        return person_actions.open_assistant_thread(self._server, *self._at_home(user))

    @_on_server_loop
    def open_home(self, user: str, tab: str = "home") -> None:
        """Sends `app_home_opened`. The other tab is "messages"."""
        person_actions.open_home(self._server, *self._at_home(user), tab)

    @_on_server_loop
    def slash_command(self, user: str, channel: str, command: str, text: str = "") -> None:
        """`command` has its slash. With a manifest, it must be listed there."""
        self._hand(user).command(self._channel(channel), command, text)

    @_on_server_loop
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

    @_on_server_loop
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

    @_on_server_loop
    def submit_modal(self, user: str, values: Mapping[str, str] | None = None) -> None:
        """Fills the top modal's inputs, by their labels, and submits it. For a select, give the option's label."""
        self._hand(user).submit(values or {})

    @_on_server_loop
    def close_modal(self, user: str) -> None:
        """Closes the top modal, as its close button does."""
        self._hand(user).close()

    @_on_server_loop
    def press_stop(self, user: str, channel: str, thread_ts: str) -> None:
        """Ends the thread's open streams and sends `agent_session_stopped`.

        There is a stop button only while a stream is open or a session is `processing`, if any manifest allows.
        """
        person_actions.press_stop(self._server, self._user(user), self._channel(channel), thread_ts)

    @_on_server_loop
    def inject(self, key: str, fault: Fault) -> None:
        """Switches a fault on, for that space alone. The journal gets `fault_on`, and `fault_fired` at each strike."""
        space = self._server.space(key)
        armed = space.faults.arm(fault)
        if isinstance(fault, DroppedSocket) and not fault.methods:
            drop_sockets(self._server, space, armed)

    @_on_server_loop
    def unfired(self, key: str) -> list[Fault]:
        """The space's faults that have not struck yet. A scenario that has one has proved nothing about it."""
        return [armed.fault for armed in self._server.space(key).faults.armed if not armed.times_fired]

    @_on_server_loop
    def unattributed_refusals(self) -> list[RefusedCall]:
        """The first refusal of each method and error that belongs to no space, and of each unknown method."""
        return list(self._server.unattributed_refusals.values())

    @_on_server_loop
    def late_faults(self) -> Sequence[LateFault]:
        """One for each watched space that the bot wrote to after it closed."""
        return list(self._server.late.values())

    @_on_server_loop
    def _read(self, key: str, since: int) -> JournalPage:
        space = self._server.space(key)
        entries = space.journal.entries
        return JournalPage(tuple(entries[since:]), len(entries), space.calls_in_flight, space.deliveries_in_flight)

    @_on_server_loop
    def _unsubscribe(self, listener: Callable[[str, JournalEntry], None]) -> None:
        self._server.listeners.remove(listener)

    def _user(self, user: str) -> SlackUser:
        return _found(self._server.find_user(user), f"user {user}")

    def _channel(self, channel: str) -> SlackChannel:
        return _found(self._server.find_channel(channel), f"channel {channel}")

    def _message(self, channel: str, ts: str) -> StoredMessage:
        return _found(self._channel(channel).messages.get(ts), f"message {ts} in {channel}")

    def _where(self, channel: str | None, ts: str | None, block_id: str, action_id: str) -> Where:
        return Where(self._message(channel, ts) if channel and ts else None, block_id, action_id)

    def _at_home(self, user: str) -> tuple[SlackUser, SlackChannel]:
        person = self._user(user)
        return person, self._channel(person.dm)

    def _hand(self, user: str) -> Hand:
        return Hand(self._server, *self._at_home(user))


def _found(thing: T | None, name: str) -> T:
    if thing is None:
        raise LookupError(f"The local Slack has no {name}.")
    return thing


def _person(user: SlackUser) -> PersonInfo:
    return PersonInfo(user.id, user.name, user.dm)
