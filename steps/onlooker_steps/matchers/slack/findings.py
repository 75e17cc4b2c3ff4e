"""How a fault in a reply is worded: when, where and what, then an excerpt."""

from collections.abc import Callable, Iterable, Sequence
from textwrap import indent

from onlooker_drivers.core.text import counted, shorten
from onlooker_drivers.reply.reading import Flaw
from onlooker_drivers.slack.model.timeline import SlackFrame, SlackReply
from onlooker_steps.matchers.check import Check

_MOST_LISTED = 8


class Finding(str):
    """A fault's message that also knows the version to blame, for the screenshot."""

    frame: SlackFrame | None

    def __new__(cls, message: str, frame: SlackFrame | None) -> "Finding":
        finding = super().__new__(cls, message)
        finding.frame = frame
        return finding


def blamed(fault: str | None) -> SlackFrame | None:
    return fault.frame if isinstance(fault, Finding) else None


def answer_check(expected: str, find_fault: Callable[[SlackReply], str | None]) -> Check[SlackReply]:
    """Fails when there is no answer to judge, and adds the likely causes to any fault."""

    def explained(reply: SlackReply) -> str | None:
        fault = find_fault(reply) if reply.answers else "there is no answer, so nothing was checked"
        return None if fault is None else Finding("\n".join([fault, *reply.hints]), blamed(fault))

    return Check(expected, explained)


def when(frame: SlackFrame, *details: str) -> str:
    message = [f"message {frame.message}"] if frame.message > 1 else []
    return f"at {frame.seconds:.1f}s ({', '.join([f'version {frame.number}', *message, *details])})"


def excerpt(text: str, limit: int = 400) -> str:
    return indent(shorten(text, limit), "| ", lambda _: True)


def ending(text: str, length: int = 120) -> str:
    return excerpt(text if len(text) <= length else f"…{text[-length:]}")


def quoted(texts: Iterable[str]) -> str:
    listed = [f'"{shorten(text, 80)}"' for text in dict.fromkeys(texts)]
    more = f" and {len(listed) - _MOST_LISTED} more" if len(listed) > _MOST_LISTED else ""
    return ", ".join(listed[:_MOST_LISTED]) + more


def reads(reply: SlackReply, lead: str = "it reads") -> Finding:
    last = reply.answers[-1]
    return Finding(f"{lead}, {when(last)}:\n{excerpt(reply.text)}", last)


def first_flaw(reply: SlackReply, counts: Callable[[Flaw], bool], did: str = "") -> Finding | None:
    """`did` follows "3 of 5 versions". Without it, the flaw speaks for itself."""
    bad = [(frame, flaw) for frame in reply.frames if (flaw := next(filter(counts, frame.flaws), None))]
    if not bad:
        return None
    frame, flaw = bad[0]
    line = f"line {flaw.line}" if flaw.field == "text" else f"line {flaw.line} of {flaw.field}"
    tally = f"{len(bad):,} of {versions(reply.frames, reply)} {did or f'showed {flaw.kind.value}'}"
    return Finding(f"{tally}, first {when(frame, line)}:\n{excerpt(flaw.excerpt)}", frame)


def versions(frames: Sequence[SlackFrame], reply: SlackReply) -> str:
    return counted(len(frames), "sampled version" if reply.sampled else "version")
