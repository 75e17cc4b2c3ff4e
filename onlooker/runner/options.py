"""A run's options. Under behave they are given as `-D name=value`."""

import multiprocessing
import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path

from onlooker_drivers.core.errors import SetupError

_YES, _NO = ("true", "yes", "on", "1"), ("false", "no", "off", "0", "")


@dataclass(frozen=True)
class Options:
    results: Path | None
    retries: int
    repeat: int
    shard: tuple[int, int] | None
    failed: bool
    live: bool
    headed: bool
    approve: bool
    html: bool
    start_method: str

    @classmethod
    def parse(cls, data: Mapping[str, str]) -> "Options":
        flags = {field.name: _flag(data, field.name) for field in fields(cls) if field.type is bool}
        # Forking is many times faster, but only Linux makes it safe.
        start_method = data.get("start_method", "fork" if sys.platform == "linux" else "spawn")
        if start_method not in {"fork", "spawn"} & set(multiprocessing.get_all_start_methods()):
            raise SetupError(f'start_method is "{start_method}", and must be spawn or, where there is one, fork.')
        return cls(
            results=Path(data["results"]) if data.get("results") else None,
            retries=_number(data, "retries", least=0),
            repeat=_number(data, "repeat", least=1),
            shard=_shard(data["shard"]) if "shard" in data else None,
            start_method=start_method,
            **flags,
        )


def _flag(data: Mapping[str, str], name: str) -> bool:
    value = data.get(name, "false").lower()
    if value not in _YES + _NO:
        raise SetupError(f'{name} is "{data[name]}", and must be true or false.')
    return value in _YES


def _number(data: Mapping[str, str], name: str, least: int) -> int:
    value = data.get(name, str(least))
    if not value.isdecimal() or not least <= int(value) <= 1000:
        raise SetupError(f'{name} is "{value}", and must be a whole number from {least} to 1000.')
    return int(value)


def _shard(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"\s*(\d+)\s*/\s*(\d+)\s*", text)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise SetupError(f'shard is "{text}", and must be I/N with I from 1 to N, such as 2/4.')
    return int(found[1]), int(found[2])
