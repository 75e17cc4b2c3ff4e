"""Tells when a full disk, and not the product, may have decided a result."""

import errno
import shutil
import sys
import tempfile
from pathlib import Path

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_LEAST_FREE = 100_000
# A browser that cannot write a large file removes it, so the disk that made it fail is no longer quite full.
_LEAST_FREE_TO_BLAME_THE_PRODUCT = 16_000_000


def lack_of_room(scratch: Path, *, failed: bool = False) -> str | None:
    """The message for a temporary folder without room. The product writes there, and so does all that watches it."""
    try:
        free = shutil.disk_usage(scratch).free
        # Only a write shows a quota, or that no more files fit.
        with tempfile.TemporaryFile(dir=scratch, buffering=0) as probe:
            probe.write(b"0")
    except OSError as error:
        return _explain(scratch, str(error.strerror)) if error.errno in _NO_ROOM else None
    if free < (_LEAST_FREE_TO_BLAME_THE_PRODUCT if failed else _LEAST_FREE):
        return _explain(scratch, f"{free / 1e6:.1f} MB are free")
    return _log_at_size_limit(scratch)


def explain_write_error(error: OSError) -> str | None:
    """The message for an error that comes of a full disk."""
    if error.errno not in _NO_ROOM:
        return None
    where = error.filename or f"A file in the temporary folder, {tempfile.gettempdir()},"
    return f"{where} could not be written: {error.strerror}. Free some space, or set TMPDIR to another disk."


def _explain(scratch: Path, detail: str) -> str:
    return (
        f"The disk of the temporary folder {scratch.parent} is full ({detail}), so nothing can be judged. "
        "Free some space, or set TMPDIR to another disk."
    )


def _log_at_size_limit(scratch: Path) -> str | None:
    if sys.platform != "win32":
        import resource

        limit, _ = resource.getrlimit(resource.RLIMIT_FSIZE)
        for log in scratch.glob("logs/*") if limit != resource.RLIM_INFINITY else ():
            if log.stat().st_size >= limit:
                return f"{log.name} is at the limit on a file's size, so nothing can be judged. Raise `ulimit -f`."
    return None
