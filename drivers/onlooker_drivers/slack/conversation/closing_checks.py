"""End-of-scenario checks: late writes, and faults that never fired."""

from collections.abc import Iterator, Sequence

from onlooker_drivers.scripted_model.script import Say
from onlooker_drivers.slack.conversation.exchange import Exchange
from onlooker_drivers.slack.late_writes import BotWrite, describe_late_write, fingerprints, is_visible_write
from onlooker_drivers.slack.model.faults import Fault
from onlooker_drivers.slack.model.journal import ViewVersion
from onlooker_drivers.slack.model.timeline import SlackFrame


def find_late_writes(exchanges: Sequence[Exchange]) -> Iterator[tuple[str, SlackFrame | None]]:
    """The failure message for each write after a reply was judged, with its frame if it wrote a message."""
    for index, exchange in enumerate(exchanges):
        if not (judged := exchange.judged):
            continue
        frames = exchange.log.frames
        seen = fingerprints(frame.version for frame in frames[: judged.frames])
        writes: list[tuple[BotWrite, SlackFrame | None]] = [(each.version, each) for each in frames[judged.frames :]]
        writes += [(each, None) for each in exchange.entries[judged.entries :] if isinstance(each, BotWrite)]
        for write, frame in writes:
            explained = any(_may_have_caused(later, write, exchange) for later in exchanges[index + 1 :])
            if is_visible_write(write, seen) and not explained:
                yield describe_late_write(write, judged.at), frame


def why_nothing_was_proved(unfired: Sequence[Fault], exchanges: Sequence[Exchange]) -> str:
    """Names a fault, or a part of the model's script, that the scenario arranged but that never happened."""
    if unfired:
        return f"the bot never met {unfired[0]}, so nothing was proved about it"
    asked = {exchange.start.cue for exchange in exchanges if exchange.model.calls}
    for exchange in exchanges:
        script = exchange.start.script
        does_more_than_answer = script and not all(isinstance(part, Say) for part in script.parts)
        if does_more_than_answer and exchange.start.cue not in asked:
            return "the bot never asked the scripted model, so what the model was to do never happened"
    return ""


def _may_have_caused(later: Exchange, write: BotWrite, earlier: Exchange) -> bool:
    """Whether a later prompt in the same conversation can explain a write to an earlier reply."""
    in_a_thread = not isinstance(write, ViewVersion) and write.thread_ts is not None
    return (
        later.start.begun_at <= write.at
        and later.prompt.channel == earlier.prompt.channel
        and (later.prompt.root == earlier.prompt.root or not in_a_thread)
    )
