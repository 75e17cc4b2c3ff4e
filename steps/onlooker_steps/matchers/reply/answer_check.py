"""The base of the matchers that judge a reply's answer."""

from collections.abc import Callable
from typing import TypeVar

from onlooker_drivers.reply.findings import Finding, blamed
from onlooker_drivers.reply.timeline import AnyReply
from onlooker_steps.matchers.check import Check

R = TypeVar("R", bound=AnyReply)


def answer_check(expected: str, find_fault: Callable[[R], str | None]) -> Check[R]:
    """Fails when there is no answer to judge, and adds the likely causes to any fault."""

    def explained(reply: R) -> str | None:
        fault = find_fault(reply) if reply.answers else "there is no answer, so nothing was checked"
        return None if fault is None else Finding("\n".join([fault, *reply.hints]), blamed(fault))

    return Check(expected, explained)
