"""The wording of the faults that the driver finds by itself, and of their likely causes."""

from collections.abc import Iterator, Sequence

from onlooker_drivers.slack.timeline import Frame, Reply
from onlooker_drivers.slack.workspace import Workspace
from onlooker_drivers.text import shorten

_MOST_REFUSALS = 3


def out_of_time(reply: Reply, timeout: float) -> str:
    reasons = "; ".join(obstacle.text for obstacle in reply.obstacles)
    return "\n".join([f"The reply was not finished after {timeout:g} s: {reasons}.", *reply.hints])


def never_midway(reply: Reply, timeout: float) -> str:
    said = f"The bot was never seen in the middle of its reply: none of the model's words showed within {timeout:g} s."
    return "\n".join([said, *reply.hints])


def no_control(label: str, noun: str, offered: Sequence[str]) -> str:
    others = ", ".join(f'"{each}"' for each in offered) or "none"
    return f'The reply has no {noun} "{label}". It has {others}.'


def written_late(frame: Frame) -> str:
    change = "deleted a message" if frame.version.deleted else f'wrote "{shorten(frame.reading.text)}"'
    return (
        f"After the reply was judged, the bot {change}, at {frame.seconds:.1f}s (version {frame.number}). "
        "If it is right to take that long, raise `settle_time` and `quiet_time` under [slack]."
    )


def hints(reply: Reply, workspace: Workspace) -> Iterator[str]:
    lost = set(map(id, reply.unrecovered))
    refusals = [each for each in reply.refusals if id(each) in lost or not reply.answers]
    for refusal in list({(each.method, each.error): each for each in refusals}.values())[:_MOST_REFUSALS]:
        detail = f" ({shorten(refusal.detail)})" if refusal.detail else ""
        yield f"Slack refused {refusal.method} at {reply.elapsed(refusal.at):.1f}s: {refusal.error}{detail}."
    if reply.script and not reply.model.calls and reply.prompt.kind != "control":
        yield "The bot never asked the scripted model with the prompt's words."
    if reply.answers or reply.views:
        return
    if reply.deliveries and all(each.ack_seconds is None for each in reply.deliveries):
        kinds = " or ".join(sorted({each.kind for each in reply.deliveries}))
        yield f"The bot never acknowledged {kinds}: it may have no listener for that."
    if unknown := workspace.unknown_methods():
        yield f"The bot has called methods that the local Slack does not have: {', '.join(unknown)}."
    if not reply.frames and (cause := workspace.explain_silence(reply.prompt)):
        yield cause
