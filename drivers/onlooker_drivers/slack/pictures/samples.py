"""A reply's versions as rows: in full for report.json, and as a short table for people."""

import csv
import io
from collections.abc import Sequence

from onlooker_drivers.redaction import redact
from onlooker_drivers.slack.markup.parsed import readable
from onlooker_drivers.slack.pictures.story import Judged, Story
from onlooker_drivers.text import shorten

MOST_SAMPLES = 500
MOST_CHARACTERS = 500_000
MOST_TABLE_ROWS = 40
_BROKEN_IN_FULL = 10
_NEWEST_CHARACTERS = 70


def samples(story: Story) -> list[dict[str, object]]:
    """Past the limits above, sound versions are thinned and texts lose their middle. Broken and last ones stay."""
    versions = story.versions
    broken, last = _broken(story), _last_of_each_message(story)
    chosen = sorted({*broken, *last, *_spread(range(len(versions)), MOST_SAMPLES)})
    size = sum(len(field.source) for index in chosen for field in versions[index].reading.fields)
    whole = set(chosen) if size <= MOST_CHARACTERS else {*broken[:_BROKEN_IN_FULL], *last}
    return [_sample(story, index, whole=index in whole) for index in chosen]


def table(story: Story) -> str:
    """CSV, which Allure draws as a table. Of a long reply it has some of each sort of version."""
    chosen = set(_spread(range(len(story.versions)), MOST_TABLE_ROWS))
    for telling in (_broken(story), _last_of_each_message(story)):
        chosen.update(_spread(telling, MOST_TABLE_ROWS // 2))
    file = io.StringIO()
    rows = csv.writer(file, lineterminator="\n")
    rows.writerow(["Elapsed", "Version", "Message", "Length", "Balance", "Text (its end, or the broken line)"])
    for index in sorted(chosen):
        judged = story.versions[index]
        elapsed = f"{story.seconds(judged.version.at):.2f} s"
        number = story.message_numbers[judged.message]
        rows.writerow([elapsed, index + 1, number, judged.length, _balance(judged), _glimpse(judged)])
    return file.getvalue().removesuffix("\n")


def _broken(story: Story) -> list[int]:
    return [index for index, judged in enumerate(story.versions) if judged.flaws]


def _last_of_each_message(story: Story) -> list[int]:
    return list({judged.message: index for index, judged in enumerate(story.versions)}.values())


def _spread(indexes: Sequence[int], most: int) -> Sequence[int]:
    """Evenly, with both ends."""
    if len(indexes) <= most:
        return indexes
    return [indexes[step * (len(indexes) - 1) // (most - 1)] for step in range(most)]


def _source(judged: Judged) -> str:
    """Redacted before any cut, as half a token would not be recognised."""
    fields = () if judged.version.deleted else judged.reading.fields
    return redact(readable("\n".join(field.source for field in fields)))


def _sample(story: Story, index: int, *, whole: bool) -> dict[str, object]:
    judged = story.versions[index]
    source = _source(judged)
    text = source if whole else shorten(source)
    return {
        "elapsed_ms": round(story.seconds(judged.version.at) * 1000),
        "text": text,
        "balanced": not any(flaw.kind.is_open for flaw in judged.flaws),
        "version": index + 1,
        "message": story.message_numbers[judged.message],
        "length": judged.length,
        "flaws": [str(flaw) for flaw in judged.flaws],
        "shortened": text != source,
    }


def _balance(judged: Judged) -> str:
    if judged.flaws:
        return f"✗ {judged.flaws[0].kind.value}"
    if judged.version.deleted:
        return "deleted"
    return "✓ balanced" if judged.reading.balanced else "✓ still arriving"


def _glimpse(judged: Judged) -> str:
    """In quotes, so that no spreadsheet takes it for a formula."""
    text = judged.flaws[0].excerpt if judged.flaws else _source(judged)
    if not judged.flaws and len(text) > _NEWEST_CHARACTERS:
        text = "…" + text[-_NEWEST_CHARACTERS:]
    return "“" + text.replace("\n", " ⏎ ") + "”"
