"""The names of the checks that need no expected text, as `ignore` under [slack] takes them."""

from enum import StrEnum


class CheckName(StrEnum):
    OPEN_MARKUP = "open-markup"
    RAW_MARKDOWN = "raw-markdown"
    LANGUAGE_TAG = "language-tag"
    DOUBLE_ESCAPING = "double-escaping"
    SPLIT_CHARACTERS = "split-characters"
    DUPLICATES = "duplicates"
    WRONG_THREAD = "wrong-thread"
    PLACEHOLDER = "placeholder"
    STATUS = "status"
    OPEN_STREAM = "open-stream"
    LOST_TEXT = "lost-text"
    REFUSED_CALLS = "refused-calls"
    LEAKED_REASONING = "leaked-reasoning"
    CHANNEL_PING = "channel-ping"
