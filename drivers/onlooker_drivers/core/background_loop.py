"""Runs asyncio code, such as a loopback server, beside synchronous code."""

import asyncio
import sys
import threading
from collections.abc import Callable, Coroutine
from contextlib import AbstractContextManager
from typing import Any, TypeVar

from aiohttp import web

if sys.platform == "win32":
    from asyncio import new_event_loop
else:
    from uvloop import new_event_loop

T = TypeVar("T")


class BackgroundLoop(AbstractContextManager["BackgroundLoop"]):
    """An event loop on its own thread. Any other thread may call its methods."""

    def __init__(self) -> None:
        self.loop = new_event_loop()
        self._servers: list[web.AppRunner] = []
        self._thread = threading.Thread(target=self.loop.run_forever, daemon=True)
        self._thread.start()

    def run(self, coroutine: Coroutine[Any, Any, T]) -> T:
        return asyncio.run_coroutine_threadsafe(coroutine, self.loop).result()

    def call(self, function: Callable[[], T]) -> T:
        """Calls a plain function on the loop, so that the state it touches needs no lock."""

        async def on_the_loop() -> T:
            return function()

        return self.run(on_the_loop())

    def serve(self, app: web.Application, port: int = 0) -> str:
        """Serves the app on loopback until this loop ends, and returns its address with no closing slash."""

        async def start() -> str:
            runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.05)
            await runner.setup()
            self._servers.append(runner)
            await web.TCPSite(runner, "127.0.0.1", port, backlog=1024).start()
            return f"http://127.0.0.1:{runner.addresses[0][1]}"

        return self.run(start())

    def __exit__(self, *_: object) -> None:
        self.run(self._wind_down())
        self.loop.call_soon_threadsafe(self.loop.stop)
        self._thread.join()
        self.loop.close()

    async def _wind_down(self) -> None:
        for server in self._servers:
            await server.cleanup()
        tasks = asyncio.all_tasks() - {asyncio.current_task()}
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
