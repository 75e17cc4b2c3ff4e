"""Makes up secrets, and searches output for them without any help from Onlooker's own redaction."""

import html
import json
import re
import string
import zlib
from base64 import b64decode
from contextlib import suppress
from io import BytesIO
from urllib.parse import unquote
from zipfile import BadZipFile, ZipFile

_TELLING = 10


def made_up_secret(random, awkward=""):
    """Groups of letters and a digit, parted by awkward characters, so that escaping leaves no long part whole."""
    groups = ["".join(random.choices(string.ascii_letters, k=4)) + random.choice(string.digits) for _ in range(7)]
    return "".join(group + random.choice(awkward or [""]) for group in groups) + "z"


def readings(data, depth=3):
    """The bytes as text, as they are and unescaped, and the same for the archives and the base64 in them."""
    if data.startswith(b"PK\x03\x04"):
        with suppress(BadZipFile), ZipFile(BytesIO(data)) as archive:
            for name in archive.namelist():
                yield name
                yield from readings(archive.read(name), depth)
        return
    if data.startswith(b"\x1f\x8b\x08"):
        with suppress(zlib.error):
            data = zlib.decompressobj(31).decompress(data)
    text = data.decode(errors="replace")
    yield text
    plain = re.sub(r"\\+u([0-9a-f]{4})", lambda found: chr(int(found[1], 16)), text)
    yield re.sub(r"\x1b\[[0-9;]*m|\\", "", html.unescape(html.unescape(unquote(unquote(plain)))))
    for run in set(re.findall(rb"[A-Za-z0-9+/]{40,}", data)) if depth else []:
        for start in range(4 if len(run) < 1000 else 1):
            yield from readings(b64decode(run[start:] + b"A" * ((start - len(run)) % 4)), depth - 1)


def leaks(secrets, outputs):
    """`outputs` holds bytes by name. Returns a line for each that shows a telling part of a secret."""
    parts = {secret[at : at + _TELLING] for secret in secrets for at in range(0, len(secret) - _TELLING + 1, 3)}
    found = []
    for name, data in outputs.items():
        text = "\n".join({name, *readings(data)})
        for part in [*(part for part in parts if part in text), *(part for part in parts if part.lower() in name)][:1]:
            found.append(f"{name}: {text[max(0, text.find(part) - 60) : text.find(part) + 60]!r}")
    return found


def replayed(file):
    """Every version in a stored replay, put together from its edits and without its tags."""
    parts = {}
    for moment in json.loads(file.read_bytes())["moments"]:
        for number, edit in moment.get("edits", []):
            parts[number] = "".join(each if isinstance(each, str) else parts[number][slice(*each)] for each in edit)
            yield re.sub("<[^>]*>", "", parts[number])


def files_in(*folders):
    return {str(file): file.read_bytes() for folder in folders for file in folder.rglob("*") if file.is_file()}
