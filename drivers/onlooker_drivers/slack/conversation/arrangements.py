"""Checks that whatever a scenario arranged has happened: its faults. The model's driver checks its scripts."""

from collections.abc import Iterator, Sequence

from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.reply.words import first_missing, words
from onlooker_drivers.scripted_model.arrangements import find_lacking_tool
from onlooker_drivers.slack.capabilities import without_hint
from onlooker_drivers.slack.conversation.exchange import Exchange
from onlooker_drivers.slack.model.faults import CallFault, ClosedMessage, Fault, RateLimit
from onlooker_drivers.slack.model.timeline import SlackReply


class Arrangements:
    def __init__(self, exchanges: Sequence[Exchange]) -> None:
        """`exchanges` is the scenario's own list, which grows."""
        self._exchanges = exchanges
        self.scripted: list[Exchange] = []
        """The exchanges whose script the scenario arranged, so that it has to be played."""
        self.faults: dict[Fault, int] = {}
        """Those injected, each with the number of replies that were over by then."""

    def concerned(self) -> Sequence[Exchange]:
        """The exchanges that have to be finished before `find_unmet` can tell."""
        return self._exchanges if self.faults else self.scripted

    def find_unmet(self, unfired: Sequence[Fault], replies: Sequence[SlackReply]) -> Iterator[str]:
        """The failure message for each thing that never happened. Raises SetupError if the scenario is to blame."""
        for fault in unfired:
            if self.faults.get(fault) == len(self._exchanges):
                raise SetupError(f"The step that arranges {fault} came after the last question. Move it up.")
            yield _describe_unfired_fault(fault)
        yield from _find_mistimed_faults(list(self.faults), replies)


def find_lacking_tools(exchanges: Sequence[Exchange]) -> Iterator[str]:
    calls = [call for exchange in exchanges for call in exchange.model.calls]
    if lacking := find_lacking_tool(calls):
        tool, message = lacking
        yield f"{message}\n" + without_hint(f"tool:{tool}" if any(call.tools for call in calls) else "tools")


def _describe_unfired_fault(fault: Fault) -> str:
    said = f"The bot never met {fault}, so nothing was proved about it."
    if isinstance(fault, CallFault) and (fault.after or "chat.postMessage" not in fault.methods):
        return f"{said} It strikes a reply that is being updated.\n{without_hint('streaming')}"
    return said


def _find_mistimed_faults(faults: Sequence[Fault], replies: Sequence[SlackReply]) -> Iterator[str]:
    """The failure message for each fault that was to strike in mid-reply, and struck with no reply under way."""
    names = {str(fault) for fault in faults if isinstance(fault, RateLimit | ClosedMessage)}
    for strike in replies[0].actions if replies else ():
        if strike.kind == "fault_fired" and strike.text in names:
            asked = [reply for reply in replies if strike in reply.actions]
            if not any(_was_under_way(reply, strike.at, is_latest=reply is asked[-1]) for reply in asked):
                yield (
                    f"The bot met {strike.text} before its reply began or only after its whole answer showed, "
                    f"and not in mid-reply. Script a longer answer.\n{without_hint('streaming')}"
                )


def _was_under_way(reply: SlackReply, at: float, *, is_latest: bool) -> bool:
    shown = {frame.message: frame for frame in reply.frames if frame.version.at < at}.values()
    if not shown or any(frame.append_only or frame.placeholder for frame in shown):
        return bool(shown)
    if reply.intended and reply.model.calls:
        text = "\n".join(frame.reading.text for frame in shown)
        return first_missing(words(reply.intended.text), words(text)) is not None
    return is_latest or reply.frames[-1].version.at > at
