"""When a reply is finished. Silence alone is not the end."""

from collections.abc import Iterator

from onlooker_drivers.slack.checks import CheckName
from onlooker_drivers.slack.exchange import Exchange
from onlooker_drivers.slack.markup.reader import read_markdown
from onlooker_drivers.slack.placeholders import CURSORS
from onlooker_drivers.slack.timeline import Obstacle, Role
from onlooker_drivers.slack.words import shows_ending
from onlooker_drivers.text import shorten


def obstacles(exchange: Exchange) -> Iterator[Obstacle]:
    """Whatever says that more is to come."""
    shown = exchange.shown()
    if not any(frame.role is Role.ANSWER for frame in shown) and not exchange.views:
        if exchange.wants_answer:
            yield Obstacle(_no_answer(exchange))
    elif shown and shown[-1].role is not Role.ANSWER and shown[-1].reading.body and _is_the_last_word(exchange):
        last = shown[-1]
        yield Obstacle(f'message {last.message} still says "{shorten(last.reading.body)}"', CheckName.PLACEHOLDER)
    for frame in exchange.latest.values():
        if frame.version.stream == "open" and not frame.version.deleted:
            yield Obstacle(f"the stream of message {frame.message} was never stopped", CheckName.OPEN_STREAM)
        elif running := [task.title for task in frame.reading.tasks if task.status == "in_progress"]:
            yield Obstacle(f'the task "{shorten(running[0])}" still shows as running', CheckName.STATUS)
    for status in exchange.showing.values():
        if not (status.session and status.cause == "chat.startStream"):
            yield Obstacle(f'the status "{shorten(status.text)}" still shows', CheckName.STATUS)
    if exchange.model.in_flight:
        yield Obstacle("the bot is still waiting for the model")
    elif _is_running_a_tool(exchange):
        yield Obstacle("the bot never gave the model the result of its tool")


def shows_its_end(exchange: Exchange) -> bool:
    """Whether there is a sign of the end, after which a short wait for stragglers is enough."""
    shown = exchange.shown()
    if any(frame.role is Role.PLACEHOLDER or frame.reading.body.rstrip().endswith(CURSORS) for frame in shown):
        return False
    calls = exchange.model.calls
    if calls and calls[-1].outcome == "answered":
        text = "\n".join(frame.reading.text for frame in shown)
        return shows_ending(text, read_markdown(calls[-1].sent).text)
    if calls and calls[-1].outcome == "called a tool":
        return _waits_for_a_person(exchange)
    if exchange.views and not exchange.views[-1].closed:
        return True
    return bool(shown) and shown[-1].version.stream in ("stopped", "stopped_by_user")


def _no_answer(exchange: Exchange) -> str:
    if shown := exchange.shown():
        return f'there is no answer, only "{shorten(shown[-1].reading.text)}"'
    if answered := [frame for frame in exchange.frames if frame.role is Role.ANSWER]:
        last = exchange.frames[-1]
        return (
            f"there is no answer: it was deleted or emptied at {last.seconds:.1f}s (version {last.number}), "
            f'and had said "{shorten(answered[-1].reading.text)}"'
        )
    return "there is no answer: the bot wrote nothing"


def _is_the_last_word(exchange: Exchange) -> bool:
    """A note of progress that an answer above it has outlived is no sign of more to come."""
    *earlier, last = exchange.shown()
    return last.role is Role.PLACEHOLDER or all(frame.number < last.number for frame in earlier)


def _is_running_a_tool(exchange: Exchange) -> bool:
    calls = exchange.model.calls
    awaited = bool(calls) and calls[-1].outcome == "called a tool" and not exchange.cut_short
    return awaited and not _waits_for_a_person(exchange)


def _waits_for_a_person(exchange: Exchange) -> bool:
    return any(frame.reading.controls for frame in exchange.shown())
