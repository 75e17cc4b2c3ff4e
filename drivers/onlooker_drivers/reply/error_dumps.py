"""Finds an exception or an API's error body that is shown as it is. An answer that explains one is something else."""

import re
from itertools import islice

from onlooker_drivers.reply.reading import Reading
from onlooker_drivers.reply.words import letters, words

_RAW_DATA = (
    r"Traceback \(most recent call last\)|^[ \t]*File \"[^\"\n]{1,300}\", line \d+"
    r"|^[ \t]*at [^\n]{1,300}(?::\d+:\d+\)?|\.(?:java|kt|scala):\d+\)|:line \d+)$"
    r"|^goroutine \d+ \[|^panic: |thread '[^'\n]{1,60}' panicked at|\.rb:\d+:in [`']|Exception in thread \""
    r"|(?:Error code: \d{3} - |\b\d{3} )?\[?\{\s*(?:['\"]\w{1,30}['\"]: ?[^,{}\n]{1,80},\s*){0,4}"
    r"['\"](?:error|errorMessage|errors)['\"]: ?(?:[{'\"]|\[\s*[{'\"])"
    r"|\[object (?:Object|Promise)\]|<[\w. ]{1,100} at 0x[0-9a-f]+>|<class '[\w.]{1,100}'>|<Response \[[45]\d\d\]>"
    # The first and last deltas of a stream have no text, and a careless relay prints that.
    r"|\A(?:undefined|null)\Z|\A(?:undefined|null|None)(?=[A-Z][a-z ])|\w{2}[.!?](?:undefined|null|None)\Z"
)
_EXCEPTION = (
    r"(?<![\w.])(?:\w{1,40}(?:\.|::)){0,8}[A-Z]\w{1,60}(?:Error|Exception)(?: \[\w{1,60}\])?(?:: \S|\(|$)"
    r"|\[(?:Errno|WinError) -?\d+\]|\bError: (?:\w{1,12} )?E[A-Z_]{4,}\b|\b(?:connect|getaddrinfo) E[A-Z_]{4,}\b"
    r"|\bError code: [45]\d\d\b|\b[45]\d\d (?:Client|Server) Error: |Request failed with status code \d{3}"
    r"|An API error occurred: \w|The request to the Slack API failed|HTTPS?ConnectionPool\(host="
    r"|'\w{1,60}' object (?:has no attribute|is not (?:subscriptable|iterable|callable))"
    r"|Cannot read propert(?:y|ies) [^\n]{0,60}?(?:undefined|null)|\bError: (?:fetch failed|socket hang up)"
)
_ONLY_RAW_DATA = re.compile(_RAW_DATA, re.MULTILINE)
_ANY_DUMP = re.compile(f"{_RAW_DATA}|{_EXCEPTION}", re.MULTILINE)
_INTRODUCES = re.compile(r"(?:^\W*|[:：(\n—–]\W*|[.!-] \W*)\Z")
_EXPLAINS = re.compile(
    r"(?i)\b(?:examples?(?!\.\w)|e\.g|looks? like|like (?:this|so)|such as|means|usually|typically"
    r"|if you (?:see|get)|to fix|you (?:will|would)"
    r"|(?:happens|occurs|raised|thrown) (?:when|if|because)|(?:raises?|throws?|prints?|returns|output)(?: an?| this)?:)"
)
_BETWEEN_TRACES = re.compile(r"During handling of|The above exception|The server responded|[\"'{}\]]")
_MOST_WORDS_AROUND = 14
_MOST_TRIED = 50


def error_dump(reading: Reading, expected: str, *, beside_an_answer: bool, after_a_failure: bool) -> str | None:
    """The message from where the dump starts. `expected` holds the `letters` of the question and the scripted answer.

    After a failure of the model, an apology may name the error. Only a stack trace or raw data is then too much.
    """
    body = reading.body
    candidates = islice((_ONLY_RAW_DATA if after_a_failure else _ANY_DUMP).finditer(body), _MOST_TRIED)
    found = next((each for each in candidates if letters(each[0]) not in expected), None)
    if not found:
        return None
    lead_in, dump = body[: found.start()], body[found.start() :]
    if after_a_failure or (beside_an_answer and _ONLY_RAW_DATA.search(dump)):
        return dump
    if beside_an_answer:
        return dump if _INTRODUCES.search(lead_in[-20:]) and not _is_a_link(reading, found[0]) else None
    if len(lead_in.split()) > _MOST_WORDS_AROUND or not _INTRODUCES.search(lead_in):
        return None
    return None if _EXPLAINS.search(reading.prose) or _words_after(reading, dump) > _MOST_WORDS_AROUND else dump


def _words_after(reading: Reading, dump: str) -> int:
    """How many words of ordinary prose follow the dump."""
    first, *later = dump.splitlines()
    if quoted := next((code for code in reading.inline_code if first.startswith(code)), None):
        # It is the subject of a sentence.
        return _MOST_WORDS_AROUND + 1 if first[len(quoted) :].lstrip()[:1].isalpha() else 0
    prose = set(reading.prose.splitlines())
    in_code = {line for block in reading.code_blocks for line in block.text.splitlines()} - prose
    sentences = (line for line in later if line[:1].strip() and line not in in_code and not _ANY_DUMP.search(line))
    return sum(len(words(line)) for line in sentences if not _BETWEEN_TRACES.match(line))


def _is_a_link(reading: Reading, text: str) -> bool:
    """Whether it is the title of a source."""
    return any(text in link.label for link in reading.links)
