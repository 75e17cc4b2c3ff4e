"""Decides which variables hold secrets, by their names and their values."""

import json
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from urllib.parse import unquote

from onlooker_drivers.core.redaction import TOKEN_SHAPE, is_weak, keep_secret

# These three are matched against a name in capitals, with `_` between its words.
_SECRET = re.compile(
    r"(TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|COOKIE|(API|ACCESS|SECRET|PRIVATE|SIGNING|ENCRYPTION)_?KEY"
    r"|(^|_)(PASS|PWD))(_?\d+)?$"
)
_PERHAPS_SECRET = re.compile(
    r"(^|_)(KEY|TOKEN|SECRET|PASSWORD|PWD|COOKIE|CREDENTIAL|AUTH|AUTHORIZATION|PAT|SALT|SIG)S?(_|$)"
)
_ABOUT_A_SECRET = re.compile(
    r"_(ID|NAME|FILE|PATH|DIR|URL|URI|HOST|DOMAIN|ENDPOINT|REGION|ARN|TYPE|MODE|METHOD|PROVIDER|PREFIX|SCOPE|USER"
    r"|USERNAME|EMAIL|ALGORITHM)S?$|(^|_)(PUBLIC|PUBLISHABLE|SORT|CACHE|PARTITION|ROUTING|STORAGE_STATE|CONFIG)_KEY"
)
_SETTING = re.compile(r"true|false|yes|no|on|off|none|null|\d{1,5}", re.IGNORECASE)
_PLACEHOLDER = re.compile(r"\$?\{\w+\}")
_PATH = re.compile(r"(~|\.{0,2}|[A-Za-z]:)[/\\][\w ./\\@-]*|[\w./\\-]+\.(pem|json|key|p12|txt)")
_MIXED_CASE = re.compile(r"[a-z\d][A-Z]")
_URL = re.compile(r"[a-z][a-z\d+.:-]*://")
_USER_INFO = re.compile(r"(?:://|^(?=[^\s/]+@tcp\())([^\s/:@]*)(?::((?:(?!://)\S)+))?@")
_ASSIGNMENT = re.compile(r"""(?<![\w-])([\w-]+) ?= ?(?:"([^"]*)"|'([^']*)'|\{([^}]*)\}|([^\s;&]+))""")
_PEM_LABEL = re.compile(r"-----[A-Z ]+-----")
_SHORTEST_URL_KEY = 16


def keep_secrets_among(variables: Mapping[str, object]) -> None:
    for name, value in variables.items():
        for secret in secrets_in(name, str(value or "").strip()):
            keep_secret(secret, name)


@cache
def secrets_in(name: str, value: str) -> frozenset[str]:
    """The value, or those parts of it that are secret. An address or a document keeps its harmless parts."""
    return frozenset(secret for secret in _candidates(name, value) if not _PLACEHOLDER.fullmatch(secret))


def _candidates(name: str, value: str) -> Iterator[str]:
    if value.startswith("{"):
        with suppress(ValueError):
            for key, member in json.loads(value).items():
                yield from secrets_in(key, member if isinstance(member, str) else json.dumps(member))
            return
    words = _words_of(name)
    if _is_secret(words, value):
        yield _PEM_LABEL.sub("", value).strip()
    yield from (found[0] for found in TOKEN_SHAPE.finditer(value))
    for user, password in _USER_INFO.findall(value):
        # A name with no password is a token if it is long, as in a Sentry DSN or a Git remote.
        if password or len(user) >= _SHORTEST_URL_KEY:
            yield from {password or user, unquote(password or user)}
    if _URL.match(value) and ("WEBHOOK" in words or _SECRET.search(words)):
        yield from (part for part in re.split("[/?=&@]", value)[3:] if len(part) >= _SHORTEST_URL_KEY)
    for key, *spellings in _ASSIGNMENT.findall(value):
        part = "".join(spellings)
        if _is_secret(_words_of(key), part):
            yield from {part, unquote(part)}


def _words_of(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|\W", "_", name).upper()


def _is_file(value: str) -> bool:
    return os.sep in value and os.path.exists(value)  # noqa: PTH110


def _is_secret(words: str, value: str) -> bool:
    is_path = _PATH.fullmatch(value) and len(_MIXED_CASE.findall(value)) < 3
    if not value or is_path or _is_file(value) or _SETTING.fullmatch(value) or _URL.match(value):
        return False
    if _SECRET.search(words):
        return True
    is_telling = len(value) >= 8 and not is_weak(value)
    return is_telling and bool(_PERHAPS_SECRET.search(words)) and not _ABOUT_A_SECRET.search(words)
