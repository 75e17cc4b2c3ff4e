"""When a reply is finished. Silence alone is not the end."""

from collections.abc import Iterator, Sequence

from onlooker_drivers.core.text import shorten
from onlooker_drivers.reply.check_names import CheckName
from onlooker_drivers.reply.timeline import Obstacle, Role
from onlooker_drivers.reply.words import shows_ending
from onlooker_drivers.slack.conversation.exchange import Exchange
from onlooker_drivers.slack.markup.reader import read_markdown
from onlooker_drivers.slack.model.timeline import SlackFrame


def obstacles(exchange: Exchange) -> Iterator[Obstacle]:
    """Whatever says that more is to come."""
    shown = exchange.shown()
    if not _has_responded(exchange):
        if exchange.wants_answer:
            yield Obstacle(_no_answer(exchange))
    elif shown and (promise := _promise_of_more(shown)):
        yield Obstacle(f'message {shown[-1].message} still says "{shorten(promise)}"', CheckName.PLACEHOLDER)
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
    if any(frame.placeholder for frame in shown):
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


def _has_responded(exchange: Exchange) -> bool:
    """A click may also open a form, or make its message go away."""
    dismissed = exchange.prompt.kind == "control" and bool(exchange.frames) and not exchange.shown()
    return dismissed or bool(exchange.views) or any(frame.role is Role.ANSWER for frame in exchange.shown())


def _promise_of_more(shown: Sequence[SlackFrame]) -> str:
    """A note of progress is none once an answer above it has outlived it."""
    *earlier, last = shown
    if last.role is Role.PROGRESS and all(frame.number < last.number for frame in earlier):
        return last.reading.body
    return last.placeholder


def _is_running_a_tool(exchange: Exchange) -> bool:
    calls = exchange.model.calls
    awaited = bool(calls) and calls[-1].outcome == "called a tool" and not exchange.cut_short
    return awaited and not _waits_for_a_person(exchange)


def _waits_for_a_person(exchange: Exchange) -> bool:
    return any(frame.reading.controls for frame in exchange.shown())
