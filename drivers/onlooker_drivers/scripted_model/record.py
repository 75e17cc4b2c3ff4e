"""The record of what the scripted model received and sent. Times are `time.time()`."""

from dataclasses import dataclass
from typing import Literal

from onlooker_drivers.core.text import shorten
from onlooker_drivers.scripted_model.script import Failure

_LONGEST_TURN = 4_000
CallOutcome = Literal["in flight", "answered", "called a tool", "failed", "hung up", "refused"]


@dataclass(frozen=True)
class ModelMessage:
    role: str
    """system, user, assistant or tool, whichever API was used."""
    text: str
    tool_call: str = ""
    """The id of the call whose result this is."""


@dataclass(frozen=True)
class ModelCall:
    api: str
    messages: tuple[ModelMessage, ...]
    tools: tuple[str, ...]
    """The names of the tools on offer."""
    streaming: bool
    started: float
    ended: float | None = None
    outcome: CallOutcome = "in flight"
    """`failed` is a scripted failure; `hung up` means that the bot left before the end, also during a Stall."""
    held: bool = False
    """It is waiting at a Hold or a Stall."""
    sent: str = ""
    """The text of the answer so far, without reasoning."""
    progress: tuple[tuple[float, int], ...] = ()
    """For each write, when it was sent and the length of `sent` by then."""
    tools_lacking: tuple[str, ...] = ()
    """Tools that the script calls and the request did not offer."""
    failure: Failure | None = None
    """The scripted failure that this call met."""
    remark: str = ""
    """Why the request was refused, as the real API would have refused it; or why its answer ends early."""
    tool_calls: tuple[str, ...] = ()
    """The ids of the tool calls in its answer."""
    guessed: bool = False
    """The request did not hold the question's words, and got this script as the likeliest."""

    @property
    def transcript(self) -> str:
        turns = [f"{message.role}: {shorten(message.text, _LONGEST_TURN)}" for message in self.messages]
        return "\n".join(
            [
                f"{self.api}, {self.outcome}. {self.remark}".strip(),
                *turns,
                f"answer: {shorten(self.sent, _LONGEST_TURN)}",
            ]
        )

    @property
    def tool_results(self) -> tuple[str, ...]:
        return tuple(message.text for message in self.messages if message.role == "tool")


@dataclass(frozen=True)
class ModelRecord:
    """The calls that one script answered, oldest first."""

    calls: tuple[ModelCall, ...] = ()
    unmatched: tuple[ModelMessage, ...] = ()
    """The messages of requests that held no question's words, and came while this was its scenario's latest."""
    doubted_since: float = 0
    """When the first such request came that may have been another scenario's."""

    @property
    def in_flight(self) -> bool:
        return any(call.ended is None for call in self.calls)

    @property
    def answer_sent(self) -> str:
        """The latest text sent. One that a low limit of tokens ended, as for a title, counts only if all did."""
        speaking = [call for call in self.calls if call.sent]
        return next((call.sent for call in reversed([each for each in speaking if not each.remark] or speaking)), "")

    @property
    def hung_up(self) -> bool:
        return any(call.outcome == "hung up" for call in self.calls)

    @property
    def told(self) -> str:
        """The text of every message of every call."""
        return "\n".join(message.text for call in self.calls for message in call.messages)
