"""End-of-scenario checks: late writes, and a verdict that other scenarios may have swayed."""

from collections.abc import Iterator, Sequence

from onlooker_drivers.slack.conversation.acknowledgements import missed_the_ack, was_given_more_time
from onlooker_drivers.slack.conversation.exchange import Exchange
from onlooker_drivers.slack.late_writes import BotWrite, describe_late_write, fingerprints, is_visible_write
from onlooker_drivers.slack.model.journal import Delivery, RefusedCall, ViewVersion
from onlooker_drivers.slack.model.timeline import SlackFrame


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
