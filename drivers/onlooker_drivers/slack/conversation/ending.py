"""Decides whether a reply is finished. The bot being silent is not enough."""

from collections.abc import Iterator, Sequence

from onlooker_drivers.core.text import shorten
from onlooker_drivers.reply.timeline import Obstacle, Role
from onlooker_drivers.slack.conversation.exchange import Exchange
from onlooker_drivers.slack.model.journal import ThreadStatus, ViewVersion
from onlooker_drivers.slack.model.timeline import SlackFrame


def obstacles(exchange: Exchange, statuses: Sequence[ThreadStatus]) -> Iterator[Obstacle]:
    """Each reason to think that more is to come. `statuses` are those that still show."""
    shown = exchange.log.shown()
    if not _has_responded(exchange):
        if exchange.wait.wants_answer:
            yield Obstacle(exchange.describe_missing_answer())
    elif shown and (note := _placeholder_or_progress_note(shown)):
        yield Obstacle(f'message {shown[-1].message} still says "{shorten(note)}"', "placeholder")
    for frame in exchange.log.latest.values():
        if frame.append_only and not frame.deleted:
            yield Obstacle(f"the stream of message {frame.message} was never stopped", "open-stream")
        elif running := [task.title for task in frame.reading.tasks if task.status == "in_progress"]:
            yield Obstacle(f'the task "{shorten(running[0])}" still shows as running', "status")
    for status in statuses:
        if not (status.session and status.cause == "chat.startStream"):
            yield Obstacle(f'the status "{shorten(status.text)}" still shows', "status")
    is_at_a_form = bool(exchange.entries_of(ViewVersion)) and not exchange.model.calls
    yield from exchange.obstacles_at_the_model(
        "slack",
        has_responded=_has_responded(exchange),
        waits_for_a_person=is_at_a_form or _waits_for_a_person(exchange),
    )


def has_sign_of_end(exchange: Exchange) -> bool:
    """Whether the reply looks complete, so that waiting `settle_time` is enough, rather than `quiet_time`."""
    shown = exchange.log.shown()
    if any(frame.placeholder for frame in shown):
        return False
    calls = exchange.model.calls
    if calls and calls[-1].outcome == "answered":
        return exchange.shows_the_models_ending()
    if calls and calls[-1].outcome == "called a tool":
        return _waits_for_a_person(exchange)
    if (modals := exchange.entries_of(ViewVersion)) and not modals[-1].closed:
        # One with nothing to submit may only say that it is loading.
        return bool(modals[-1].submit)
    return bool(shown) and shown[-1].version.stream in ("stopped", "stopped_by_user")


def _has_responded(exchange: Exchange) -> bool:
    """Whether an answer shows, a form has opened, or a clicked message has gone."""
    dismissed = exchange.prompt.kind == "control" and bool(exchange.log.frames) and not exchange.log.shown()
    return dismissed or bool(exchange.entries_of(ViewVersion)) or exchange.has_answer


def _placeholder_or_progress_note(shown: Sequence[SlackFrame]) -> str:
    """The last message's placeholder or note of progress. A note does not count if an earlier message changed since."""
    *earlier, last = shown
    if last.role is Role.PROGRESS and all(frame.number < last.number for frame in earlier):
        return last.reading.body or (last.reading.text if last.reading.controls else "")
    return last.placeholder


def _waits_for_a_person(exchange: Exchange) -> bool:
    return any(frame.reading.controls and frame.role is Role.ANSWER for frame in exchange.log.shown())
