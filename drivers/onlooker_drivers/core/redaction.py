"""Keeps credentials out of everything that a run prints or stores."""

import re

_CREDENTIAL = re.compile(r"\b(xox[a-z]|xapp)[-.][A-Za-z0-9%+/=._-]{8,}")
_SHORTEST_SECRET = 8
_secrets: set[str] = set()


def keep_secret(value: str) -> None:
    """Hides this value from now on, in this process. Slack's tokens and session cookie are known by their shape."""
    if len(value) >= _SHORTEST_SECRET:
        _secrets.add(value)


def redact(text: str) -> str:
    for secret in sorted(_secrets, key=len, reverse=True):
        text = text.replace(secret, "[redacted]")
    return _CREDENTIAL.sub(r"\1-[redacted]", text)
