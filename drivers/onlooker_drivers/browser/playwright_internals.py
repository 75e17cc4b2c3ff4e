"""Ways to wait that Playwright's synchronous API lacks, built on the coroutines of its pinned version."""

import asyncio
from typing import Any

from playwright.sync_api import BrowserContext, Download, Frame, TimeoutError


def evaluate(frame: Frame, script: str, *, timeout: float) -> Any:
    """`frame.evaluate`, which a frozen page would block for ever."""

    async def limited() -> Any:
        task = asyncio.ensure_future(frame._impl_obj.evaluate(script, None))
        if not (await asyncio.wait([task], timeout=timeout))[0]:
            # The call ends, with an error that nobody needs, when its page closes.
            task.add_done_callback(lambda late: late.cancelled() or late.exception())
            raise TimeoutError(f"no answer within {timeout:g} s")
        return task.result()

    return frame._sync(limited())


def download_end(download: Download) -> "asyncio.Future[str | None]":
    """`download.failure()`, which would block until the download has ended, as a future."""
    end: asyncio.Future[str | None] = download._loop.create_task(download._impl_obj.failure())
    end.add_done_callback(lambda late: late.cancelled() or late.exception())
    return end


def pause(context: BrowserContext, seconds: float) -> None:
    """Sleeps while events are delivered. It needs no open page, and leaves no line in a trace."""
    context._sync(asyncio.sleep(seconds))
