"""Finds the refused calls whose content the reader never got."""

import re
from collections import Counter
from collections.abc import Sequence

from onlooker_drivers.reply.frame_log import FrameLog
from onlooker_drivers.reply.placeholders import role_of_text
from onlooker_drivers.reply.reading import Reading
from onlooker_drivers.reply.timeline import Role
from onlooker_drivers.reply.words import first_missing, letters, words
from onlooker_drivers.slack.markup.reader import read
from onlooker_drivers.slack.model.journal import RefusedCall, ViewVersion
from onlooker_drivers.slack.model.timeline import SlackFrame

_PLAIN_STRETCH = re.compile(r"(?<= )[\w ,.]+(?= )")
_LAST_WORDS = 8
_CLOSING_WORDS = 3
_LEAST_SHARE_OF_WORDS = 0.7
_SHARE_OF_MARKUP = 0.1


def unrecovered(
    refusals: Sequence[RefusedCall], log: FrameLog[SlackFrame], views: Sequence[ViewVersion], intended: Reading | None
) -> tuple[RefusedCall, ...]:
    """The refused calls whose content never showed. `intended` is the scripted answer, if there is one."""
    if not refusals:
        return ()
    messages = log.shown()
    shown = words("\n".join(frame.reading.text for frame in messages))
    run_together, vocabulary = "".join(shown), Counter(shown)
    written_at = {frame.version.ts: frame.version.at for frame in messages}
    last_write = max(written_at.values(), default=0)
    scripted = words(intended.text) if intended else []
    has_whole_answer = bool(scripted) and first_missing(scripted, shown) is None

    def is_recovered(refusal: RefusedCall) -> bool:
        if refusal.method in ("views.open", "views.push"):
            return any(view.at >= refusal.at for view in views)
        if refusal.method.startswith("files."):
            return last_write >= refusal.at
        if refusal.error == "stopped_by_user" or not refusal.method.startswith(("chat.", "response_url")):
            return True
        if refusal.method == "chat.update" and has_whole_answer and written_at.get(refusal.ts or "", 0) > refusal.at:
            return True
        refused_words = _refused_words(refusal)
        if not refused_words or _went_into_a_file(refused_words, messages):
            return True
        if refusal.error.startswith("invalid_blocks"):
            return sum(word in vocabulary for word in refused_words) >= _LEAST_SHARE_OF_WORDS * len(refused_words)
        if refusal.method != "chat.update":
            return "".join(refused_words[-_LAST_WORDS:]) in run_together
        seen = vocabulary | _words_around(refusal, log.frames)
        missing = Counter(refused_words) - seen
        if last_write < refusal.at:
            return not missing
        # A draft may end inside a word, and may show markup that a later version draws.
        missing -= Counter(
            word for word in list(missing)[-1:] if any(each != word and each.startswith(word) for each in seen)
        )
        has_its_end = missing.keys().isdisjoint(refused_words[-_CLOSING_WORDS:])
        return has_its_end and missing.total() <= _SHARE_OF_MARKUP * len(refused_words)

    return tuple(refusal for refusal in refusals if not is_recovered(refusal))


def _words_around(refusal: RefusedCall, frames: Sequence[SlackFrame]) -> Counter[str]:
    """The words of the message's versions just before and after. They include a draft's own, such as "writing"."""
    versions = [frame for frame in frames if frame.version.ts == refusal.ts]
    after = sum(frame.version.at <= refusal.at for frame in versions)
    found = Counter[str]()
    for frame in versions[max(0, after - 1) : after + 1]:
        found |= Counter(words(frame.reading.text))
    return found


def _went_into_a_file(refused_words: Sequence[str], messages: Sequence[SlackFrame]) -> bool:
    """Only the start of a file is known."""
    start = "".join(refused_words[:_LAST_WORDS])
    return any(start in letters(file.text) for frame in messages for file in frame.version.files)


def _refused_words(refusal: RefusedCall) -> list[str]:
    reading = read(refusal.text, refusal.blocks)
    if role_of_text(reading.body) is not Role.ANSWER:
        return []
    if refusal.method.endswith("Stream"):
        # A piece of a stream may start or end inside markup, so only its plain stretches are sure to show as they are.
        stretches = (stretch for field in reading.fields for stretch in _PLAIN_STRETCH.findall(field.source))
        return words(max(stretches, key=len, default=""))
    return words(reading.body)
