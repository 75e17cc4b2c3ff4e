"""Every check that needs no expected text."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence

from onlooker_drivers.core.text import counted, fold
from onlooker_drivers.reply.check_names import CheckName
from onlooker_drivers.reply.reading import FlawKind
from onlooker_drivers.reply.words import letters, phrases, words
from onlooker_drivers.scripted_model.script import Think
from onlooker_drivers.slack.model.timeline import SlackFrame, SlackReply
from onlooker_steps.matchers.check import Check
from onlooker_steps.matchers.slack.content import repeated_part
from onlooker_steps.matchers.slack.conversation import in_the_wrong_thread, overwritten
from onlooker_steps.matchers.slack.findings import Finding, blamed, excerpt, first_flaw, when
from onlooker_steps.matchers.slack.streaming import lost_in_the_end

_CHECK_OF_FLAW = {
    FlawKind.LANGUAGE_TAG: CheckName.LANGUAGE_TAG,
    FlawKind.DOUBLE_ESCAPE: CheckName.DOUBLE_ESCAPING,
    FlawKind.DOUBLE_WRAP: CheckName.DOUBLE_ESCAPING,
    FlawKind.SPLIT_CHARACTER: CheckName.SPLIT_CHARACTERS,
}
_MODEL_TOKEN = re.compile(
    r"</?(?:think|thinking|thought|reasoning|scratchpad)>|<\|\w+\|>|^\s*NO_(?:R(?:E(?:P(?:LY?)?)?)?)?\s*$", re.MULTILINE
)
_PING = re.compile(r"<!(channel|here|everyone)[|>]")
_DIVIDERS = "-—─━_=* "
_SAME_OPENING = 40
_TELLING_PHRASE = 4


def looks_unbroken(ignored: Collection[CheckName]) -> Check[Sequence[SlackReply]]:
    def find_fault(replies: Sequence[SlackReply]) -> str | None:
        if not replies:
            return "no reply was due, so nothing was checked"
        lines, frames = [], []
        for number, reply in enumerate(replies, 1):
            found = [(name, fault) for name, fault in _faults(reply) if name not in ignored]
            which = f"reply {number}: " if len(replies) > 1 else ""
            lines += [f"- {which}{f'[{name}] ' if name else ''}{fault}".replace("\n", "\n  ") for name, fault in found]
            frames += [blamed(fault) for _, fault in found]
        if not lines:
            return None
        hints = dict.fromkeys(hint for reply in replies if not reply.answers for hint in reply.hints)
        listing = "\n".join([f"{counted(len(lines), 'thing')} looked broken:", *lines, *hints])
        return Finding(listing, next(filter(None, frames), None))

    return Check("a reply in which nothing looks broken", find_fault)


def _faults(reply: SlackReply) -> Iterator[tuple[CheckName | None, str]]:
    for obstacle in reply.obstacles:
        yield obstacle.check, f"after {reply.seconds:.0f} s, {obstacle.text}"
    for kind in dict.fromkeys(flaw.kind for frame in reply.frames for flaw in frame.flaws):
        other = CheckName.OPEN_MARKUP if kind.is_open else CheckName.RAW_MARKDOWN
        yield _CHECK_OF_FLAW.get(kind, other), _flaw_of(reply, kind)
    for name, find in _CHECKS.items():
        if fault := find(reply):
            yield name, fault


def _flaw_of(reply: SlackReply, kind: FlawKind) -> str:
    return first_flaw(reply, lambda flaw: flaw.kind is kind) or ""


def _duplicate(reply: SlackReply) -> Finding | None:
    """A message that repeats another, or of which another is a draft."""
    openings: dict[str, tuple[SlackFrame, str]] = {}
    scripted = letters(reply.intended.text) if reply.intended else ""
    for frame in reply.answers:
        said = letters(frame.reading.text) or fold(frame.reading.text).strip(_DIVIDERS)
        first, first_said = openings.setdefault(said[:_SAME_OPENING], (frame, said))
        shorter, longer = sorted((first_said, said), key=len)
        if first is not frame and said and longer.startswith(shorter) and scripted.count(shorter) < 2:
            repeat = excerpt(frame.reading.text, 120)
            return Finding(f"message {first.message} was posted again {when(frame)}:\n{repeat}", frame)
    is_long = reply.intended and len(words(reply.intended.text)) > _TELLING_PHRASE
    return repeated_part(reply) if is_long else None


def _leftover(reply: SlackReply) -> Finding | None:
    if any(obstacle.check is CheckName.PLACEHOLDER for obstacle in reply.obstacles) or not reply.answers:
        return None
    for frame in reply.messages:
        if frame.placeholder:
            return Finding(f"a placeholder was left {when(frame)}:\n{excerpt(frame.placeholder)}", frame)
    return None


def _refused(reply: SlackReply) -> str | None:
    if not reply.unrecovered:
        return None
    first = reply.unrecovered[0]
    detail = f"\n{excerpt(first.detail)}" if first.detail else ""
    return (
        f"Slack refused {first.method} at {reply.elapsed(first.at):.1f}s with {first.error}, "
        f"and what it carried never showed{detail}"
    )


def _leak(reply: SlackReply) -> Finding | None:
    private = _private_phrases(reply)
    for frame in reply.frames:
        token = _MODEL_TOKEN.search(frame.reading.prose)
        shown = " ".join(words(frame.reading.body)) if private else ""
        if leaked := token[0].strip() if token else next((phrase for phrase in private if phrase in shown), None):
            return Finding(f'the model\'s private "{leaked}" showed {when(frame)}', frame)
    return None


def _private_phrases(reply: SlackReply) -> list[str]:
    """Those of the scripted reasoning that the answer does not share."""
    if not reply.script:
        return []
    thought = words(" ".join(part.text for part in reply.script.parts if isinstance(part, Think)))
    public = " ".join(words(f"{reply.prompt.text} {reply.script.text}")) if thought else ""
    return [phrase for phrase in phrases(thought, min(_TELLING_PHRASE, len(thought))) if phrase not in public]


def _ping(reply: SlackReply) -> Finding | None:
    for frame in reply.frames:
        # Beside blocks, the text is not drawn, but it is what the notification says.
        in_notification = _PING.findall(frame.version.text) if frame.version.blocks else []
        if pinged := [*frame.reading.broadcasts, *in_notification]:
            return Finding(f"it pinged @{pinged[0]} {when(frame)}:\n{excerpt(frame.reading.text, 120)}", frame)
    return None


_CHECKS: dict[CheckName, Callable[[SlackReply], str | None]] = {
    CheckName.DUPLICATES: _duplicate,
    CheckName.WRONG_THREAD: in_the_wrong_thread,
    CheckName.PLACEHOLDER: _leftover,
    CheckName.LOST_TEXT: lambda reply: overwritten(reply) or lost_in_the_end(reply),
    CheckName.REFUSED_CALLS: _refused,
    CheckName.LEAKED_REASONING: _leak,
    CheckName.CHANNEL_PING: _ping,
}
