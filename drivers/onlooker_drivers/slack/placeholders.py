"""Tells an answer from the things that bots show while they work on one."""

import re
from collections.abc import Sequence

from onlooker_drivers.slack.journal import Version
from onlooker_drivers.slack.markup.reading import Reading
from onlooker_drivers.slack.markup.tree import Kind, find
from onlooker_drivers.slack.timeline import Role
from onlooker_drivers.slack.words import words
from onlooker_drivers.text import fold

_CURSORS = "▌▍▋▊▎█▮"
_LONE_CURSOR = re.compile(rf"(?<![{_CURSORS}])[{_CURSORS}]$")
_LONGEST = 160
_WAITING_SIGN = re.compile(rf"\.\.|[…⋯⏳⌛🤔💭🔄{_CURSORS}]|:[\w-]*(?:load|spin|typing|think|hourglass)[\w-]*:")
_EMOJI_NAME = re.compile(r":[\w+-]+:")
_ASKS_TO_WAIT = re.compile(
    r"(?:(?:i m|i am|\w+ is|still) )?"
    r"(?:thinking|typing|loading|processing|generating|working|writing|responding|starting)"
    r"(?: (?:on|about) (?:it|that|this)| (?:an? |the |your )?(?:answer|reply|response|request))?(?: please wait)?"
    r"|please wait"
)
_ANNOUNCES = re.compile(
    r"(?:(?:sure|ok|okay|got it|on it) )?(?:let me (?:check|look|see|search|find|think)|on it$|(?:hold|hang) on$"
    r"|(?:just |give me )?(?:one|a) (?:moment|sec)(?: please)?$)"
)
_DOING = re.compile(r"(?:(?:i m|i am|still|now) )?(?!(?:no|some|any|every)thing\b|during\b)[a-z]{2,}ing\b")
_LOOKING = re.compile(r"(?:i m )?(?:looking (?:into|up|that)|working on|searching (?:the|for)|checking (?:the|that))\b")
_SHORT_NOTE = 8


def role_of(version: Version, reading: Reading, own_placeholders: Sequence[str] = ()) -> Role:
    """`own_placeholders` is the `placeholders` setting: how a project's own waiting messages begin."""
    if version.deleted:
        return Role.NOTHING
    if version.files or reading.controls:
        return Role.ANSWER
    body = reading.body.strip()
    if not body:
        if reading.tasks:
            return Role.PROGRESS
        return Role.ANSWER if any(find(reading.nodes, Kind.IMAGE)) else Role.NOTHING
    if own_placeholders and fold(body).startswith(tuple(map(fold, own_placeholders))):
        return Role.PLACEHOLDER
    return Role.ANSWER if reading.has_code else role_of_text(body)


def trailing_placeholder(reading: Reading) -> str:
    """The cursor, or the line such as "Thinking…", with which a message promises more. Otherwise nothing."""
    last_line = reading.body.rstrip().rpartition("\n")[2]
    if not last_line or not reading.prose.rstrip().endswith(last_line[-1]):
        return ""
    waits = words(last_line) and _WAITING_SIGN.search(last_line) and role_of_text(last_line) is Role.PLACEHOLDER
    return last_line if waits or _LONE_CURSOR.search(last_line) else ""


def role_of_text(text: str) -> Role:
    if len(text) > _LONGEST:
        return Role.ANSWER
    roles = {_role_of_line(line) for line in text.splitlines() if line.strip()}
    return next((role for role in (Role.ANSWER, Role.PROGRESS, Role.PLACEHOLDER) if role in roles), Role.NOTHING)


def _role_of_line(line: str) -> Role:
    said = words(_EMOJI_NAME.sub("", line))
    sentence = " ".join(said)
    if not said:
        return Role.PLACEHOLDER if _WAITING_SIGN.search(line) else Role.ANSWER
    if _ASKS_TO_WAIT.fullmatch(sentence):
        return Role.PLACEHOLDER
    if _DOING.match(sentence) and _WAITING_SIGN.search(line):
        return Role.PROGRESS
    one_clause = len(said) <= _SHORT_NOTE and not re.search(r"[:.!?] \w| (?:is|are|was) ", _EMOJI_NAME.sub("", line))
    return Role.PROGRESS if one_clause and (_ANNOUNCES.match(sentence) or _LOOKING.match(sentence)) else Role.ANSWER
