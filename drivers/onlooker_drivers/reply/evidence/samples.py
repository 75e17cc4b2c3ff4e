"""A reply's versions as rows: in full for report.json, and as a short table for people."""

import csv
import io
from collections.abc import Sequence

from onlooker_drivers.core.redaction import redact
from onlooker_drivers.core.text import shorten
from onlooker_drivers.reply.markup.parsed import decode, readable
from onlooker_drivers.reply.timeline import AnyReply, Frame

MOST_SAMPLES = 500
MOST_CHARACTERS = 500_000
MOST_TABLE_ROWS = 40
_BROKEN_IN_FULL = 10
# Any wider, and Allure breaks the words of the header.
_NEWEST_CHARACTERS = 44


def samples(reply: AnyReply) -> list[dict[str, object]]:
    """The rows for report.json. A long reply is thinned and shortened, but keeps its broken and last versions."""
    versions = reply.frames
    broken, last = _broken_indexes(reply), _last_of_each_message(reply)
    chosen = sorted({*broken, *last, *_spread(range(len(versions)), MOST_SAMPLES)})
    size = sum(len(field.source) for index in chosen for field in versions[index].reading.fields)
    whole = set(chosen) if size <= MOST_CHARACTERS else {*broken[:_BROKEN_IN_FULL], *last}
    return [_sample(versions[index], whole=index in whole) for index in chosen]


def table(reply: AnyReply) -> str:
    """The versions as CSV, which Allure draws as a table."""
    file = io.StringIO()
    rows = csv.writer(file, lineterminator="\n")
    rows.writerow(["Elapsed", "Version", "Message", "Length", "Balance", "Newest text, or the broken line"])
    for frame in select_frames(reply, MOST_TABLE_ROWS):
        elapsed = f"{frame.seconds:.2f} s"
        rows.writerow([elapsed, frame.number, frame.message, len(frame.reading.text), _balance(frame), _excerpt(frame)])
    return file.getvalue().removesuffix("\n")


def select_frames(reply: AnyReply, most: int) -> list[Frame]:
    """`most` versions, evenly spread, and half as many each of the broken ones and of each message's last."""
    chosen = set(_spread(range(len(reply.frames)), most))
    for important in (_broken_indexes(reply), _last_of_each_message(reply)):
        chosen.update(_spread(important, most // 2))
    return [reply.frames[index] for index in sorted(chosen)]


def _broken_indexes(reply: AnyReply) -> list[int]:
    return [index for index, frame in enumerate(reply.frames) if frame.flaws]


def _last_of_each_message(reply: AnyReply) -> list[int]:
    return list({frame.message: index for index, frame in enumerate(reply.frames)}.values())


def _spread(indexes: Sequence[int], most: int) -> Sequence[int]:
    """At most `most` of the indexes, evenly spaced, with the first and the last."""
    if len(indexes) <= most:
        return indexes
    return [indexes[step * (len(indexes) - 1) // (most - 1)] for step in range(most)]


def _source(frame: Frame) -> str:
    """The version's markup, redacted before it is shortened, as half a token would not be recognised."""
    return redact(readable("\n".join(field.source for field in frame.reading.fields)))


def _sample(frame: Frame, *, whole: bool) -> dict[str, object]:
    source = _source(frame)
    text = source if whole else shorten(source)
    return {
        "elapsed_ms": round(frame.seconds * 1000),
        "text": text,
        "balanced": frame.balanced,
        "version": frame.number,
        "message": frame.message,
        "length": len(frame.reading.text),
        "flaws": [str(flaw) for flaw in frame.flaws],
        "shortened": text != source,
    }


def _balance(frame: Frame) -> str:
    if frame.flaws:
        return "❌ " + frame.flaws[0].kind.name.lower().replace("_", " ")
    if frame.deleted:
        return "deleted"
    return "✓ balanced" if frame.reading.balanced else "✓ still arriving"


def _excerpt(frame: Frame) -> str:
    """The broken line or the newest text. It is quoted, so that no spreadsheet takes it for a formula."""
    shown = frame.flaws[0].excerpt if frame.flaws else decode(_source(frame))
    text = " ".join(shown.strip().replace("\n", " ⏎ ").split())
    if len(text) > _NEWEST_CHARACTERS:
        text = shorten(text, _NEWEST_CHARACTERS) if frame.flaws else f"…{text[-_NEWEST_CHARACTERS:]}"
    return f"“{text}”"
