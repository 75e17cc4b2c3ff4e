"""A streamed reply repeats most of its text in every version, so each piece of it is parsed once."""

from collections.abc import Callable
from functools import lru_cache
from typing import Concatenate, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")
Parser = Callable[Concatenate[str, P], T]


def remembered(entries: int, longest: int) -> Callable[[Parser[P, T]], Parser[P, T]]:
    """A cache that leaves out texts past `longest`, so that its memory has a bound."""

    def decorate(parse: Parser[P, T]) -> Parser[P, T]:
        cached: Callable[..., T] = lru_cache(entries)(parse)

        def recall(text: str, /, *args: P.args, **kwargs: P.kwargs) -> T:
            return (cached if len(text) <= longest else parse)(text, *args, **kwargs)

        return recall

    return decorate
