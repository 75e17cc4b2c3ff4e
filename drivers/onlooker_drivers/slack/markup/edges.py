"""What may touch the outside of an mrkdwn marker or fence. Beside anything else, Slack shows it as it was typed."""

import re
from collections.abc import Iterator

REFERENCE_MARK = "\ufdd5"
"""Stands for a link, a mention or an emoji's name, while a line's markers are paired."""

_SPACE_OR_WIDE_PUNCTUATION = r"\s\u2000-\u206f\u2e00-\u2e7f"
_EMOJI = (
    r"\u20e3\u2139\u2194-\u2199\u21a9\u21aa\u231a\u231b\u2328\u23cf\u23e9-\u23fa\u25aa\u25ab\u25b6\u25c0\u25fb-\u25fe"
    r"\u2600-\u27bf\u2934\u2935\u2b05-\u2b07\u2b1b\u2b1c\u2b50\u2b55\ufe0f\U0001f000-\U0001faff"
)
# Slack stores a stray &, < or > as an entity, which ends in a semicolon. A reference ends in > too.
_AS_ENTITY = "&<>"
_EITHER_SIDE = rf"{_SPACE_OR_WIDE_PUNCTUATION}{_EMOJI}{REFERENCE_MARK}!\"#$%+,\-./:;=?\[^{{"
BEFORE_A_MARKER = re.compile(rf"[{_EITHER_SIDE}{_AS_ENTITY}(]")
AFTER_A_MARKER = re.compile(rf"[{_EITHER_SIDE}')\]}}]")

_BESIDE_A_FENCE = rf"{_SPACE_OR_WIDE_PUNCTUATION}_*?.,\-!^;:%$#+=\""
_FENCE_OPENER = re.compile(rf"(?<![^{_BESIDE_A_FENCE}{_AS_ENTITY}{{(\[])```")
_FENCE_CLOSER = re.compile(rf"```(?![^{_BESIDE_A_FENCE}}})\]])")


def split_at_fences(mrkdwn: str) -> Iterator[str]:
    """Prose and code by turns, with prose first and last. Backticks that make no block stay in the prose."""
    start = at = 0
    while (opener := _FENCE_OPENER.search(mrkdwn, at)) and (closer := _FENCE_CLOSER.search(mrkdwn, opener.end())):
        code, at = mrkdwn[opener.end() : closer.start()], closer.end()
        if code.strip():
            yield from (mrkdwn[start : opener.start()], code)
            start = at
    yield mrkdwn[start:]
