"""What the model does in answer to one prompt. Steps import this, so it needs the standard library only."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Say:
    """Text of the answer. No streamed delta spans two parts."""

    text: str


@dataclass(frozen=True)
class Think:
    """Reasoning, sent in the API's own field for it."""

    text: str


@dataclass(frozen=True)
class Pause:
    seconds: float


@dataclass(frozen=True)
class Hold:
    """Waits here until `ScriptedModel.release` is given this name. From then on no call waits here."""

    name: str = ""


@dataclass(frozen=True)
class CallTool:
    """Ends the call. The request that brings the tool's result gets the rest of the script.

    It is skipped, and noted in `ModelCall.tools_lacking`, when the request does not offer this tool.
    """

    name: str
    arguments: Mapping[str, object] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Failure:
    times: int | None = None
    """How many of the calls that reach this part fail. With None, all do."""


@dataclass(frozen=True)
class Refuse(Failure):
    """An HTTP error; or, once part of a streamed answer is out, the API's error event."""

    status: int = 500


@dataclass(frozen=True)
class Stall(Failure):
    """Sends nothing more, until the bot hangs up."""


@dataclass(frozen=True)
class Die(Failure):
    """Drops the connection."""


@dataclass(frozen=True)
class CutOff(Failure):
    """Ends a stream cleanly, with no finish reason. A call that does not stream is told that it reached the limit."""


Part = Say | Think | Pause | Hold | CallTool | Refuse | Stall | Die | CutOff


@dataclass(frozen=True)
class Script:
    parts: tuple[Part, ...]
    pace: float = 800
    """Characters a second. A call that does not stream gets its text at once, but still waits at a Pause or Hold."""
    piece: int | None = None
    """Characters in each streamed delta. With None, a delta is a token, as a real model's is."""
    pause_in_markup: float = 0
    """Seconds for which the stream stands still inside its first bold text, inline code, struck text and link."""

    @property
    def text(self) -> str:
        """The whole answer, if nothing fails."""
        return "".join(part.text for part in self.parts if isinstance(part, Say))


DEFAULT_SCRIPT = Script((Say("This is the scripted model's default answer."),))
"""For a question that has no script."""
