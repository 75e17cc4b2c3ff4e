"""Finds a message, or a part of the scripted answer, that shows twice."""

from onlooker_drivers.core.text import fold
from onlooker_drivers.reply.findings import Finding, excerpt, reads, when
from onlooker_drivers.reply.timeline import AnyReply, Frame
from onlooker_drivers.reply.words import TELLING_PHRASE, first_repeated, letters, words

_DIVIDERS = "-—─━_=* "
_SAME_OPENING = 40


def repeated_message(reply: AnyReply) -> Finding | None:
    """A message that repeats another, or of which another is a draft."""
    openings: dict[str, tuple[Frame, str]] = {}
    scripted = letters(reply.intended.text) if reply.intended else ""
    for frame in reply.answers:
        said = letters(frame.reading.text) or fold(frame.reading.text).strip(_DIVIDERS)
        first, first_said = openings.setdefault(said[:_SAME_OPENING], (frame, said))
        shorter, longer = sorted((first_said, said), key=len)
        if first is not frame and said and longer.startswith(shorter) and scripted.count(shorter) < 2:
            repeat = excerpt(frame.reading.text, 120)
            return Finding(f"message {first.message} was posted again {when(frame)}:\n{repeat}", frame)
    is_long = reply.intended and len(words(reply.intended.text)) > TELLING_PHRASE
    return repeated_part(reply) if is_long else None


def repeated_part(reply: AnyReply) -> Finding | None:
    """A phrase of the scripted answer that shows more often than the model said it."""
    wanted = words(reply.intended.text) if reply.intended else []
    shown, question = " ".join(words(reply.text)), " ".join(words(reply.question))
    if question not in " ".join(wanted):
        # A bot may quote the question, whose words the answer often shares.
        shown = shown.replace(question, "", 1)
    phrase = first_repeated(wanted, shown.split()) if wanted else None
    if not phrase:
        return None
    showing = [frame for frame in reply.answers if letters(phrase) in letters(frame.reading.text)] or reply.answers
    return Finding(reads(reply, f'it says "{phrase}" more often than the model did'), showing[-1], phrase)
