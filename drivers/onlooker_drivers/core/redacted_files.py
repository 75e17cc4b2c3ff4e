"""Redacts whole files, and leaves JSON and zip archives readable."""

import json
from collections.abc import Callable
from contextlib import suppress
from io import BytesIO
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from onlooker_drivers.core.redaction import map_strings, redact, redact_address

_PICTURES = (b"\x89PNG", b"\xff\xd8\xff")


def redact_file(data: bytes, redacting: Callable[[str], str] = redact) -> bytes:
    if data.startswith(_PICTURES):
        return data
    if data.startswith(b"PK\x03\x04"):
        with suppress(BadZipFile):
            return _redact_archive(data)
    text = data.decode(errors="surrogateescape")
    redacted = redacting(text)
    if redacted == text:
        return data
    # A cut through an escape or a number would spoil JSON. A Playwright trace has one document on each line.
    for documents in ([text], text.split("\n")):
        with suppress(ValueError, RecursionError):
            redacted = "\n".join(_redact_json(document, redacting) for document in documents)
            break
    return redacted.encode(errors="surrogateescape")


def _redact_json(document: str, redacting: Callable[[str], str]) -> str:
    if not document.strip():
        return document
    if not isinstance(value := json.loads(document), dict | list):
        raise ValueError("A bare number or string is as well taken for text.")
    return json.dumps(map_strings(value, redacting), indent=2 if "\n" in document.strip() else None)


def _redact_archive(data: bytes) -> bytes:
    copy = BytesIO()
    with ZipFile(BytesIO(data)) as source, ZipFile(copy, "w", ZIP_DEFLATED, compresslevel=1) as target:
        for member in source.infolist():
            target.writestr(redact_address(member.filename), redact_file(source.read(member)))
    return copy.getvalue()
