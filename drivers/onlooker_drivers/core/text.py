"""Helpers for comparing text and wording messages."""

from unicodedata import normalize

from onlooker_drivers.core.redaction import redact

_PLAIN_QUOTES = str.maketrans("“”„‘’", '"""\'\'')


def fold(text: str) -> str:
    """The form in which expected and seen text are compared: kinds of quote and runs of white space don't count."""
    return " ".join(normalize("NFC", text).translate(_PLAIN_QUOTES).split())


def shorten(text: str, limit: int = 200) -> str:
    """The text for a message: redacted, and without its middle if it is long.

    Both ends stay, as that is where a cut-off or a stray marker shows.
    """
    text = redact(text)
    if len(text) <= limit:
        return text
    half = (limit - 3) // 2
    return f"{text[:half]} … {text[-half:]}"


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def did_you_mean(word: str, known: list[str], cutoff: float = 0.6) -> str:
    """A sentence to append to an error, or nothing when no known word is near."""
    from difflib import get_close_matches

    nearest = get_close_matches(word, known, n=1, cutoff=cutoff)
    return f" Did you mean: {nearest[0]}" if nearest else ""
