"""Starts the local Slack, and controls it from any thread or, through a proxy, from any process."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

from aiohttp import web

from onlooker_drivers.core.background_loop import BackgroundLoop
from onlooker_drivers.core.shared_resources import LateFault
from onlooker_drivers.slack.local.server import person_actions
from onlooker_drivers.slack.local.server.api import drop_sockets
from onlooker_drivers.slack.local.server.entities import TEAM_ID, IssuedToken, SlackUser
from onlooker_drivers.slack.local.server.info_types import (
    GENERAL_SPACE,
    AppCredentials,
    JournalPage,
    PersonInfo,
    SpaceInfo,
)
from onlooker_drivers.slack.local.server.manifest import read_manifest
from onlooker_drivers.slack.local.server.routes import make_app
from onlooker_drivers.slack.local.server.state import APP, ServerState
from onlooker_drivers.slack.model.actions import SlackAction
from onlooker_drivers.slack.model.faults import DroppedSocket, Fault
from onlooker_drivers.slack.model.journal import Activity, JournalEntry, RefusedCall
from onlooker_drivers.slack.model.timeline import Prompt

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
    method: Callable[Concatenate["LocalSlack", P], T],
) -> Callable[Concatenate["LocalSlack", P], T]:
    @wraps(method)
    def call_on_loop(slack: "LocalSlack", /, *args: P.args, **kwargs: P.kwargs) -> T:
        if threading.current_thread() is slack._thread:
            return method(slack, *args, **kwargs)
        return slack._background.call(lambda: method(slack, *args, **kwargs))

    return call_on_loop


class LocalSlack:
    """Every method may be called from any thread. An extension's handler may call those that do not wait.

    `key` names a space. It is `ScenarioContext.key`, or `GENERAL_SPACE`.
    """

    def __init__(self, server: ServerState, background: BackgroundLoop) -> None:
        self._server = server
        self._background = background
        self._thread = background.call(threading.current_thread)
        owner = server.open_space(GENERAL_SPACE).user()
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
    def set_behaviour(self, *, rate_limits: bool | None = None, streams_readable: bool | None = None) -> None:
        """Both start as True. Without `streams_readable`, reads show an open stream as it was when it started."""
        if rate_limits is not None:
            self._server.rate_limits = rate_limits
        if streams_readable is not None:
            self._server.streams_readable = streams_readable

    @_on_server_loop
    def open_space(self, key: str) -> SpaceInfo:
        """Makes one scenario's own channel, people, rate-limit budget, faults and journal."""
        self._server.open_space(key)
        return self.space_info(key)

    @_on_server_loop
    def space_info(self, key: str) -> SpaceInfo:
        """An open space, such as `GENERAL_SPACE`."""
        space = self._server.space(key)
        return SpaceInfo(key, space.channel.id, space.channel.name, _person_info(space.user()))

    @_on_server_loop
    def person(self, key: str, name: str) -> PersonInfo:
        """The person of that name in the space, who joins it if new."""
        return _person_info(self._server.person(self._server.space(key), name))

    @_on_server_loop
    def names(self, key: str) -> dict[str, str]:
        """The name for each id of a user, bot or channel that the space has."""
        space = self._server.space(key)
        users = self._server.bots | space.users
        channels = {channel.id: (channel.dm_of or channel).name for channel in space.channels.values()}
        return {user.id: user.name for user in users.values()} | channels

    @_on_server_loop
    def close_space(
        self, key: str, *, report_late_writes: bool = True, since: int | None = None
    ) -> tuple[JournalEntry, ...]:
        """Frees the space and cancels its retries. Later calls there succeed, to no effect.

        With `report_late_writes`, a later message, edit, file, view or new status becomes one of the `late_faults`.
        Returns the journal from index `since`, so that no write falls between the last read and the watch.
        """
        unread = () if since is None else self._read(key, since).entries
        self._server.close_space(key, report_late_writes)
        return unread

    def read(self, key: str, since: int = 0, wait: float = 0) -> JournalPage:
        """The journal from index `since`. Waits up to `wait` seconds for there to be an entry."""
        if wait > 0:
            self._server.space(key).journal.wait(since, wait)
        return self._read(key, since)

    @_on_server_loop
    def subscribe(self, listener: Callable[[str, JournalEntry], None]) -> None:
        """Calls `listener(key, entry)` on the server's event loop for each new entry, in this process only."""
        self._server.listeners.append(listener)

    @_on_server_loop
    def note(self, key: str, text: str) -> None:
        """Records something that happened outside Slack, such as a restart of the bot."""
        self._server.space(key).journal.add(Activity(time.time(), "note", text))

    @_on_server_loop
    def perform(self, key: str, action: SlackAction) -> Prompt:
        """Performs a person's action in the space, and returns at once. The bot's response shows in the journal."""
        return person_actions.perform(self._server, self._server.space(key), action)

    @_on_server_loop
    def inject(self, key: str, fault: Fault) -> None:
        """Switches a fault on, for that space alone. The journal gets `fault_on`, and `fault_fired` at each strike."""
        space = self._server.space(key)
        armed = space.faults.arm(fault)
        if isinstance(fault, DroppedSocket) and not fault.methods:
            drop_sockets(self._server, space, armed)

    @_on_server_loop
    def pause_faults(self, key: str, paused: bool) -> None:
        """While paused, the space's faults neither strike nor count calls."""
        self._server.space(key).faults.is_paused = paused

    @_on_server_loop
    def unfired_faults(self, key: str) -> list[Fault]:
        """The space's faults that have not struck yet. A scenario that has one has proved nothing about it."""
        return [armed.fault for armed in self._server.space(key).faults.armed if not armed.times_fired]

    @_on_server_loop
    def unattributed_refusals(self) -> list[RefusedCall]:
        """The first refusal of each method and error that belongs to no space, and of each unknown method."""
        return list(self._server.unattributed_refusals.values())

    @_on_server_loop
    def late_faults(self) -> Sequence[LateFault]:
        """The first late write of each space that was closed with `report_late_writes`."""
        return list(self._server.late_faults.values())

    @_on_server_loop
    def _read(self, key: str, since: int) -> JournalPage:
        space = self._server.space(key)
        entries = space.journal.entries
        return JournalPage(tuple(entries[since:]), len(entries), space.calls_in_flight, space.deliveries_in_flight)


def _person_info(user: SlackUser) -> PersonInfo:
    return PersonInfo(user.id, user.name, user.dm)
