"""Guesses from its wording whether a text is a placeholder ("Thinking…") or a note of progress."""

import re
from collections.abc import Sequence

from onlooker_drivers.reply.reading import Control, Reading
from onlooker_drivers.reply.timeline import Role
from onlooker_drivers.reply.words import words

_CURSORS = "▌▍▋▊▎█▮"
_LONE_CURSOR = re.compile(rf"(?<![{_CURSORS}])[{_CURSORS}]$")
_STILL_WRITING = re.compile(r"(?:\.{3}|…) ?(?:[✍⏳⌛🔄]\ufe0f?|:[\w-]{0,20}(?:load|spin|typing)[\w-]{0,20}:)$")
_LONGEST = 160
_WAITING_SIGN = re.compile(rf"\.\.|[…⋯⏳⌛🤔💭🔄{_CURSORS}]|:[\w-]*(?:load|spin|typing|think|hourglass)[\w-]*:")
_EMOJI_NAME = re.compile(r":[\w+-]+:")
_ASKS_TO_WAIT = re.compile(
    r"(?:(?:i m|i am|\w+ is|still) )?"
    r"(?:thinking|typing|loading|processing|generating|working|writing|responding|starting)"
    r"(?: (?:on|about) (?:it|that|this)| (?:an? |the |your )?(?:answer|reply|response|request))?(?: please wait)?"
    r"|please wait"
)
_LEAD_IN = re.compile(
    r"^\W*(?:(?:@\w+|sure|ok|okay|got it|on it|thanks|hi|hey|hm+|(?:good|great) question)[\s,.!:—–-]+)+(?=\w)",
    re.IGNORECASE,
)
_ANNOUNCES = re.compile(
    r"let me (?:check|look|see|search|find|think)|please (?:wait|hold) while"
    r"|(?:(?:i m )?on it|(?:hold|hang) (?:on|tight)"
    r"|(?:one|a) (?:moment|sec)|(?:just|give me) (?:one|a) (?:moment|sec|second|minute))(?: please)?$"
)
_SPEAKS_OF_WAITING = re.compile(
    r"\b(?:please wait|(?:hold|hang) (?:on|tight)|bear with me|stand by|let me(?! know)|thinking|working on"
    r"|(?<!the )moment\w*|(?:just|give me) (?:one|a) (?:sec|second|minute))\b"
)
_TRAILS_OFF = re.compile(r"[^.!?…]+(?:\.{2,}|…)\W*")
_FULL_STOP = re.compile(r"(?:(?<!\.)\.|[!?])\s*$")
_SENTENCE_BREAK = re.compile(r"(?<=[.!?]) ")
_DOING = re.compile(r"(?:(?:i m|i am|still|now) )?(?!(?:no|some|any|every)thing\b|during\b)[a-z]{2,}ing\b")
_LOOKING = re.compile(r"(?:i m )?(?:looking (?:into|up|that)|working on|searching (?:the|for)|checking (?:the|that))\b")
_STOPS = re.compile(r"(?i)(?<![a-z])(?:stop|abort|interrupt)")
_ELLIPSIS = re.compile(r"(?:\.\.|…)\W*$")
_SHORT_NOTE = 8
_FEW_WORDS, _FEW_CHARACTERS = 3, 30


def placeholder_within(reading: Reading) -> str:
    """The message's closing cursor, or a "Thinking…" at either end of it. Empty if it has neither."""
    body, prose = reading.body.strip(), reading.prose.strip()
    # Only the first and the last line matter, and a long reply has many.
    lines = [*body.partition("\n")[0].splitlines(), *body[body.rfind("\n") + 1 :].splitlines()]
    if not lines:
        return ""
    if prose.endswith(lines[-1][-1]):
        if _LONE_CURSOR.search(lines[-1]):
            return lines[-1]
        if sign := _STILL_WRITING.search(lines[-1][-60:]):
            return sign[0]
        if _only_waits(last_sentence := _SENTENCE_BREAK.split(lines[-1])[-1]):
            return last_sentence
    return lines[0] if prose.startswith(lines[0]) and _only_waits(lines[0]) else ""


def role_of_text(text: str) -> Role:
    if len(text) > _LONGEST:
        return Role.ANSWER
    roles = {_role_of_line(line) for line in text.splitlines() if line.strip()}
    return next((role for role in (Role.ANSWER, Role.PROGRESS, Role.PLACEHOLDER) if role in roles), Role.NOTHING)


def role_beside_controls(text: str, controls: Sequence[Control]) -> Role:
    """A note of progress may have one button, to stop the work. More controls than that ask for a response."""
    if len(controls) > 1 or controls[0].type != "button" or controls[0].url or len(text) > _LONGEST:
        return Role.ANSWER
    if (role := role_of_text(text)) in (Role.PROGRESS, Role.PLACEHOLDER):
        return role
    stops = _STOPS.search(f"{controls[0].label} {controls[0].action_id}")
    return Role.PROGRESS if _ELLIPSIS.search(text) or (stops and not _FULL_STOP.search(text)) else Role.ANSWER


def _only_waits(text: str) -> bool:
    return role_of_text(text) is Role.PLACEHOLDER and bool(words(text) and _WAITING_SIGN.search(text))


def _role_of_line(line: str) -> Role:
    has_sign = bool(_WAITING_SIGN.search(line))
    line = _LEAD_IN.sub("", _EMOJI_NAME.sub("", line))
    said = words(line)
    sentence = " ".join(said)
    if not said:
        return Role.PLACEHOLDER if has_sign else Role.ANSWER
    if _ASKS_TO_WAIT.fullmatch(sentence):
        return Role.PLACEHOLDER
    one_clause = len(said) <= _SHORT_NOTE and not re.search(r"[:.!?] \w| (?:is|are|was) ", line)
    if one_clause and (_ANNOUNCES.match(sentence) or _LOOKING.match(sentence)):
        return Role.PROGRESS
    # An answer may hold a sign too, as in "Interesting 🤔 It is Paris."
    unfinished = has_sign and (not _FULL_STOP.search(line) or (one_clause and not _WAITING_SIGN.search(line, 2)))
    waiting = _SPEAKS_OF_WAITING.search(sentence)
    if unfinished and (_DOING.match(sentence) or (waiting and (one_clause or waiting.start() == 0))):
        return Role.PROGRESS
    # In any language: "Pensando…"
    is_brief = len(line.split()) <= _FEW_WORDS and len(line) <= _FEW_CHARACTERS
    return Role.PROGRESS if is_brief and _TRAILS_OFF.fullmatch(line) else Role.ANSWER
