"""What can be seen only once a scenario's steps have all passed."""

from collections.abc import Mapping, Sequence

from onlooker_drivers.core.text import shorten
from onlooker_drivers.scripted_model.script import Say
from onlooker_drivers.slack.conversation.exchange import Exchange
from onlooker_drivers.slack.model.faults import Fault
from onlooker_drivers.slack.model.timeline import SlackFrame


def late_write(judged: Mapping[Exchange, int], exchanges: Sequence[Exchange]) -> SlackFrame | None:
    """`judged` says how many frames a check saw. A later prompt in the same conversation may rightly cause edits."""
    for exchange, seen in judged.items():
        if seen < len(exchange.log.frames):
            late, prompt = exchange.log.frames[seen], exchange.prompt
            if not any(
                later.start.begun_at <= late.version.at
                and later.prompt.channel == prompt.channel
                and (later.prompt.root == prompt.root or late.version.thread_ts is None)
                for later in exchanges[exchanges.index(exchange) + 1 :]
            ):
                return late
    return None


def describe(late: SlackFrame) -> str:
    change = "deleted a message" if late.version.deleted else f'wrote "{shorten(late.reading.text)}"'
    return (
        f"After the reply was judged, the bot {change}, at {late.seconds:.1f}s (version {late.number}). "
        "If it is right to take that long, raise `settle_time` and `quiet_time` under [slack]."
    )


def nothing_proved(unfired: Sequence[Fault], exchanges: Sequence[Exchange]) -> str:
    """The reason to skip a scenario in which the trouble that it arranged never came about, or nothing."""
    if unfired:
        return f"the bot never met {unfired[0]}, so nothing was proved about it"
    asked = {exchange.start.cue for exchange in exchanges if exchange.model.calls}
    for exchange in exchanges:
        eventful = exchange.start.script and not all(isinstance(part, Say) for part in exchange.start.script.parts)
        if eventful and exchange.start.cue not in asked:
            return "the bot never asked the scripted model, so what the model was to do never happened"
    return ""
