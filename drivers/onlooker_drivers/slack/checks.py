"""The checks of `nothing looks broken` that only Slack has."""

import re
from collections.abc import Iterator, Sequence

from onlooker_drivers.reply import checks  # noqa: F401 (registers those of any target first)
from onlooker_drivers.reply.breakage import check, unfinished
from onlooker_drivers.reply.findings import Finding, excerpt, when
from onlooker_drivers.slack.model.timeline import SlackFrame, SlackReply

_PING = re.compile(r"<!(channel|here|everyone)[|>]")


@check(
    "wrong-thread",
    finds="An answer outside the question's thread, or partly in the thread and partly in the channel",
    allows="A top-level answer to a top-level question",
    applies_to=SlackReply,
)
def wrong_thread(reply: SlackReply) -> Iterator[str | None]:
    """A question at the top level may be answered there or in its thread, but not in both."""
    prompt = reply.prompt
    # A bot may also tell me something in private.
    posted = [frame for frame in _posted(reply) if frame.version.channel == prompt.channel] or _posted(reply)
    if not posted or prompt.kind in ("command", "control"):
        return
    flat = prompt.thread_ts is None and posted[0].version.thread_ts is None
    yield misplaced(reply, None if flat else prompt.root, posted)


@check("open-stream", finds="A stream that was never stopped", applies_to=SlackReply)
def open_stream(reply: SlackReply) -> list[str]:
    return unfinished(reply, "open-stream")


@check(
    "refused-calls",
    finds="A refused write or form whose content never showed",
    allows="One that is retried or sent another way; refused reads, reactions and statuses",
    applies_to=SlackReply,
)
def refused_calls(reply: SlackReply) -> Iterator[str]:
    for refusal in reply.unrecovered[:1]:
        detail = f"\n{excerpt(refusal.detail)}" if refusal.detail else ""
        yield (
            f"Slack refused {refusal.method} at {reply.elapsed(refusal.at):.1f}s with {refusal.error}, "
            f"and what it carried never showed{detail}"
        )


@check(
    "channel-ping",
    finds="A live `@channel`, `@here` or `@everyone`, in any version. Slack makes the plain words live in an "
    "mrkdwn block, or with `link_names`",
    allows="The plain words elsewhere, with `verbatim`, or inside code",
    applies_to=SlackReply,
)
def channel_ping(reply: SlackReply) -> Iterator[str]:
    for frame in reply.frames:
        # Beside blocks, the text is not drawn, but it is what the notification says.
        in_notification = _PING.findall(frame.version.text) if frame.version.blocks else []
        if pinged := [*frame.reading.broadcasts, *in_notification]:
            ping = f"@{pinged[0]}"
            yield Finding(f"it pinged {ping} {when(frame)}:\n{excerpt(frame.reading.text, 120)}", frame, ping)
            return


def misplaced(reply: SlackReply, thread_ts: str | None, among: Sequence[SlackFrame] = ()) -> Finding | None:
    """The first message of the answer that is not in that thread. A `thread_ts` of None is the top level."""
    for frame in among or _posted(reply):
        version = frame.version
        if version.channel != reply.prompt.channel:
            place = "another conversation"
        elif version.thread_ts != thread_ts:
            place = "the channel" if version.thread_ts is None else "another thread" if thread_ts else "a thread"
        else:
            continue
        return Finding(f"a message landed in {place} {when(frame)}:\n{excerpt(frame.reading.text, 120)}", frame)
    return None


def _posted(reply: SlackReply) -> list[SlackFrame]:
    answers = reply.answers_without_notes
    return [frame for frame in answers if not frame.version.ephemeral_to] or list(answers)
