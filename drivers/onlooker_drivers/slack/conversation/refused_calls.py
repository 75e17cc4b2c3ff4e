"""Finds the refused calls whose content the reader never got."""

import re
from collections.abc import Sequence

from onlooker_drivers.reply.placeholders import role_of_text
from onlooker_drivers.reply.timeline import Role
from onlooker_drivers.reply.words import words
from onlooker_drivers.slack.markup.reader import read
from onlooker_drivers.slack.model.journal import RefusedCall, ViewVersion
from onlooker_drivers.slack.model.timeline import SlackFrame

_PLAIN_STRETCH = re.compile(r"(?<= )[\w ,.]+(?= )")
_LAST_WORDS = 8
_LEAST_SHARE_OF_WORDS = 0.7


def unrecovered(
    refusals: Sequence[RefusedCall], messages: Sequence[SlackFrame], views: Sequence[ViewVersion]
) -> tuple[RefusedCall, ...]:
    """The refused calls whose content never showed, and whose message was never edited again."""
    if not refusals:
        return ()
    shown = words("\n".join(frame.reading.text for frame in messages))
    run_together, vocabulary = "".join(shown), set(shown)
    written_at = {frame.version.ts: frame.version.at for frame in messages}
    last_write = max(written_at.values(), default=0)

    def is_recovered(refusal: RefusedCall) -> bool:
        if refusal.method in ("views.open", "views.push"):
            return any(view.at >= refusal.at for view in views)
        if refusal.method.startswith("files."):
            return last_write >= refusal.at
        if refusal.error == "stopped_by_user" or not refusal.method.startswith(("chat.", "response_url")):
            return True
        if refusal.method == "chat.update" and written_at.get(refusal.ts or "", 0) > refusal.at:
            return True
        refused_words = _refused_words(refusal)
        if refusal.error.startswith("invalid_blocks") and refused_words:
            return sum(word in vocabulary for word in refused_words) >= _LEAST_SHARE_OF_WORDS * len(refused_words)
        return "".join(refused_words[-_LAST_WORDS:]) in run_together

    return tuple(refusal for refusal in refusals if not is_recovered(refusal))


def _refused_words(refusal: RefusedCall) -> list[str]:
    reading = read(refusal.text, refusal.blocks)
    if role_of_text(reading.body) is not Role.ANSWER:
        return []
    if refusal.method.endswith("Stream"):
        # A piece of a stream may start or end inside markup, so only its plain stretches are sure to show as they are.
        stretches = (stretch for field in reading.fields for stretch in _PLAIN_STRETCH.findall(field.source))
        return words(max(stretches, key=len, default=""))
    return words(reading.body)
