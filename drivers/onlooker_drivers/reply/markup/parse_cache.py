"""A cache for parsers: a streamed reply repeats most of its text in every version."""

from collections.abc import Callable
from functools import lru_cache
from typing import Concatenate, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")
Parser = Callable[Concatenate[str, P], T]


def cache_short_texts(entries: int, longest: int) -> Callable[[Parser[P, T]], Parser[P, T]]:
    """An LRU cache that skips texts of more than `longest` characters, so that its memory is bounded."""

    def decorate(parse: Parser[P, T]) -> Parser[P, T]:
        cached: Callable[..., T] = lru_cache(entries)(parse)

        def parse_with_cache(text: str, /, *args: P.args, **kwargs: P.kwargs) -> T:
            return (cached if len(text) <= longest else parse)(text, *args, **kwargs)

        return parse_with_cache

    return decorate
