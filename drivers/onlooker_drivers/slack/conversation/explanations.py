"""Failure messages for a reply that never finished, and hints at its likely causes."""

import re
from collections.abc import Iterator
from textwrap import indent

from onlooker_drivers.core.text import shorten
from onlooker_drivers.slack.capabilities import without_hint
from onlooker_drivers.slack.model.timeline import Prompt, SlackReply
from onlooker_drivers.slack.workspace import Workspace

_MOST_REFUSALS = 3
_LAST_LINES = 6
_ERROR_WORDS = re.compile(r"error|exception|traceback|fail|unhandled", re.IGNORECASE)


def timed_out(reply: SlackReply, timeout: float) -> str:
    reasons = "; ".join(obstacle.text for obstacle in reply.obstacles)
    return "\n".join([f"The reply was not finished after {timeout:g} s: {reasons}.", *reply.hints])


def never_midway(reply: SlackReply, timeout: float) -> str:
    said = f"The bot was never seen in the middle of its reply: none of the model's words showed within {timeout:g} s."
    return "\n".join([said, *reply.hints, without_hint("streaming")])


def hints(reply: SlackReply, workspace: Workspace) -> Iterator[str]:
    """Likely causes of a failure, one sentence each."""
    lost = set(map(id, reply.unrecovered))
    refusals = [each for each in reply.refusals if id(each) in lost or not reply.answers]
    for refusal in list({(each.method, each.error): each for each in refusals}.values())[:_MOST_REFUSALS]:
        detail = f" ({shorten(refusal.detail)})" if refusal.detail else ""
        yield f"Slack refused {refusal.method} at {reply.elapsed(refusal.at):.1f}s: {refusal.error}{detail}."
    if reply.script and reply.frames and not reply.model.calls and reply.prompt.kind != "control":
        yield "The bot never asked the scripted model with the prompt's words."
    if reply.answers or reply.views:
        return
    if reason := workspace.why_unreachable():
        yield reason
    elif reply.deliveries and all(each.ack_seconds is None for each in reply.deliveries):
        kinds = " or ".join(sorted({each.kind for each in reply.deliveries}))
        detail = reply.deliveries[-1].detail
        cause = "it may have no listener for that" if detail in ("timeout", "HTTP 404") else f"Slack got {detail}"
        yield f"The bot never acknowledged {kinds}: {cause}."
    named = {each.method for each in refusals}
    if unattributed := [
        f"{each.method} ({each.error})" for each in workspace.unattributed_refusals() if each.method not in named
    ]:
        yield f"In this run Slack has also refused {', '.join(unattributed)}."
    if not reply.frames and (cause := workspace.explain_silence(reply.prompt)):
        yield cause
    if not reply.frames and (capability := _way_of_asking(reply.prompt)):
        yield without_hint(capability)
    if reply.obstacles and workspace.bot_host:
        last_lines = "\n".join(shorten(line) for line in workspace.bot_host.output().splitlines()[-_LAST_LINES:])
        if _ERROR_WORDS.search(last_lines):
            yield f"The bot's last output, which may be about another scenario:\n{indent(last_lines, '  | ')}"


def _way_of_asking(prompt: Prompt) -> str | None:
    """The entry of `without` for a bot that never answers such a prompt. Mentions are too basic to suggest."""
    if prompt.kind == "message" and prompt.thread_ts:
        return "follow-ups"
    return {"dm": "direct-messages", "assistant": "assistant-threads", "command": "slash-commands"}.get(prompt.kind)
