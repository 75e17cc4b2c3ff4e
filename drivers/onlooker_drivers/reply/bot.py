"""What the sentences about a bot and its reply need of a driver, in Slack or on a screen."""

from collections.abc import Sequence
from typing import Any, Protocol

from onlooker_drivers.reply.settings import ReplySettings
from onlooker_drivers.reply.timeline import AnyReply, Frame


class Bot(Protocol):
    """`world(context).bot`. Each method that returns a reply first waits until it is finished."""

    broken_frame: Frame | None
    """The version that a failed check blamed, for the evidence."""

    @property
    def settings(self) -> ReplySettings: ...

    def set_reply_timeout(self, seconds: float) -> None: ...

    def ask(self, text: str, *, default_answer: str | None = None) -> None: ...

    def follow_up(self, text: str) -> None: ...

    def ask_and_hold(self, text: str) -> None: ...

    def press_stop(self) -> None: ...

    def finished_reply(self) -> AnyReply: ...

    def earlier_reply(self) -> AnyReply: ...

    def unfinished_reply(self) -> AnyReply: ...

    def all_replies(self) -> Sequence[AnyReply]: ...

    def require_every_version(self, *replies: Any, timing: bool = False) -> None:
        """Raises SetupError if a version of these replies or, with `timing`, its time may have been missed."""

    def hint(self, lack: str) -> str:
        """What to add to a failure that the bot's lack of something, such as "threads", would explain."""
