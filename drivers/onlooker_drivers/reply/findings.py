"""Words a fault in a reply: when, where and what, then an excerpt."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from textwrap import indent
from typing import TypeVar

from onlooker_drivers.core.redaction import redact
from onlooker_drivers.core.text import counted, shorten
from onlooker_drivers.reply.document import FlawKind
from onlooker_drivers.reply.timeline import AnyReply, Frame

_MOST_LISTED = 8
R = TypeVar("R", bound=AnyReply)


class Finding(str):
    """A fault's message that also knows the version to blame, for the screenshot."""

    frame: Frame | None

    def __new__(cls, message: str, frame: Frame | None, offending: str = "") -> "Finding":
        """The screenshot marks the `offending` words. With none, it shows the version's flaws, or else all of it."""
        finding = super().__new__(cls, message)
        finding.frame = replace(frame, offending=offending) if frame and offending else frame
        return finding


def blamed(fault: str | None) -> Frame | None:
    """The version that a failure message is about, if it names one."""
    return fault.frame if isinstance(fault, Finding) else None


def when(frame: Frame, *details: str) -> str:
    """As in "at 1.4s (version 3)"."""
    message = [f"message {frame.message}"] if frame.message > 1 else []
    return f"at {frame.seconds:.1f}s ({', '.join([f'version {frame.number}', *message, *details])})"


def excerpt(text: str, limit: int = 400) -> str:
    return indent(shorten(text, limit), "| ", lambda _: True)


def ending(text: str, length: int = 120) -> str:
    text = redact(text)
    return excerpt(text if len(text) <= length else f"…{text[-length:]}")


def quoted(texts: Iterable[str]) -> str:
    listed = [f'"{shorten(text, 80)}"' for text in dict.fromkeys(texts)]
    more = f" and {len(listed) - _MOST_LISTED} more" if len(listed) > _MOST_LISTED else ""
    return ", ".join(listed[:_MOST_LISTED]) + more


def reads(reply: AnyReply, lead: str = "it reads") -> Finding:
    """A failure message that quotes the final answer after `lead`."""
    last = reply.answers[-1]
    return Finding(f"{lead}, {when(last)}:\n{excerpt(reply.text)}", last)


def first_flaw(reply: AnyReply, kind: FlawKind, did: str = "") -> Finding | None:
    """How many versions have a flaw of this kind, and where the first is. `did` replaces the kind's own wording."""
    bad = [(frame, flaw) for frame in reply.frames if (flaw := next((f for f in frame.flaws if f.kind is kind), None))]
    if not bad:
        return None
    frame, flaw = bad[0]
    line = f"line {flaw.line}" if flaw.field == "text" else f"line {flaw.line} of {flaw.field}"
    tally = f"{len(bad):,} of {versions(reply.frames, reply)} {did or f'showed {flaw.kind.value}'}"
    return Finding(f"{tally}, first {when(frame, line)}:\n{excerpt(flaw.excerpt)}", frame)


def flaws_of_kinds(reply: AnyReply, *kinds: FlawKind) -> Iterator[Finding | None]:
    """The first flaw of each of these kinds that any version of a message has, and that any form has."""
    for kind in dict.fromkeys(flaw.kind for frame in reply.frames for flaw in frame.flaws if flaw.kind in kinds):
        yield first_flaw(reply, kind)
    in_forms = [(form, flaw) for form in reply.forms for flaw in form.reading.flaws if flaw.kind in kinds]
    for form, flaw in {flaw.kind: (form, flaw) for form, flaw in reversed(in_forms)}.values():
        yield Finding(f"it showed {flaw.kind.value} {form.when}:\n{excerpt(flaw.excerpt)}", None)


def versions(frames: Sequence[Frame], reply: AnyReply) -> str:
    return counted(len(frames), "sampled version" if reply.sampled else "version")


def reply_to_blame(replies: Sequence[R], broken_frame: Frame | None) -> R:
    if broken_frame:
        return next(each for each in replies if any(frame.reading is broken_frame.reading for frame in each.frames))
    return next((each for each in replies if each.obstacles), replies[-1])
