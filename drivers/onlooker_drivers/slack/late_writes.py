"""The rule for late writes: which journal entries show something new after a reply was judged.

The driver supplies the entries that come before a scenario ends, and each workspace those that come after.
"""

import json
from collections.abc import Container, Iterable, Mapping

from onlooker_drivers.core.text import shorten
from onlooker_drivers.slack.markup.reader import read_version
from onlooker_drivers.slack.model.journal import MessageVersion, ThreadStatus, ViewVersion

BotWrite = MessageVersion | ThreadStatus | ViewVersion


def fingerprints(versions: Iterable[MessageVersion]) -> dict[str, int]:
    """A hash of what each message shows, by ts. Of several versions of one message, the last counts."""
    return {version.ts: _fingerprint(version) for version in versions}


def is_visible_write(write: BotWrite, judged: Mapping[str, int], loading: Container[str] = ()) -> bool:
    """Whether a person would see it: a new, changed or deleted message, a status, or a modal.

    `judged` holds the `fingerprints` of the messages as they were judged. `loading` holds the ids of the forms that
    had nothing to submit then: Slack's advice is to open such a form at once, and to fill it in later.
    """
    match write:
        case MessageVersion():
            return judged.get(write.ts) != _fingerprint(write)
        case ThreadStatus():
            return bool(write.text)
        case ViewVersion():
            return write.kind == "modal" and not write.closed and write.id not in loading


def describe_late_write(write: BotWrite, judged_at: float) -> str:
    """The failure message."""
    match write:
        case MessageVersion(deleted=True):
            change = "deleted a message"
        case MessageVersion():
            text = read_version(write).text
            change = f'wrote "{shorten(text)}"' if text else "wrote a message with no text"
        case ThreadStatus():
            change = f'showed the status "{shorten(write.text)}"'
        case ViewVersion():
            change = "showed a form"
    method = f", by {write.cause}" if write.cause != "sample" else ""
    return (
        f"After the reply was judged, the bot {change} ({max(0, write.at - judged_at):.1f}s later{method}). "
        "If it is right to take that long, raise `settle_time` and `quiet_time` under [slack]."
    )


def _fingerprint(version: MessageVersion) -> int:
    # Where there are blocks, the text is only the fallback for notifications.
    return hash(json.dumps([version.blocks or version.text, version.attachments, version.deleted], sort_keys=True))
