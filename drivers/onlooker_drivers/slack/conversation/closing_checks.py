"""End-of-scenario checks: late writes, and whatever was arranged but never happened."""

from collections.abc import Iterator, Sequence

from onlooker_drivers.core.text import shorten
from onlooker_drivers.reply.findings import quoted
from onlooker_drivers.reply.words import first_missing, words
from onlooker_drivers.scripted_model.script import CallTool, Failure
from onlooker_drivers.slack.capabilities import without_hint
from onlooker_drivers.slack.conversation.acknowledgements import missed_the_ack, was_given_more_time
from onlooker_drivers.slack.conversation.exchange import Exchange
from onlooker_drivers.slack.late_writes import BotWrite, describe_late_write, fingerprints, is_visible_write
from onlooker_drivers.slack.model.faults import CallFault, ClosedMessage, Fault, RateLimit
from onlooker_drivers.slack.model.journal import Delivery, RefusedCall, ViewVersion
from onlooker_drivers.slack.model.timeline import SlackFrame, SlackReply


def find_late_writes(exchanges: Sequence[Exchange]) -> Iterator[tuple[str, SlackFrame | None]]:
    """The failure message for each write after a reply was judged, with its frame if it wrote a message."""
    for index, exchange in enumerate(exchanges):
        if not (judged := exchange.judged):
            continue
        frames = exchange.log.frames
        seen = fingerprints(frame.version for frame in frames[: judged.frames])
        forms = {each.id: each for each in exchange.entries[: judged.entries] if isinstance(each, ViewVersion)}
        loading = {id for id, form in forms.items() if not form.submit}
        writes: list[tuple[BotWrite, SlackFrame | None]] = [(each.version, each) for each in frames[judged.frames :]]
        writes += [(each, None) for each in exchange.entries[judged.entries :] if isinstance(each, BotWrite)]
        for write, frame in writes:
            explained = any(_may_have_caused(later, write, exchange) for later in exchanges[index + 1 :])
            if is_visible_write(write, seen, loading) and not explained:
                yield describe_late_write(write, judged.at), frame


def find_lacking_tools(exchanges: Sequence[Exchange]) -> Iterator[str]:
    """A bot may also call the model with no tools, say for a title, so a tool is lacking only if no call offers it."""
    calls = [call for exchange in exchanges for call in exchange.model.calls]
    offered = sorted({tool for call in calls for tool in call.tools})
    for tool in (tool for call in calls for tool in call.tools_lacking if tool not in offered):
        yield (
            f'The bot offers the model no tool called "{tool}". It offers {quoted(offered) or "none"}.\n'
            + without_hint(f"tool:{tool}" if offered else "tools")
        )


def find_unplayed_parts(scripted: Exchange, exchanges: Sequence[Exchange]) -> Iterator[str]:
    """The failure message for each part of this exchange's script that never happened, also after a click."""
    script = scripted.start.script
    calls = [call for each in exchanges if each.start.script is script for call in each.model.calls]
    if not calls:
        yield (
            f'The bot never asked the scripted model about "{shorten(scripted.prompt.text, 80)}", so what the model '
            'was to do never happened. If the bot has a model of its own, or none, set `model = "real"` under [slack].'
        )
    for part in script.parts if script else ():
        if isinstance(part, Failure) and not any(call.failure == part for call in calls):
            yield "The bot left the model before the point at which it was to fail, so that never happened."
        elif isinstance(part, CallTool) and not any(part.name in call.tools for call in calls):
            yield f'The bot left the model before it could use the tool "{part.name}".'


def describe_unfired_fault(fault: Fault) -> str:
    said = f"The bot never met {fault}, so nothing was proved about it."
    if isinstance(fault, CallFault) and (fault.after or "chat.postMessage" not in fault.methods):
        return f"{said} It strikes a reply that is being updated.\n{without_hint('streaming')}"
    return said


def find_mistimed_faults(faults: Sequence[Fault], reply: SlackReply) -> Iterator[str]:
    """The failure message for each fault that was to strike in mid-reply, and struck once the answer was complete."""
    names = {str(fault) for fault in faults if isinstance(fault, RateLimit | ClosedMessage)}
    wanted = words(reply.intended.text) if reply.intended else []
    for strike in (each for each in reply.actions if each.kind == "fault_fired" and each.text in names):
        shown = {frame.message: frame for frame in reply.frames if frame.version.at < strike.at}.values()
        is_open = any(frame.append_only or frame.placeholder for frame in shown)
        text = "\n".join(frame.reading.text for frame in shown)
        if wanted and not is_open and first_missing(wanted, words(text)) is None:
            yield (
                f"The bot met {strike.text} only after its whole answer showed, and not in mid-reply. "
                f"Script a longer answer.\n{without_hint('streaming')}"
            )


def is_ack_in_doubt(exchange: Exchange, failed: bool) -> bool:
    """Whether the verdict may rest on a slow acknowledgement, which only a run alone can tell from a queue."""
    deliveries = exchange.entries_of(Delivery)
    has_acted = bool(exchange.log.frames or exchange.entries_of(RefusedCall))
    return was_given_more_time(deliveries) or (failed and has_acted and missed_the_ack(deliveries))


def _may_have_caused(later: Exchange, write: BotWrite, earlier: Exchange) -> bool:
    """Whether a later prompt in the same conversation can explain a write to an earlier reply."""
    in_a_thread = not isinstance(write, ViewVersion) and write.thread_ts is not None
    return (
        later.start.begun_at <= write.at
        and later.prompt.channel == earlier.prompt.channel
        and (later.prompt.root == earlier.prompt.root or not in_a_thread)
    )
