"""A time limit for the Playwright calls that have none, which a frozen page would block for ever."""

import asyncio
from typing import Any

from playwright.sync_api import CDPSession, Frame, TimeoutError


def evaluate(frame: Frame, script: str, argument: object = None, *, timeout: float) -> Any:
    return _within(timeout, frame, frame._impl_obj.evaluate(script, argument))


def send(session: CDPSession, method: str, parameters: dict[str, Any] | None = None, *, timeout: float) -> Any:
    return _within(timeout, session, session._impl_obj.send(method, parameters))


def _within(timeout: float, owner: Frame | CDPSession, call: Any) -> Any:
    # The synchronous API cannot cancel a call, so this goes to the coroutine beneath. Playwright is pinned.
    async def limited() -> Any:
        task = asyncio.ensure_future(call)
        if not (await asyncio.wait([task], timeout=timeout))[0]:
            # The call ends, with an error that nobody needs, when its page closes.
            task.add_done_callback(lambda late: late.cancelled() or late.exception())
            raise TimeoutError(f"no answer within {timeout:g} s")
        return task.result()

    return owner._sync(limited())
