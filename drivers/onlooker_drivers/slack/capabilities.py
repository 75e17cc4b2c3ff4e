"""What a bot may lack. A project declares that under `without`, and its manifest implies some of it."""

import re

from onlooker_drivers.core.text import did_you_mean

CAPABILITIES = (
    "mentions",
    "direct-messages",
    "assistant-threads",
    "slash-commands",
    "threads",
    "follow-ups",
    "edits",
    "streaming",
    "interruptions",
    "stop-button",
    "tools",
    "cards",
    "files",
    "buttons",
    "forms",
)


def need_for(capability: str) -> str:
    """Its name in `Need`: SLASH_COMMANDS for "slash-commands", and TOOLS:search for "tool:search"."""
    kind, colon, tool = capability.partition(":")
    return f"TOOLS:{tool}" if colon else kind.upper().replace("-", "_")


def known_capability(written: str) -> str:
    """An entry of `without` in its usual spelling."""
    kind, _, tool = (part.strip() for part in written.partition(":"))
    kind = re.sub(r"[\s_]+", "-", kind.lower())
    if kind in ("tool", "tools") and tool:
        return f"tool:{tool}"
    if kind in CAPABILITIES and not tool:
        return kind
    known = f"{', '.join(CAPABILITIES)} and tool:NAME"
    raise ValueError(f'"{written}" is not among {known}.{did_you_mean(kind, list(CAPABILITIES))}')


def without_hint(*capabilities: str) -> str:
    """A sentence for a failure that the bot's lack of one of these would explain."""
    listed = " or ".join(f'"{each}"' for each in capabilities)
    return f"If the bot is not meant to do this, add {listed} to `without` under [slack], which skips the scenario."
