"""Starts the local Slack, and controls it from any thread or, through a stand-in, from any process."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from aiohttp import web

from onlooker_drivers.keeper import LateFault
from onlooker_drivers.local_slack.facts import Credentials, Person, Place, Reading
from onlooker_drivers.local_slack.faults import Fault
from onlooker_drivers.slack.journal import ActionKind, Entry, Refusal

Extension = Callable[[web.Application, "LocalSlack"], None]


@contextmanager
def local_slack(*, port: int = 0, extensions: Sequence[Extension] = ()) -> Iterator["LocalSlack"]:
    """Serves one workspace with one app. Each extension may add routes before the server starts.

    Taken already: /api/, /link, /upload/, /files/ and /respond/.
    """
    yield LocalSlack()


class LocalSlack:
    """Every method may be called from any thread. All but `read` may also be called from an extension's handler.

    `key` names a space. A person's action returns at once; what the bot makes of it shows in the journal.
    An action that Slack's client would not offer, such as a click on a button that is not there, raises ProductFault.
    """

    def credentials(self) -> Credentials:
        raise NotImplementedError

    def configure(self, *, events_url: str | None = None, manifest: Path | None = None) -> None:
        """With `events_url`, events, commands and clicks go there, signed. A bad manifest raises SetupError."""

    def connected(self) -> bool:
        """Whether a socket is open or, with `events_url`, the bot answers a url_verification sent now.

        For an HTTP bot it blocks for up to 3 s, so a handler must not call it.
        """
        raise NotImplementedError

    def connection_problem(self) -> str:
        """What is known of why the bot is not connected (a wrong token, an HTTP status), or nothing."""
        raise NotImplementedError

    def subscribes_to(self, event: str) -> bool | None:
        """Whether the manifest lists an event, such as "message.channels". None without a manifest."""

    def issue_token(self, *, user: str | None = None, scopes: Sequence[str] | None = None) -> str:
        """A token of that person, or else of the bot. With `scopes` it has only those."""
        raise NotImplementedError

    def set_behaviour(self, *, rate_limits: bool | None = None, streams_readable: bool | None = None) -> None:
        """Both start as True. Without `streams_readable`, reads show an open stream as it was when it started."""

    def open_space(self, key: str) -> Place:
        """A channel, people, rate-limit budget, faults and journal for one scenario. `key` is its `Rig.key`."""
        raise NotImplementedError

    def place(self, key: str) -> Place:
        """An open space, such as `STANDING`."""
        raise NotImplementedError

    def person(self, key: str, name: str) -> Person:
        """The person of that name in the space, who joins it if new."""
        raise NotImplementedError

    def names(self, key: str) -> dict[str, str]:
        """The name for each id of a user, bot or channel that the space has."""
        raise NotImplementedError

    def close_space(self, key: str, *, watch: bool = True) -> None:
        """Frees the space and cancels its retries. Later calls there succeed, to no effect.

        With `watch`, a later message, edit, file, view or new status becomes one of the `late_faults`.
        """

    def read(self, key: str, since: int = 0, wait: float = 0) -> Reading:
        """The journal from index `since`. Waits up to `wait` seconds for there to be an entry."""
        raise NotImplementedError

    def subscribe(self, listener: Callable[[str, Entry], None]) -> Callable[[], None]:
        """In this process only: calls `listener(key, entry)` on the server's loop. Returns the way to stop."""
        raise NotImplementedError

    def note(self, key: str, text: str, kind: ActionKind = "note") -> None:
        """Records something that happened outside Slack, such as a restart of the bot."""

    def post(self, user: str, channel: str, text: str, thread_ts: str | None = None) -> str:
        """Posts as a real client does, and returns the ts. `<@U…>` and `<#C…>` stay live; other `& < >` are escaped."""
        raise NotImplementedError

    def post_as_other_bot(self, channel: str, text: str, thread_ts: str | None = None) -> str:
        raise NotImplementedError

    def edit(self, channel: str, ts: str, text: str) -> None:
        """The author edits their message. As on Slack, a mention in it fires `app_mention` again, with `edited`."""

    def revise(self, channel: str, ts: str) -> None:
        """Sends a `message_changed` that changes no text, as Slack does for an unfurl or a thread's parent."""

    def open_assistant_thread(self, user: str) -> str:
        """Opens a new assistant thread in the person's DM, and returns its thread_ts, to `post` in."""
        raise NotImplementedError

    def open_home(self, user: str, tab: str = "home") -> None:
        """Sends `app_home_opened`. The other tab is "messages"."""

    def slash_command(self, user: str, channel: str, command: str, text: str = "") -> None:
        """`command` has its slash. With a manifest, it must be listed there."""

    def click(self, user: str, label: str, *, channel: str | None = None, ts: str | None = None) -> None:
        """Clicks the button with that label, and accepts its confirmation dialog if it has one.

        It is looked for in that message; or else in the person's top modal, then in the messages of the space that
        they can see, newest first, then in their Home tab.
        """

    def choose(
        self, user: str, option: str, *, menu: str | None = None, channel: str | None = None, ts: str | None = None
    ) -> None:
        """Chooses the option with that label, found as in `click`. `menu` is a placeholder, label or action id."""

    def submit_modal(self, user: str, values: Mapping[str, str] | None = None) -> None:
        """Fills the top modal's inputs, by their labels, and submits it. For a select, give the option's label."""

    def close_modal(self, user: str) -> None: ...

    def press_stop(self, user: str, channel: str, thread_ts: str) -> None:
        """Ends the thread's open streams and sends `agent_session_stopped`.

        There is a stop button only while a stream is open or a status shows, and if any manifest lists that event.
        """

    def inject(self, key: str, fault: Fault) -> None:
        """Switches a fault on, for that space alone. The journal gets `fault_on`, and `fault_fired` at each strike."""

    def unfired(self, key: str) -> list[Fault]:
        """The space's faults that have not struck yet. A scenario that has one has proved nothing about it."""
        raise NotImplementedError

    def stray_refusals(self) -> list[Refusal]:
        """The first refusal of each method and error that belongs to no space, and of each unknown method."""
        raise NotImplementedError

    def late_faults(self) -> Sequence[LateFault]:
        """One for each watched space that the bot wrote to after it closed."""
        raise NotImplementedError
